"""Keep embeddings on disk, so that no text is encoded twice and an interrupted run resumes."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import platformdirs

from detector.encoders.encoder import Encoder
from detector.errors import DetectorError

_TEXTS_IN_A_COMMIT = 256


class EmbeddingCache:
    """Embeddings under their text, encoder, revision, pooling and length, in the user's cache by default."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or platformdirs.user_cache_path("newswinnow")) / "embeddings-1.sqlite"

    def embed(
        self, encoder: Encoder, texts: Sequence[str], advance: Callable[[int], object] = lambda count: None
    ) -> np.ndarray:
        """Return `encoder.encode(texts)`, encoding only what is new. `advance` hears of the texts done."""
        embeddings = np.empty((len(texts), encoder.width), dtype=np.float32)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB)")
                for start in range(0, len(texts), _TEXTS_IN_A_COMMIT):
                    chunk = texts[start : start + _TEXTS_IN_A_COMMIT]
                    embeddings[start : start + len(chunk)] = _fetch_or_encode(store, encoder, chunk)
                    advance(len(chunk))
        except (OSError, sqlite3.Error) as error:
            raise DetectorError(f"The embedding cache {self.path} cannot be used: {error}.") from error
        return embeddings


def _fetch_or_encode(store: sqlite3.Connection, encoder: Encoder, texts: Sequence[str]) -> list[np.ndarray]:
    keys = [hashlib.sha256(f"{encoder.spec}\n{text}".encode()).digest() for text in texts]
    marks = ",".join("?" * len(keys))
    vectors = dict(store.execute(f"SELECT key, vector FROM embeddings WHERE key IN ({marks})", keys))
    if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}:
        encoded = dict(zip(new, map(np.ndarray.tobytes, encoder.encode(list(new.values()))), strict=True))
        with store:
            store.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", encoded.items())
        vectors |= encoded
    return [np.frombuffer(vectors[key], dtype=np.float32) for key in keys]
