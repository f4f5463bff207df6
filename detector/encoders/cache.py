"""Keep embeddings on disk, so that no text is encoded twice and an interrupted run resumes."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from detector.disk_cache import cached, user_cache
from detector.encoders.encoder import Encoder


class EmbeddingCache:
    """Embeddings under their text, encoder, revision, pooling and length, in the user's cache by default."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or user_cache()) / "embeddings"

    def embed(
        self, encoder: Encoder, texts: Sequence[str], advance: Callable[[int], object] = lambda count: None
    ) -> np.ndarray:
        """Return `encoder.encode(texts)`, encoding only what is new. `advance` hears of the texts done."""

        def encode(new: list[str]) -> list[bytes]:
            return [row.tobytes() for row in encoder.encode(new)]

        embeddings = np.empty((len(texts), encoder.width), dtype=np.float32)
        for row, vector in enumerate(cached(self.path, str(encoder.spec), texts, encode, advance)):
            embeddings[row] = np.frombuffer(vector, dtype=np.float32)
        return embeddings
