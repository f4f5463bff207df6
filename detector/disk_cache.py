"""Keep on disk what is slow to work out from a text."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import platformdirs
from diskcache import Cache

from detector.errors import DetectorError

_TEXTS_IN_A_COMMIT = 256
# Larger values would each get a file of their own.
_LARGEST_VALUE = 2**20


def user_cache() -> Path:
    """Return the project's folder in the user's cache."""
    return platformdirs.user_cache_path("newswinnow")


def cached(
    folder: Path,
    version: str,
    texts: Sequence[str],
    compute: Callable[[list[str]], list[bytes]],
    advance: Callable[[int], object] = lambda count: None,
) -> Iterator[bytes]:
    """Yield the value of each text, computing only those that this `version` of `compute` has not seen."""
    try:
        with Cache(folder, eviction_policy="none", disk_min_file_size=_LARGEST_VALUE) as store:
            for start in range(0, len(texts), _TEXTS_IN_A_COMMIT):
                chunk = texts[start : start + _TEXTS_IN_A_COMMIT]
                keys = {t: hashlib.sha256(f"{version}\n{t}".encode(errors="replace")).digest() for t in chunk}
                values = {text: store.get(key) for text, key in keys.items()}
                if new := [text for text, value in values.items() if value is None]:
                    values.update(zip(new, compute(new), strict=True))
                    with store.transact():
                        for text in new:
                            store[keys[text]] = values[text]
                yield from (values[text] for text in chunk)
                advance(len(chunk))
    except (OSError, sqlite3.Error) as error:
        raise DetectorError(f"The cache {folder} cannot be used: {error}. It is safe to delete.") from error
