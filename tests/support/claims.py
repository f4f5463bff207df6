"""A matcher with the shipped heads and a stand-in for the networks, which needs no torch and no download."""

import numpy as np

from detector.claims import Matcher, words
from detector.claims.meaning import bag_of_words


class StandInModels:
    """Meaning is a bag of hashed words. `dictionary` gives the English for words of other languages."""

    def __init__(self, dictionary=None):
        self.dictionary = {words.terms(word)[0]: english for word, english in (dictionary or {}).items()}

    def embed(self, sentences):
        return np.array([bag_of_words(self._in_english(sentence), "en") for sentence in sentences])

    def relevance(self, pairs):
        return np.array([20 * np.dot(*self.embed(pair)) - 8 for pair in pairs])

    def inference(self, pairs):
        """Leans a little toward entailment, and leaves contradiction to the cues."""
        return np.tile([0.25, 0], (len(pairs), 1))

    def _in_english(self, sentence):
        return " ".join(self.dictionary.get(term, term) for term in words.terms(sentence))


def stand_in_matcher(dictionary=None):
    return Matcher(StandInModels(dictionary))
