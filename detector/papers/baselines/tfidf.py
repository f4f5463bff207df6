"""Logistic regression on the TF-IDF of words and word pairs."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


class TfIdf:
    """Counts the texts once. Counting learns nothing, so every split can share it."""

    def __init__(self, texts: Sequence[str]) -> None:
        counter = HashingVectorizer(ngram_range=(1, 2), alternate_sign=False, norm=None, dtype=np.float32)
        self._counts = counter.transform(texts)

    def fit_predict(self, labels: np.ndarray, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Return probabilities for the rows `test`, with a column for each class among the rows `train`."""
        counts = self._counts[train]
        texts_with_term = counts.getnnz(axis=0)
        terms = np.flatnonzero(texts_with_term >= min(2, texts_with_term.max()))
        model = make_pipeline(
            TfidfTransformer(sublinear_tf=True),
            LogisticRegression(C=10, class_weight="balanced", max_iter=500),
        )
        return model.fit(counts[:, terms], labels[train]).predict_proba(self._counts[test][:, terms])
