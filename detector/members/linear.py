"""Linear classifiers, kept as plain arrays."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

_C = 0.01


@dataclass(frozen=True)
class Linear:
    """A classifier of embeddings, with a row of `weights` for each class."""

    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, embeddings: np.ndarray, labels: np.ndarray, shares: np.ndarray | None = None) -> Self:
        """Fit on standardised embeddings, with the classes weighing the same. `shares` weights rows."""
        if len(np.unique(labels)) == 1:
            return cls(np.zeros((1, embeddings.shape[1]), np.float32), np.zeros(1, np.float32))
        regression = LogisticRegression(C=_C, class_weight="balanced", max_iter=200, tol=1e-3)
        mean, scale = embeddings.mean(0), np.maximum(embeddings.std(0), 1e-4)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            regression.fit((embeddings - mean) / scale, labels, shares)
        # The scaling is folded into the weights.
        weights = regression.coef_ / scale
        bias = regression.intercept_ - weights @ mean
        if len(weights) == 1:
            weights, bias = np.vstack([0 * weights, weights]), np.append(0, bias)
        return cls(weights.astype(np.float32), bias.astype(np.float32))

    @property
    def width(self) -> int:
        return self.weights.shape[1]

    def probabilities(self, embeddings: np.ndarray) -> np.ndarray:
        """Return a row of class probabilities for each embedding."""
        return softmax((embeddings @ self.weights.T + self.bias).astype(np.float64), axis=1)

    def log_odds(self, embeddings: np.ndarray) -> np.ndarray:
        """Return the log odds of the second of two classes."""
        return embeddings @ self.weights[1] + self.bias[1]
