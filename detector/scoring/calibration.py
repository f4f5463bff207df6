"""From the members' signals to one calibrated score, a threshold, and the gate between the stages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from detector.errors import DetectorError
from detector.members.protocol import Signals

DEFAULT_FALSE_ALARM_RATE = 0.02
# The share of the held-out flags that the first stage may clear, and so lose.
_LOST_FLAGS = 0.003
# Clearing more of the credible texts would lose hardly more flags, but would rank the unflagged ones worse.
_MOST_CLEARED = 0.5
_MOST_ROWS_KEPT = 6_000
_LEAST_ROWS_OF_A_DOMAIN = 50


@dataclass(frozen=True)
class Blend:
    """A weighted sum of signals: the log odds that a text is misleading, where half of all texts are."""

    weights: dict[str, float]
    bias: float

    @classmethod
    def fit(cls, signals: Signals, names: Sequence[str], misleading: np.ndarray) -> Self:
        """Weigh the named signals, which must come from members that were not trained on these rows."""
        regression = LogisticRegression(class_weight="balanced", C=10)
        regression.fit(np.column_stack([signals[name] for name in names]), misleading)
        if (regression.coef_ <= 0).all():
            raise DetectorError(
                "The model does no better than chance on held-out texts: add texts, or check their labels."
            )
        weights = dict(zip(names, regression.coef_[0].tolist(), strict=True))
        return cls(weights, float(regression.intercept_[0]))

    def __call__(self, signals: Signals) -> np.ndarray:
        terms = [weight * signals[name].astype(np.float64) for name, weight in self.weights.items()]
        return np.sum(terms, axis=0) + self.bias


@dataclass(frozen=True)
class HeldOut:
    """Training rows as scored by members that had not seen them, kept so that any threshold can be set later.

    `credible` marks the rows that stand for ordinary reporting. `embeddings` and `domains` (as numbers)
    let a committee take on a new domain without its earlier corpora. `languages` has each row's code,
    or "" where the model's languages share one threshold.
    """

    signals: Signals
    credible: np.ndarray
    embeddings: np.ndarray
    domains: np.ndarray
    languages: np.ndarray

    def credible_in(self, language: str) -> np.ndarray:
        """Return a mask of the credible rows in a language, or of all of them for ""."""
        return self.credible & (self.languages == language) if language else self.credible

    def compact(self, most: int = _MOST_ROWS_KEPT) -> "HeldOut":
        """Return a sample that does not grow with the corpora, with each domain in proportion."""
        random, share = np.random.default_rng(0), most / len(self.domains)
        groups = [random.permutation(np.flatnonzero(self.domains == n)) for n in np.unique(self.domains)]
        rows = np.concatenate([g[: max(round(share * len(g)), _LEAST_ROWS_OF_A_DOMAIN)] for g in groups])
        rows.sort()
        signals = {name: values[rows] for name, values in self.signals.items()}
        embeddings = self.embeddings[rows].astype(np.float16)
        return HeldOut(signals, self.credible[rows], embeddings, self.domains[rows], self.languages[rows])


def threshold_for(credible_scores: np.ndarray, false_alarm_rate: float) -> float:
    """Return the score that this share of the credible rows exceed."""
    return float(np.quantile(credible_scores, 1 - false_alarm_rate, method="higher"))


def threshold_for_few(credible_scores: np.ndarray, false_alarm_rate: float) -> float:
    """Return a threshold from a small sample. The next text may top them all, so the highest counts twice."""
    return threshold_for(np.append(credible_scores, credible_scores.max()), false_alarm_rate)


def gate_for(first: np.ndarray, final: np.ndarray, credible: np.ndarray, threshold: float) -> float:
    """Return the first stage's score below which the second stage hardly ever raises a flag."""
    flagged = first[final >= min(threshold, final.max())]
    limits = np.quantile(flagged, _LOST_FLAGS, method="lower"), np.quantile(first[credible], _MOST_CLEARED)
    return float(min(*limits, threshold))
