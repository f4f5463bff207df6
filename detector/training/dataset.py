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
from detector.members.protocol import WORDS, Features
from detector.members.terms import count_terms
from detector.scoring.scope import Scope
from detector.text.passages import split_passages
from detector.training.cleaning_cache import clean_all

# Hears of an encoder's name, the texts done, and the texts in all.
Progress = Callable[[str, int, int], object]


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
    """Return texts cleaned and encoded as scoring does, through the caches. `words` adds term counts."""
    loaded = {role: Encoder(spec, device=device, encoders=encoders) for role, spec in specs.items()}
    cleaned = clean_all(texts)
    features: Features = {WORDS: terms_of(texts)} if words else {}
    for role, encoder in loaded.items():
        advance = counter(encoder.spec.name, len(texts), progress)
        features[role] = EmbeddingCache().embed(encoder, cleaned, advance)
    return Embedded(features, {role: encoder.spec for role, encoder in loaded.items()}, Scope.of(cleaned))


def terms_of(texts: Sequence[str]) -> csr_matrix:
    """Return each text's term counts as scoring does: no pair spans two passages."""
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
