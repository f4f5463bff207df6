"""Pair texts with the claims that they may be about, and gather the evidence in two rounds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from detector.claims import evidence
from detector.claims.index import ClaimIndex
from detector.claims.reading import ReadClaim, ReadText
from detector.claims.values import NewsText
from detector.claims.vectors import pack, unpack

_BY_WORDS, _BY_MEANING = 20, 5
# Words cannot point to a passage in another language, so this many sentences are embedded to find it.
_READ_ON = 10


class PairModels(Protocol):
    def embed(self, sentences: Sequence[str]) -> np.ndarray: ...

    def relevance(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray: ...


@dataclass(eq=False)
class Pair:
    """A text, a claim with its vector, and the evidence so far."""

    text: ReadText
    claim: ReadClaim
    vector: np.ndarray
    listed: bool = False
    evidence: dict[str, float] = field(default_factory=dict)

    @property
    def same_language(self) -> bool:
        return self.text.language == self.claim.language

    def closeness(self) -> np.ndarray:
        """Return how near each sentence comes to the claim, from 0 to 1, by words and by meaning."""
        cosines = np.zeros(len(self.text.sentences))
        for place in self.text.lead if self.same_language else self.text.opening(_READ_ON):
            cosines[place] = max(self.text.vectors[place] @ self.vector, 0)
        shares = evidence.shares(self.text, self.claim.weights)
        return (shares + 0.3 * cosines) / 1.3 if self.same_language else np.minimum(cosines + 0.2 * shares, 1)

    @cached_property
    def passage(self) -> int:
        """The place of the body's sentence that is nearest to the claim, or 0 if there is no body."""
        body = self.closeness()[1:]
        return 1 + int(body.argmax()) if len(body) else 0


def embed(models: PairModels, wanted: Iterable[tuple[ReadText, Iterable[int]]]) -> None:
    """Give each text the vectors of the sentences at these places, in one call of the encoder."""
    new = [(text, place) for text, places in wanted for place in places if place not in text.vectors]
    sentences = list(dict.fromkeys(text.sentences[place] for text, place in new))
    vectors = dict(zip(sentences, models.embed(sentences), strict=True))
    for text, place in new:
        text.vectors[place] = vectors[text.sentences[place]]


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
        Pair(text, ReadClaim(claim), unpack([vector])[0], listed=place < len(listed))
        for place, (claim, vector) in enumerate(distinct)
    ]
    for pair in pairs:
        pair.evidence = evidence.of_words(text, pair.claim) | evidence.of_lead(text, pair.vector)
    return pairs


def read_on(models: PairModels, pairs: Sequence[Pair]) -> None:
    """Embed the sentences that `Pair.closeness` needs."""
    embed(models, [(pair.text, pair.text.opening(_READ_ON)) for pair in pairs if not pair.same_language])


def examine(models: PairModels, pairs: Sequence[Pair]) -> None:
    """Add the evidence that is dear: each pair's passage, embedded and read together with its claim."""
    read_on(models, pairs)
    embed(models, [(pair.text, [pair.passage]) for pair in pairs])
    relevances = models.relevance([(pair.claim.text, _context(pair)) for pair in pairs])
    for pair, relevance in zip(pairs, relevances, strict=True):
        cosine = float(pair.text.vectors[pair.passage] @ pair.vector)
        pair.evidence |= {"relevance": float(relevance), "best": max(cosine, pair.evidence["lead_best"])}


def _context(pair: Pair) -> str:
    """The headline names whom a passage may only call "she"."""
    return " ".join(pair.text.sentences[place] for place in sorted({*pair.text.lead[:1], pair.passage}))
