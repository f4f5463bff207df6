"""Labelled texts as the matrices that members are trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, vstack

from detector.corpora import Corpus
from detector.defaults import SMALLEST_CLASS
from detector.encoders import EmbeddingCache, Encoder, EncoderSpec
from detector.errors import DetectorError
from detector.members.ensemble import WORDS, Features, Signals
from detector.members.lexical import count_terms
from detector.scoring.scope import Scope
from detector.text.passages import split_passages
from detector.training.cleaning_cache import clean_all

# Hears of an encoder's name, the texts done, and the texts in all.
Progress = Callable[[str, int, int], object]

FOLDS = 4


@dataclass(frozen=True)
class Embedded:
    """Texts as features, with the exact encoders that made them and the scope that the texts imply."""

    features: Features
    encoders: dict[str, EncoderSpec]
    scope: Scope


def embed(
    texts: Sequence[str],
    specs: Mapping[str, EncoderSpec],
    *,
    words: bool = False,
    device: str = "auto",
    encoders: Path | None = None,
    progress: Progress | None = None,
) -> Embedded:
    """Clean and encode texts just as scoring does, through the embedding cache. `words` adds term counts."""
    loaded = {role: Encoder(spec, device=device, encoders=encoders) for role, spec in specs.items()}
    cleaned = clean_all(texts)
    features: Features = {WORDS: terms_of(texts)} if words else {}
    for role, encoder in loaded.items():
        advance = counter(encoder.spec.name, len(texts), progress)
        features[role] = EmbeddingCache().embed(encoder, cleaned, advance)
    return Embedded(features, {role: encoder.spec for role, encoder in loaded.items()}, Scope.of(cleaned))


def terms_of(texts: Sequence[str]) -> csr_matrix:
    """Count each text's terms as scoring does: no pair spans two passages."""
    passages = ([passage.text for passage in split_passages(text)] or [""] for text in texts)
    return vstack(
        [csr_matrix(np.ones((1, len(own)), np.float32)) @ count_terms(own) for own in passages], "csr"
    )


def require_classes(corpus: Corpus, classes: Sequence[str]) -> None:
    """Refuse a corpus that has too few texts of one of the classes, or another class."""
    counts = corpus.counts
    if others := set(counts) - set(classes):
        raise DetectorError(f"{corpus.name} has the label {min(others)!r}: use {' or '.join(classes)}.")
    for name in classes:
        if counts.get(name, 0) < SMALLEST_CLASS:
            raise DetectorError(
                f"{corpus.name} has {counts.get(name, 'no')} {name} texts, and a model needs at least "
                f"{SMALLEST_CLASS} of each class to contrast: add some, or join it with another corpus."
            )


def split_folds(corpus: Corpus, seed: int) -> np.ndarray:
    """Give each text a fold. Publishers stay whole, if every fold then has every class."""
    random, labels = np.random.default_rng(seed), np.array(corpus.labels)
    folds = np.zeros(len(corpus), dtype=int)
    for label in corpus.counts:
        rows = random.permutation(np.flatnonzero(labels == label))
        folds[rows] = np.arange(len(rows)) % FOLDS
    publishers = sorted(set(corpus.publishers) - {""})
    fold_of = dict(zip(publishers, random.permutation(len(publishers)) % FOLDS, strict=True))
    grouped = np.array([fold_of.get(name, fold) for name, fold in zip(corpus.publishers, folds, strict=True)])
    complete = len(set(zip(grouped, labels, strict=True))) == FOLDS * len(corpus.counts)
    return grouped if complete else folds


def out_of_fold(folds: np.ndarray, predict: Callable[[np.ndarray, np.ndarray], Signals]) -> Signals:
    """Gather each fold's signals from `predict(rows to train on, rows to answer for)`."""
    gathered: Signals = {}
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        for name, values in predict(np.flatnonzero(folds != fold), rows).items():
            gathered.setdefault(name, np.zeros(len(folds)))[rows] = values
    return gathered


def counter(name: str, total: int, progress: Progress | None) -> Callable[[int], None]:
    """Return a function that adds up the texts done, and tells `progress` of the sum."""
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        if progress:
            progress(name, done, total)

    advance(0)
    return advance
