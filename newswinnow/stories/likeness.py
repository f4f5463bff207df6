"""Whether one text is a reprint of another, and the keys by which a text finds its likes.

The keys are stored, so a change to how they are made parts new reprints from the stories before it.
"""

import re
from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from itertools import groupby
from typing import TYPE_CHECKING

from detector.text.shingles import SHINGLE_WORDS, Shingles, shingles_in_order, shingles_of

if TYPE_CHECKING:
    from datasketch import MinHash

BANDS, ROWS = 24, 2
ALIKE = 0.5
_FEWEST_SHINGLES = 20
_MOST_CHARACTERS = 30_000
_FRAME_WORDS = 100  # more than the headline, lead and footer that an outlet puts around a reprint
_FRAME_SHARE = 0.3  # of a long text, which may have a longer frame
_DATELINE_WORDS = 15
_REWORDED_SHARE = 0.15
_STRAY_SHARE = 0.1
_NEARLY_ALL = 0.75
_QUOTATION = re.compile(r'“[^”]{1,5000}”|„[^“”]{1,5000}[“”]|«[^»]{1,5000}»|「[^」]{1,5000}」|"[^"]{1,5000}"')


def shingles(text: str) -> Shingles:
    """Return the shingles by which a text is grouped. A text too short to tell from a notice has none."""
    hashes = shingles_of(text[:_MOST_CHARACTERS])
    return hashes if len(hashes) >= _FEWEST_SHINGLES else frozenset()


def overlap(first: Shingles, second: Shingles) -> float:
    """Return the cosine of two sets, which forgives a reprint that was cut more than Jaccard's index does."""
    shared = len(first & second)
    return shared and shared / (len(first) * len(second)) ** 0.5


def is_reprint(text: str, original: str) -> bool:
    """Return whether a text is the original, whole or cut short, with little of its own around it.

    Two texts can overlap much and fail this: one of them then quotes the other.
    """
    text, original = text[:_MOST_CHARACTERS], original[:_MOST_CHARACTERS]
    own, theirs = list(shingles_in_order(text)), list(shingles_in_order(original))
    shared = frozenset(own).intersection(theirs)
    quoted_by_one = shared & (_quoted(text) ^ _quoted(original))
    if _has_much_of_its_own(own, shared) or len(quoted_by_one) >= _NEARLY_ALL * len(shared):
        return False
    return not _has_much_of_its_own(theirs, shared) or _is_opening(own, theirs, shared)


def new_words(text: str, known: Shingles) -> int:
    """Return how many of a text's words are in none of the known shingles."""
    return _words_outside(shingles_in_order(text), known)


def band_keys(hashes: Shingles) -> list[int]:
    """Return MinHash in bands: texts that are much alike almost surely share a key, and others seldom do."""
    if not hashes:
        return []
    sketch = _empty_sketch().copy()
    sketch.update_batch(hashes)
    rows = sketch.hashvalues.astype(">u4").reshape(BANDS, ROWS)
    return [int.from_bytes(blake2b(row.tobytes(), digest_size=8).digest(), signed=True) for row in rows]


def _has_much_of_its_own(in_order: list[int], shared: Shingles) -> bool:
    own, length = _words_outside(in_order, shared), len(in_order)
    return own >= min(max(_FRAME_WORDS, _FRAME_SHARE * length), _NEARLY_ALL * length)


def _is_opening(own: list[int], theirs: list[int], shared: Shingles) -> bool:
    """Return whether the shared text is how the other begins, but for a lead that was swapped for its own."""
    (own_lead, _), (start, cut) = _span(own, shared), _span(theirs, shared)
    left_out = _words_outside(theirs[start:cut], shared)
    return start <= own_lead + _DATELINE_WORDS and left_out <= _REWORDED_SHARE * len(shared)


def _span(in_order: list[int], shared: Shingles) -> tuple[int, int]:
    """Return where the shared text starts and ends, whatever phrases of it recur before or after."""
    firsts = sorted({each: at for at, each in reversed(list(enumerate(in_order))) if each in shared}.values())
    strays = int(_STRAY_SHARE * len(firsts))
    return firsts[strays] - strays, firsts[-1 - strays]


def _words_outside(in_order: Iterable[int], known: Shingles) -> int:
    # One new word makes `SHINGLE_WORDS` new shingles, and each further word beside it one more.
    stretches = (len(list(run)) for is_known, run in groupby(in_order, known.__contains__) if not is_known)
    return sum(max(length - SHINGLE_WORDS + 1, 0) for length in stretches)


def _quoted(text: str) -> Shingles:
    return shingles_of(" ".join(_QUOTATION.findall(text)))


@cache
def _empty_sketch() -> "MinHash":
    from datasketch import MinHash  # which imports SciPy

    return MinHash(BANDS * ROWS, seed=1, hashfunc=int, scheme="affine32")
