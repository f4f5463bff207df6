"""A head on RoBERTa's features: linear, plus a term for the training texts that a text lies close to."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.utils.extmath import randomized_svd

_AXES = 96
_SHARPNESS = 4


@dataclass(frozen=True)
class Probe:
    """Kernel ridge regression. `landmarks` are the training texts' directions along the principal `axes`."""

    mean: np.ndarray
    weights: np.ndarray
    axes: np.ndarray
    landmarks: np.ndarray
    pulls: np.ndarray

    @classmethod
    def fit(cls, embeddings: np.ndarray, misleading: np.ndarray, shares: np.ndarray) -> Self:
        """Train on embeddings, their labels, and each row's weight."""
        mean = embeddings.mean(0)
        scale = np.maximum(embeddings.std(0), 1e-4) * embeddings.shape[1] ** 0.5
        standard = (embeddings - mean) / scale
        _, _, axes = randomized_svd(standard, _AXES, n_iter=2, random_state=0)
        landmarks = _directions(standard @ axes.T)
        kernel = standard @ standard.T + _closeness(landmarks, landmarks)
        ridge = KernelRidge(kernel="precomputed").fit(kernel, np.where(misleading, 1, -1), shares)
        pulls = ridge.dual_coef_.astype(np.float32)
        return cls(mean, pulls @ standard / scale, axes / scale, landmarks, pulls)

    def margins(self, embeddings: np.ndarray) -> np.ndarray:
        """Higher for texts that are more like the misleading ones."""
        centred = embeddings - self.mean
        closeness = _closeness(_directions(centred @ self.axes.T), self.landmarks)
        return centred @ self.weights + closeness @ self.pulls


def _directions(points: np.ndarray) -> np.ndarray:
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def _closeness(directions: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """A Gaussian kernel. The added 1 gives the regression its intercept."""
    return np.exp(_SHARPNESS * (directions @ landmarks.T - 1)) + 1
