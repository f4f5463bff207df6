"""Keep cleaned texts on disk: once their embeddings are cached, cleaning is most of a training run."""

import hashlib
import inspect
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache

import platformdirs

from detector.errors import DetectorError
from detector.text import cleaning, furniture, outlets, sentences


def clean_all(texts: Sequence[str]) -> list[str]:
    """Return `clean(text)` for each text, cleaning only those that are new."""
    path = platformdirs.user_cache_path("newswinnow") / "cleaned-1.sqlite"
    keys = [hashlib.sha256(_version() + text.encode(errors="replace")).digest() for text in texts]
    cleaned, new = [], []
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS cleaned (key BLOB PRIMARY KEY, text TEXT)")
            for key, text in zip(keys, texts, strict=True):
                found = store.execute("SELECT text FROM cleaned WHERE key = ?", [key]).fetchone()
                cleaned.append(found[0] if found else cleaning.clean(text))
                if not found:
                    new.append((key, cleaned[-1]))
            with store:
                store.executemany("INSERT OR IGNORE INTO cleaned VALUES (?, ?)", new)
    except (OSError, sqlite3.Error) as error:
        raise DetectorError(f"The cache of cleaned texts {path} cannot be used: {error}.") from error
    return cleaned


@cache
def _version() -> bytes:
    """A digest of the cleaning rules, so that a change to them is never answered from the cache."""
    return hashlib.sha256(
        "".join(map(inspect.getsource, (cleaning, furniture, outlets, sentences))).encode()
    ).digest()
