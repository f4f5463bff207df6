"""Turn sentences of any language into vectors."""

import hashlib
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from detector.claims import words
from detector.claims.vectors import WIDTH, unit

# The languages that the sentence encoder was taught. The last line has their close relatives.
_TAUGHT = """
    ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr my nl no
    pl pt ro ru sk sl sq sr sv th tr uk ur vi zh
    af be la lij oc vec
"""
UNDERSTOOD = frozenset(_TAUGHT.split())


class PairModels(Protocol):
    """What matching asks of its networks."""

    def embed(self, sentences: Sequence[str]) -> np.ndarray: ...

    def relevance(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray: ...

    def inference(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray: ...


def vectors_of(models: PairModels, sentences: Sequence[tuple[str, str]]) -> list[np.ndarray]:
    """Return a vector of length 1 for each sentence, given with its language, or zeros for an empty one.

    To the encoder, all sentences of a language that it was not taught look alike, so their words stand in.
    """
    known = list(dict.fromkeys(text for text, language in sentences if text and language in UNDERSTOOD))
    encoded = dict(zip(known, models.embed(known), strict=True))
    return [
        encoded[text] if text and language in UNDERSTOOD else bag_of_words(text, language)
        for text, language in sentences
    ]


def bag_of_words(sentence: str, language: str) -> np.ndarray:
    """Return the direction of the sum of a hashed vector for each term, weighted by its rarity."""
    vector = np.zeros(WIDTH, np.float32)
    for term, weight in words.weigh(sentence, language).items():
        bits = np.unpackbits(np.frombuffer(hashlib.shake_128(term.encode()).digest(WIDTH // 8), np.uint8))
        vector += weight * (bits - 0.5)
    return unit(vector)
