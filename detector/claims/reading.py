"""A text and a claim, each prepared once for any number of comparisons."""

import math
import re
from collections import defaultdict
from functools import cached_property
from itertools import islice

import numpy as np

from detector.claims import words
from detector.claims.cues import count_cues
from detector.claims.values import Claim, NewsText
from detector.claims.vectors import WIDTH, unit
from detector.text.languages import count_words
from detector.text.sentences import sentence_spans
from detector.text.words import words as split_words

MAX_CHARACTERS = 100_000
_LONGEST_SENTENCE = 400
_LONGEST_CLAIM = 2_000
_PIECE = re.compile(rf"\S.{{0,{_LONGEST_SENTENCE - 1}}}(?<=\S)(?!\S)|\S{{{_LONGEST_SENTENCE}}}")
_LINE_BREAK = re.compile(r"\n(?=[^\S\n]*(\w))")
# Shorter lines are bylines, dates and buttons.
_FEWEST_WORDS = 4
_SENTENCES_IN_LEAD = 3
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-ZÀ-ÞА-Я]\w+")


class ReadText:
    """A text's sentences, and the places of those that hold each term. Place 0 is the title, if any."""

    def __init__(self, text: NewsText) -> None:
        body, title = text.body[:MAX_CHARACTERS], words.plain(text.title[:_LONGEST_SENTENCE])
        self.url = text.url
        self.language = words.language(f"{title} {words.plain(body[:2_000])}", text.language)
        pieces = _pieces(body, self.language)
        self.spans = [(0, 0), *(piece.span() for piece in pieces)]
        self.sentences = [title, *(words.plain(piece[0]) for piece in pieces)]
        self.vectors: dict[int, np.ndarray] = {}
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, sentence in enumerate(self.sentences):
            for term in words.terms(sentence):
                self.places[term].append(place)
        self.lead = self.opening(_SENTENCES_IN_LEAD)
        self.headline = self.sentences[min(self.lead, default=0)]
        self.headline_weights = words.weigh(self.headline, self.language)

    def opening(self, count: int) -> list[int]:
        """Return the places of the title and of the first `count` sentences of prose."""
        title = self.sentences[0]
        worded = [place for place, sentence in enumerate(self.sentences) if sentence not in ("", title)]
        prose = (place for place in worded if count_words(self.sentences[place]) >= _FEWEST_WORDS)
        return [0] * bool(title) + (list(islice(prose, count)) or worded[:count])

    def stress(self, term: str) -> float:
        """Return how much the text is about one of its terms: more if it is rare, early and repeated."""
        places = self.places[term]
        return words.rarity(term, self.language) * (1 + 3 / (3 + places[0])) * (1 + math.log(len(places)) / 3)

    @cached_property
    def vector(self) -> np.ndarray:
        """The mean direction of the lead's sentences, once they are embedded."""
        return unit(sum((self.vectors[place] for place in self.lead), np.zeros(WIDTH, np.float32)))

    @cached_property
    def cues(self) -> np.ndarray:
        """A row of `count_cues` for each sentence."""
        return np.array([count_cues(sentence, self.language) for sentence in self.sentences])


class ReadClaim:
    """The terms of a claim and of its fact-check's title, with their weights."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.text = statement(claim)
        self.title = words.plain(claim.title[:_LONGEST_SENTENCE])
        self.language = words.language(self.text, claim.language)
        self.weights = words.weigh(self.text, self.language)
        self.title_weights = words.weigh(self.title, self.language)

    @property
    def query(self) -> str:
        """The claim for the cross-encoder, with the title if that says more."""
        return f"{self.text} {self.title}" if self.title_weights.keys() - self.weights.keys() else self.text

    @cached_property
    def names(self) -> set[str]:
        """The terms that are numbers or are capitalised within a sentence."""
        capitalised = set(words.terms(" ".join(_CAPITALISED.findall(self.text))))
        return {term for term in self.weights if term in capitalised or term.isdigit()}


def key_words(claim: Claim) -> list[str]:
    """Return a claim's uncommon words, rarest first, for a full-text search of its candidates."""
    read = ReadClaim(claim)
    rarities = {word: sum(words.weigh(word, read.language).values()) for word in split_words(read.text)}
    return sorted((word for word in rarities if rarities[word] >= 1), key=rarities.__getitem__, reverse=True)


def statement(claim: Claim) -> str:
    """Return the claim as it is encoded and compared."""
    return words.plain(claim.text[:_LONGEST_CLAIM])


def _pieces(body: str, language: str) -> list[re.Match[str]]:
    """Return a text's sentences, with the long ones cut.

    Standfirsts, subheadings and captions have no full stop, so a line's end also ends a sentence, unless the
    next line goes on in lower case.
    """
    lines = _LINE_BREAK.sub(lambda found: " " if found[1].islower() else "\n", body)
    return [piece for span in sentence_spans(body, language) for piece in _PIECE.finditer(lines, *span)]
