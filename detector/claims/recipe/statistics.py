"""Measure what claims have in common, so that matching can play it down. No label is used."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from detector.claims import words

_FEWEST_CLAIMS = 5
# A term that is in one claim of 12 weighs nothing.
_COMMONEST = 1.1
_DAMPED_DIRECTIONS = 100


def common_terms(statements: Sequence[str]) -> dict[str, float]:
    """Return the rarity among these claims of each term that is commoner there than in English."""
    counts = Counter(term for statement in statements for term in set(words.terms(statement)))
    rarities = {
        term: round(max(math.log10(len(statements) / (count + 3)) - _COMMONEST, 0), 1)
        for term, count in sorted(counts.items())
        if count >= _FEWEST_CLAIMS
    }
    return {
        term: rarity for term, rarity in rarities.items() if rarity < words.rarity_in_language(term, "en")
    }


def whitening(vectors: np.ndarray) -> dict[str, np.ndarray]:
    """Return the vectors' mean, and the matrix that shrinks their main directions to an equal variance."""
    variances, directions = np.linalg.eigh(np.cov(vectors.T))
    ceiling = variances[-_DAMPED_DIRECTIONS]
    matrix = directions * np.sqrt(ceiling / np.maximum(variances, ceiling)) @ directions.T
    return {"mean": vectors.mean(0).astype(np.float16), "matrix": matrix.astype(np.float16)}
