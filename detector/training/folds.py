"""Deal rows into folds that keep publishers whole, and answer for each fold from the others."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from detector.corpora import Corpus
from detector.members.protocol import Signals

FOLDS = 4


def deal(strata: np.ndarray, publishers: np.ndarray, parts: int, seed: int) -> np.ndarray:
    """Return a part for each row, with each stratum spread evenly and each named publisher in one part."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    dealt = np.empty(len(strata), dtype=int)
    dealt[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % parts
    named = np.flatnonzero(publishers != "")
    names, groups = np.unique(publishers[named], return_inverse=True)
    if len(names) < parts or np.bincount(strata[named]).max() < parts:
        dealt[named] = (groups + seed) % parts
        return dealt
    folds = StratifiedGroupKFold(parts, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of strata smaller than `parts`
        for part, (_, rows) in enumerate(folds.split(named, strata[named], groups)):
            dealt[named[rows]] = part
    return dealt


def split_folds(corpus: Corpus, seed: int) -> np.ndarray:
    """Return a fold for each text. Publishers stay whole, if every fold then has every class."""
    labels = np.unique(corpus.labels, return_inverse=True)[1]
    folds = deal(labels, np.array(corpus.publishers, dtype=object), FOLDS, seed)
    complete = len(set(zip(folds, labels, strict=True))) == FOLDS * len(corpus.counts)
    return folds if complete else deal(labels, np.full(len(corpus), ""), FOLDS, seed)


def out_of_fold(folds: np.ndarray, predict: Callable[[np.ndarray, np.ndarray], Signals]) -> Signals:
    """Return each row's signals from `predict(rows to train on, rows to answer for)`, fold by fold."""
    gathered: Signals = {}
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        for name, values in predict(np.flatnonzero(folds != fold), rows).items():
            gathered.setdefault(name, np.zeros(len(folds)))[rows] = values
    return gathered
