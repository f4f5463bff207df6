"""The runs of words by which copies of a text are recognised.

The platform stores keys that are made from these hashes, so they must never change.
"""

from zlib import crc32

from detector.text.words import words

SHINGLE_WORDS = 4

Shingles = frozenset[int]


def shingles_of(text: str) -> Shingles:
    """Return the hash of each run of `SHINGLE_WORDS` words in a text."""
    found = words(text)
    runs = zip(*(found[start:] for start in range(SHINGLE_WORDS)), strict=False)
    return frozenset(map(crc32, map(str.encode, map(" ".join, runs))))
