"""Which rows train a model and which test it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from detector.papers.evaluation.study import Holdout, Study
from detector.training.folds import deal

_FIFTHS = 5  # 64/16/20 is a fifth to test, and a fifth of the rest to stop early


@dataclass(frozen=True)
class Split:
    """Row numbers. A network stops early on `validation`, a part of `known`; other models fit all of it."""

    name: str
    known: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    seed: int

    @property
    def train(self) -> np.ndarray:
        return np.setdiff1d(self.known, self.validation)


def cross_validation(study: Study, protocol: Holdout) -> list[Split]:
    """Return the committee paper's 5x2 cross-validation, stratified by corpus and class."""
    strata = study.domains * len(study.classes) + study.labels
    return _splits(study, protocol, strata, parts=2, rounds=5 * 2)


def holdout(study: Study, protocol: Holdout, rounds: int) -> list[Split]:
    """Return the MisRoBÆRTa paper's stratified 64/16/20. Each five rounds test every text once."""
    return _splits(study, protocol, study.labels, _FIFTHS, rounds)[:rounds]


def _splits(study: Study, protocol: Holdout, strata: np.ndarray, parts: int, rounds: int) -> list[Split]:
    publishers = study.publishers if protocol is Holdout.PUBLISHERS else np.full(len(strata), "")
    # A text of unknown origin may train a model, but cannot show how it does on an unseen publisher.
    testable = publishers != "" if protocol is Holdout.PUBLISHERS else np.full(len(strata), True)

    def tests() -> Iterator[tuple[str, np.ndarray]]:
        if protocol is Holdout.CORPUS:
            for domain in np.argsort(-np.bincount(study.domains), kind="stable"):
                yield study.corpora[domain].name, study.domains == domain
        else:
            for number in range(rounds):
                shuffle, part = divmod(number, parts)
                yield str(number + 1), deal(strata, publishers, parts, study.seed + shuffle) == part

    splits = []
    for number, (name, held_out) in enumerate(tests()):
        known, test = np.flatnonzero(~held_out), np.flatnonzero(held_out & testable)
        seed = study.seed + number
        validation = known[deal(strata[known], publishers[known], _FIFTHS, seed) == 0]
        split = Split(name, known, validation, test, seed)
        if len(test) and len(validation) and len(np.unique(study.labels[split.train])) > 1:
            splits.append(split)
    return splits
