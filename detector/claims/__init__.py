"""Match texts in any language with claims, and tell whether they repeat or dispute them.
Only `Matcher.load` imports torch.
"""

from detector.claims.index import ClaimIndex
from detector.claims.matcher import Matcher
from detector.claims.reading import key_words
from detector.claims.values import Claim, ClaimMatch, MatchedText, NewsText, Stance
from detector.claims.vectors import ALIKE, NEAR_CLAIM, VECTORS, Neighbour, VectorIndex, similarity

__all__ = [
    "ALIKE",
    "NEAR_CLAIM",
    "VECTORS",
    "Claim",
    "ClaimIndex",
    "ClaimMatch",
    "MatchedText",
    "Matcher",
    "Neighbour",
    "NewsText",
    "Stance",
    "VectorIndex",
    "key_words",
    "similarity",
]
