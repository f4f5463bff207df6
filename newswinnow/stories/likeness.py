"""Whether two texts are one story, and the keys by which a text finds its likes.

The keys are stored, so a change to how they are made parts new reprints from the stories before it.
"""

from functools import cache
from hashlib import blake2b
from typing import TYPE_CHECKING
from zlib import crc32

from detector.text.words import words

if TYPE_CHECKING:
    from datasketch import MinHash

SHINGLE_WORDS = 4
BANDS, ROWS = 24, 2
ALIKE = 0.5
_FEWEST_SHINGLES = 20
_MOST_CHARACTERS = 30_000

Shingles = frozenset[int]


def runs(text: str) -> Shingles:
    """The hashes of a text's runs of words."""
    found = words(text)
    together = zip(*(found[start:] for start in range(SHINGLE_WORDS)), strict=False)
    return frozenset(map(crc32, map(str.encode, map(" ".join, together))))


def shingles(text: str) -> Shingles:
    """The runs by which a text is grouped. A text too short to tell from a notice has none."""
    hashes = runs(text[:_MOST_CHARACTERS])
    return hashes if len(hashes) >= _FEWEST_SHINGLES else frozenset()


def overlap(first: Shingles, second: Shingles) -> float:
    """The cosine of the two sets, which forgives a reprint that was cut more than Jaccard's index does."""
    shared = len(first & second)
    return shared and shared / (len(first) * len(second)) ** 0.5


def band_keys(hashes: Shingles) -> list[int]:
    """MinHash in bands: texts that are much alike almost surely share a key, and others seldom do."""
    if not hashes:
        return []
    sketch = _empty_sketch().copy()
    sketch.update_batch(hashes)
    rows = sketch.hashvalues.astype(">u4").reshape(BANDS, ROWS)
    return [int.from_bytes(blake2b(row.tobytes(), digest_size=8).digest(), signed=True) for row in rows]


@cache
def _empty_sketch() -> "MinHash":
    from datasketch import MinHash  # which imports SciPy

    return MinHash(BANDS * ROWS, seed=1, hashfunc=int, scheme="affine32")
