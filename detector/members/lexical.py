"""A head on words, punctuation and their pairs. Unlike an encoder, it reads the whole text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import normalize

_MIN_TEXTS = 3
_HASHER = HashingVectorizer(
    token_pattern=r"[\w']+|[^\w\s]",
    ngram_range=(1, 2),
    lowercase=False,
    n_features=2**19,
    alternate_sign=False,
    norm=None,
    dtype=np.float32,
)


def count_terms(texts: Iterable[str]) -> csr_matrix:
    """Return a row of hashed term counts for each text."""
    return _HASHER.transform(texts)


@dataclass(frozen=True)
class Lexical:
    """Ridge regression on TF-IDF."""

    idf: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(cls, counts: csr_matrix, labels: np.ndarray, shares: np.ndarray) -> Self:
        """Train on term counts, labels where 1 is misleading, and each row's weight."""
        texts = counts.getnnz(axis=0)
        idf = np.where(texts >= _MIN_TEXTS, np.log((1 + len(labels)) / (1 + texts)) + 1, 0).astype(np.float16)
        ridge = RidgeClassifier(alpha=0.3, class_weight="balanced", tol=1e-2)
        ridge.fit(_tf_idf(counts, idf), labels, sample_weight=shares)
        return cls(idf, ridge.coef_.ravel().astype(np.float32))

    def margins(self, counts: csr_matrix) -> np.ndarray:
        """Higher for texts that are more like the misleading ones."""
        return _tf_idf(counts, self.idf) @ self.weights


def _tf_idf(counts: csr_matrix, idf: np.ndarray) -> csr_matrix:
    weighted = counts.copy()
    weighted.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return normalize(weighted, copy=False)
