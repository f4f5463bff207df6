"""A head on an encoder's features: linear, plus a term for the training texts that a text lies close to."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.utils.extmath import randomized_svd

from detector.members.protocol import ROBERTA, Features, Signals, StoredMember

_AXES = 96
_SHARPNESS = 4


@dataclass(frozen=True)
class Probe:
    """Kernel ridge regression. `landmarks` are the training texts' directions along the principal `axes`."""

    name: ClassVar[str] = "probe"
    mean: np.ndarray
    weights: np.ndarray
    axes: np.ndarray
    landmarks: np.ndarray
    pulls: np.ndarray
    encoder: str = ROBERTA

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
        """Return a margin for each text, near 1 for misleading ones and near -1 for credible ones."""
        centred = embeddings - self.mean
        closeness = _closeness(_directions(centred @ self.axes.T), self.landmarks)
        return centred @ self.weights + closeness @ self.pulls

    @property
    def reads(self) -> set[str]:
        return {self.encoder}

    def signals(self, features: Features) -> Signals:
        return {self.name: self.margins(features[self.encoder])}

    def store(self) -> StoredMember:
        arrays = dict(vars(self))
        return StoredMember({"probe_reads": arrays.pop("encoder")}, arrays)

    @classmethod
    def restore(cls, stored: StoredMember) -> Self:
        return cls(**stored.arrays, encoder=stored.settings["probe_reads"])


def _directions(points: np.ndarray) -> np.ndarray:
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def _closeness(directions: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Return a Gaussian kernel plus 1, which gives the regression its intercept."""
    return np.exp(_SHARPNESS * (directions @ landmarks.T - 1)) + 1
