"""Words, punctuation and their pairs as features. Unlike an encoder, they cover the whole text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise, repeat
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import normalize

_MIN_TEXTS = 3
# A ridge regression's margin times this is about the log odds.
_LOG_ODDS_IN_A_MARGIN = 4.3
_TOKEN = re.compile(r"[\w']+|[^\w\s]")
_HASHER = FeatureHasher(2**19, input_type="pair", alternate_sign=False, dtype=np.float32)


def count_terms(texts: Iterable[str]) -> csr_matrix:
    """Return a row of hashed counts of tokens and of their pairs for each text."""
    tokenised = map(_TOKEN.findall, texts)
    return _HASHER.transform(zip(chain(own, map(" ".join, pairwise(own))), repeat(1)) for own in tokenised)


def inverse_frequencies(counts: csr_matrix) -> np.ndarray:
    """Return each term's inverse document frequency, or 0 for a term too rare to learn from."""
    texts = counts.getnnz(axis=0)
    idf = np.log((1 + counts.shape[0]) / (1 + texts)) + 1
    return np.where(texts >= _MIN_TEXTS, idf, 0).astype(np.float16)


def tf_idf(counts: csr_matrix, idf: np.ndarray) -> csr_matrix:
    """Return the counts damped, weighted by rarity, and scaled so that each row has length 1."""
    weighted = counts.copy()
    weighted.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return normalize(weighted, copy=False)


@dataclass(frozen=True)
class WordHeads:
    """Ridge regressions on the same TF-IDF, with a column of `weights` for each."""

    idf: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, counts: csr_matrix, labels: np.ndarray, shares: Iterable[np.ndarray]) -> Self:
        """Train a head for each weighting of the rows in `shares`, on labels where 1 is misleading."""
        idf = inverse_frequencies(counts)
        terms = np.flatnonzero(idf)
        rows = tf_idf(counts, idf)[:, terms]
        ridges = [
            RidgeClassifier(0.15, class_weight="balanced", tol=1e-2).fit(rows, labels, own) for own in shares
        ]
        weights = np.zeros((len(idf), len(ridges)), np.float16)
        weights[terms] = _LOG_ODDS_IN_A_MARGIN * np.vstack([ridge.coef_ for ridge in ridges]).T
        return cls(idf, weights, _LOG_ODDS_IN_A_MARGIN * np.hstack([ridge.intercept_ for ridge in ridges]))

    def with_mixture(self, shares: np.ndarray) -> "WordHeads":
        """Return the heads and one more, which is their weighted mean."""
        weights = np.column_stack([self.weights, self.weights @ shares]).astype(np.float16)
        return WordHeads(self.idf, weights, np.append(self.bias, self.bias @ shares))

    def log_odds(self, counts: csr_matrix) -> np.ndarray:
        """Return the log odds that each text is misleading, with a column for each head."""
        return tf_idf(counts, self.idf) @ self._weights_in_float32 + self.bias

    @cached_property
    def _weights_in_float32(self) -> np.ndarray:
        return self.weights.astype(np.float32)
