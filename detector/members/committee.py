"""The committee of Kozik et al. (Sensors 2023, 23, 9666), on embeddings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from detector.errors import DetectorError
from detector.members.linear import DEFAULT_C, Linear


@dataclass(frozen=True)
class Committee:
    """A head for each domain, and a source classifier whose probabilities weight the heads' answers."""

    heads: dict[str, Linear]
    source: Linear

    @classmethod
    def fit(cls, domains: Mapping[str, tuple[np.ndarray, np.ndarray]], c: float = DEFAULT_C) -> Self:
        """Train on each domain's embeddings and labels, where 1 is misleading."""
        heads = {name: _fit_head(name, *rows, c) for name, rows in domains.items()}
        return cls(heads, _fit_source([embeddings for embeddings, _ in domains.values()], c))

    def with_domain(
        self, name: str, embeddings: np.ndarray, labels: np.ndarray, earlier: Mapping[str, np.ndarray]
    ) -> "Committee":
        """Add a head and keep the others. The source classifier is refitted, on samples of the `earlier`."""
        source = _fit_source([*(earlier[domain] for domain in self.heads), embeddings], DEFAULT_C)
        return Committee({**self.heads, name: _fit_head(name, embeddings, labels, DEFAULT_C)}, source)

    @property
    def domains(self) -> list[str]:
        return list(self.heads)

    def head_probabilities(self, embeddings: np.ndarray) -> np.ndarray:
        """How likely each text is to be misleading, by each head: one column for each domain."""
        return expit(np.column_stack([head.log_odds(embeddings) for head in self.heads.values()]))

    def source_probabilities(self, embeddings: np.ndarray) -> np.ndarray:
        """How much each text resembles each domain."""
        return self.source.probabilities(embeddings)

    def probabilities(self, embeddings: np.ndarray) -> np.ndarray:
        """How likely each text is to be misleading."""
        return (self.source_probabilities(embeddings) * self.head_probabilities(embeddings)).sum(1)


def _fit_head(name: str, embeddings: np.ndarray, labels: np.ndarray, c: float) -> Linear:
    if len(np.unique(labels)) < 2:
        raise DetectorError(
            f"{name} has texts of one class only, and a head learns from the contrast of misleading and "
            "credible ones: join it with a corpus that has the other class."
        )
    return Linear.fit(embeddings, labels, c)


def _fit_source(domains: list[np.ndarray], c: float) -> Linear:
    labels = np.repeat(np.arange(len(domains)), [len(embeddings) for embeddings in domains])
    return Linear.fit(np.concatenate(domains), labels, c)
