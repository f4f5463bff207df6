"""Vectors as they are stored, and their nearest neighbours."""

import zlib
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from detector.claims import shipped
from detector.errors import DetectorError

WIDTH = 384
VECTORS = f"minilm-{zlib.crc32(shipped.WHITENING.read_bytes()):08x}"
"""Names the way in which vectors are made. Those stored under another name must be encoded again."""
NEAR_CLAIM = 0.25
"""An article whose vector has a cosine above this with a claim's is worth matching with that claim."""
ALIKE = 0.75
"""Two articles whose vectors have a cosine above this are likely to tell the same story."""

# The signs are a rough guide, so this many more than are asked for are compared exactly.
_SPARE = 100
_WORDS = WIDTH // 64


class Neighbour(NamedTuple):
    id: int
    similarity: float


def pack(vector: np.ndarray) -> bytes:
    """Return a vector's direction in one byte for each dimension."""
    return np.rint(vector * (127 / max(np.abs(vector).max(), 1e-9))).astype(np.int8).tobytes()


def unpack(vectors: Sequence[bytes]) -> np.ndarray:
    """Return stored vectors as rows of length 1. That of an empty text stays zero."""
    return unit(_as_rows(vectors).astype(np.float32))


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


def similarity(first: bytes, second: bytes) -> float:
    """Return the cosine of two stored vectors."""
    one, other = unpack([first, second])
    return float(one @ other)


class VectorIndex:
    """Finds the nearest of millions of vectors, with 56 bytes of memory for each and no training.

    It keeps only their signs. `stored` returns the whole vectors of a few ids, leaving out any that are gone.
    """

    def __init__(self, stored: Callable[[list[int]], Mapping[int, bytes]]) -> None:
        self._stored = stored
        self._ids = array("q")
        self._signs = [array("Q") for _ in range(_WORDS)]

    def __len__(self) -> int:
        return len(self._ids)

    def add(self, ids: Sequence[int], vectors: Sequence[bytes]) -> None:
        """Add the vectors, each in place of any that its id had."""
        latest = dict(zip(ids, vectors, strict=True))
        signs = _signs(_as_rows(list(latest.values())))
        self.remove(latest)
        self._ids.extend(latest)
        for column, more in zip(self._signs, signs.T, strict=True):
            column.frombytes(more.tobytes())

    def remove(self, ids: Iterable[int]) -> None:
        gone = np.isin(np.asarray(self._ids), list(ids))
        if gone.any():
            self._ids, *self._signs = (
                array(column.typecode, np.asarray(column)[~gone].tobytes())
                for column in (self._ids, *self._signs)
            )

    def nearest(self, vector: bytes, count: int = 10, least: float = 0.0) -> list[Neighbour]:
        """Return up to `count` neighbours whose cosine with `vector` is above `least`, nearest first."""
        query = _as_rows([vector])
        distances = np.zeros(len(self), np.uint16)
        for column, word in zip(self._signs, _signs(query)[0], strict=True):
            distances += np.bitwise_count(np.asarray(column) ^ word)
        near = self._stored(np.asarray(self._ids)[least_of(distances, count + _SPARE)].tolist())
        cosines = unpack(list(near.values())) @ unpack([vector])[0]
        ids = list(near)
        return [Neighbour(ids[n], float(cosines[n])) for n in least_of(-cosines, count) if cosines[n] > least]


def least_of(values: np.ndarray, count: int) -> np.ndarray:
    """Return the places of the `count` least values, least first."""
    if len(values) <= count:
        return np.argsort(values, kind="stable")
    places = np.flatnonzero(values <= np.partition(values, count - 1)[count - 1])
    return places[np.argsort(values[places], kind="stable")[:count]]


def _as_rows(vectors: Sequence[bytes]) -> np.ndarray:
    if any(len(vector) != WIDTH for vector in vectors):
        raise DetectorError(f"A stored vector must have {WIDTH} bytes: encode its text again.")
    return np.frombuffer(b"".join(vectors), np.int8).reshape(-1, WIDTH)


def _signs(rows: np.ndarray) -> np.ndarray:
    return np.packbits(rows > 0, axis=1).view(np.uint64)
