"""Pair texts with the claims that they may be about, and gather the evidence from the cheapest on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from detector.claims import evidence, words
from detector.claims.index import ClaimIndex
from detector.claims.meaning import PairModels, vectors_of
from detector.claims.reading import ReadClaim, ReadText
from detector.claims.values import NewsText
from detector.claims.vectors import least_of, pack, unpack

_BY_WORDS, _BY_MEANING = 20, 5
# Words cannot point to a passage in another language, so the opening is embedded to find it, and the
# sentences that share the most names with the claim.
_READ_ON, _WITH_NAMES = 8, 2
# Sentences that only share a subject seldom pass this cosine, and translations mostly do.
_RESTATING = 0.65


@dataclass(eq=False)
class Pair:
    """A text, a claim with its vector, and the evidence so far. `infer` sets the two probabilities."""

    text: ReadText
    claim: ReadClaim
    vector: np.ndarray
    listed: bool = False
    evidence: dict[str, float] = field(default_factory=dict)
    entailed: float = 0.0
    contradicted: float = 0.0

    @property
    def same_language(self) -> bool:
        return self.text.language == self.claim.language

    @cached_property
    def passage(self) -> int:
        """The place of the body's sentence that is nearest to the claim, or 0 if there is no body."""
        body = self._closeness(self.claim.weights)[1:]
        return 1 + int(body.argmax()) if len(body) else 0

    def to_read(self) -> list[int]:
        """Return the places of the sentences whose meaning helps to find the passage."""
        if self.same_language:
            return self.text.lead
        shares = evidence.shares(self.text, self.claim.weights)
        named = [place for place in least_of(-shares, _WITH_NAMES).tolist() if shares[place]]
        return list(dict.fromkeys([*self.text.opening(_READ_ON), *named]))

    def context(self) -> str:
        """Return the passage after the headline, which names its people, and the sentence that adds most."""
        places = list(dict.fromkeys([*self.text.lead[:1], self.passage]))
        told = {term for place in places for term in words.terms(self.text.sentences[place])}
        untold = self._closeness({term: 0 if term in told else w for term, w in self.claim.weights.items()})
        untold[places] = 0
        if untold.any():
            places.append(int(untold.argmax()))
        return " ".join(self.text.sentences[place] for place in places)

    def likeness(self) -> np.ndarray:
        """Return how fully each sentence restates the claim, from 0 to 1."""
        return evidence.shares(self.text, self.claim.weights) if self.same_language else self._cosines()

    def _closeness(self, weights: dict[str, float]) -> np.ndarray:
        """Return how near each sentence comes to the claim, by these of its terms and by meaning."""
        shares, cosines = evidence.shares(self.text, weights), self._cosines()
        return shares + 0.3 * cosines if self.same_language else cosines + 0.2 * shares

    def _cosines(self) -> np.ndarray:
        cosines = np.zeros(len(self.text.sentences))
        for place in self.to_read():
            cosines[place] = max(self.text.vectors[place] @ self.vector, 0)
        return cosines


def embed(models: PairModels, wanted: Iterable[tuple[ReadText, Iterable[int]]]) -> None:
    """Give each text the vectors of the sentences at these places, in one call of the encoder."""
    new = [(text, place) for text, places in wanted for place in places if place not in text.vectors]
    vectors = vectors_of(models, [(text.sentences[place], text.language) for text, place in new])
    for (text, place), vector in zip(new, vectors, strict=True):
        text.vectors[place] = vector


def read(models: PairModels, texts: Sequence[NewsText]) -> list[ReadText]:
    """Return the texts in sentences, with their leads embedded."""
    prepared = [ReadText(text) for text in texts]
    embed(models, [(text, text.lead) for text in prepared])
    return prepared


def candidates(text: ReadText, index: ClaimIndex) -> list[Pair]:
    """Return the pairs worth weighing for a text whose lead is embedded, with the evidence that is cheap."""
    listed = index.by_address(text.url)
    found = [*listed, *index.by_words(text, _BY_WORDS)]
    for vector in [text.vector, *(text.vectors[place] for place in text.lead)]:
        found += index.by_meaning(pack(vector), _BY_MEANING)
    distinct = {claim.id: (claim, vector) for claim, vector in found}.values()
    pairs = [
        Pair(text, ReadClaim(claim), unpack([vector])[0], listed=(claim, vector) in listed)
        for claim, vector in distinct
    ]
    for pair in pairs:
        pair.evidence = evidence.of_names(text, pair.claim) | evidence.of_lead(text, pair.vector)
        pair.evidence |= evidence.of_words(text, pair.claim) if pair.same_language else {}
    return pairs


def examine(models: PairModels, pairs: Sequence[Pair]) -> None:
    """Add the evidence that is dear: each pair's passage, embedded and read together with its claim."""
    embed(models, [(pair.text, pair.to_read()) for pair in pairs])
    embed(models, [(pair.text, [pair.passage]) for pair in pairs])
    relevances = models.relevance([(pair.claim.query, pair.context()) for pair in pairs])
    for pair, relevance in zip(pairs, relevances, strict=True):
        best = max(float(pair.text.vectors[pair.passage] @ pair.vector), pair.evidence["lead_best"])
        pair.evidence |= {"relevance": float(relevance), "best": best, "restated": max(best - _RESTATING, 0)}


def infer(models: PairModels, pairs: Sequence[Pair]) -> None:
    """Add the dearest evidence: whether each text and its claim entail or contradict each other.

    The passage is read as the claim's premise, and the claim as the headline's. A checker's wording often has
    details that the passage lacks, and a debunk often restates the claim below a headline that rejects it.
    """
    forward = models.inference([(pair.context(), pair.claim.text) for pair in pairs])
    backward = models.inference([(pair.claim.text, pair.text.headline) for pair in pairs])
    for pair, one, other in zip(pairs, forward, backward, strict=True):
        pair.entailed, pair.contradicted = ((one + other) / 2).tolist()
