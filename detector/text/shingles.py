"""The runs of words by which copies of a text are recognised.

The platform stores keys that are made from these hashes, so they must never change.
"""

from collections.abc import Iterator
from zlib import crc32

from detector.text.words import words

SHINGLE_WORDS = 4

Shingles = frozenset[int]


def shingles_of(text: str) -> Shingles:
    """Return the hashes of a text's runs of `SHINGLE_WORDS` words, as a set."""
    return frozenset(shingles_in_order(text))


def shingles_in_order(text: str) -> Iterator[int]:
    """Return the hash of each run of `SHINGLE_WORDS` words in a text, from its start."""
    found = words(text)
    runs = zip(*(found[start:] for start in range(SHINGLE_WORDS)), strict=False)
    return map(crc32, map(str.encode, map(" ".join, runs)))
