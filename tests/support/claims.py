"""A matcher with the shipped heads and a stand-in for the networks, which needs no torch and no download."""

import zlib

import numpy as np

from detector.claims import Matcher, words
from detector.claims.vectors import WIDTH, unit


class StandInModels:
    """Meaning is a bag of hashed words. `dictionary` gives the English for words of other languages."""

    def __init__(self, dictionary=None):
        self.dictionary = {words.terms(word)[0]: english for word, english in (dictionary or {}).items()}

    def embed(self, sentences):
        rows = np.zeros((len(sentences), WIDTH), np.float32)
        for row, sentence in zip(rows, sentences, strict=True):
            english = " ".join(self.dictionary.get(term, term) for term in words.terms(sentence))
            for term, weight in words.weigh(english, "en").items():
                row += weight * np.random.default_rng(zlib.crc32(term.encode())).standard_normal(WIDTH)
        return unit(rows)

    def relevance(self, pairs):
        return np.array([20 * np.dot(*self.embed(pair)) - 8 for pair in pairs])


def stand_in_matcher(dictionary=None):
    return Matcher(StandInModels(dictionary))
