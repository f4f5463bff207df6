"""Match texts with claims."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from detector.claims import pairs
from detector.claims.heads import Heads
from detector.claims.index import ClaimIndex
from detector.claims.meaning import PairModels, vectors_of
from detector.claims.pairs import Pair
from detector.claims.reading import ReadClaim, ReadText
from detector.claims.stance import stance_of
from detector.claims.values import Claim, ClaimMatch, MatchedText, NewsText, Stance
from detector.claims.vectors import pack

THRESHOLD = 0.5
# Other news of a claim's subject scores high too. So a repeat needs more: its score, raised by entailment and
# lowered by contradiction, must pass a bar. That is higher in the claim's language, where words are shared.
_FOR_ENTAILMENT, _FOR_CONTRADICTION = 0.4, -0.6
_SURE, _SURE_ABROAD = 0.8, 0.7
_TEXTS_AT_ONCE = 64
_MOST_EXAMINED = 10


class Matcher:
    """Finds the claims that texts are about. A pair's score does not depend on what else the index holds."""

    def __init__(self, models: PairModels, heads: Heads | None = None, threshold: float = THRESHOLD) -> None:
        self.models, self.heads, self.threshold = models, heads or Heads.load(), threshold

    @classmethod
    def load(cls, device: str = "auto", encoders: Path | None = None) -> Self:
        """Load the networks from the folder `encoders`, the download cache or the model hub."""
        from detector.claims.models import MatchingModels  # Importing torch takes seconds.

        return cls(MatchingModels(device, encoders))

    def encode_claims(self, claims: Sequence[Claim]) -> list[bytes]:
        """Return the vector to store for each claim. It depends on the claim's text and language."""
        sentences = [(read.text, read.language) for read in map(ReadClaim, claims)]
        return [pack(vector) for vector in vectors_of(self.models, sentences)]

    def encode_texts(self, texts: Sequence[NewsText]) -> list[bytes]:
        """Return the vector to store for each text, which `match` also gives."""
        return [matched.vector for matched in self.match(texts, ClaimIndex())]

    def match(self, texts: Sequence[NewsText], index: ClaimIndex, at_least: int = 0) -> list[MatchedText]:
        """Return each text's vector and its matches: those above the threshold, and the best `at_least`."""
        batches = (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE))
        return [matched for batch in batches for matched in self._match(batch, index, at_least)]

    def _match(self, texts: Sequence[NewsText], index: ClaimIndex, at_least: int) -> list[MatchedText]:
        read = pairs.read(self.models, texts)
        shortlist = [pair for text in read for pair in self._shortlist(text, index, at_least)]
        pairs.examine(self.models, shortlist)
        kept: dict[ReadText, list[Pair]] = {text: [] for text in read}
        for pair in sorted(shortlist, key=self._log_odds, reverse=True):
            if self._score(pair) > self.threshold or len(kept[pair.text]) < at_least:
                kept[pair.text].append(pair)
        pairs.infer(self.models, [pair for own in kept.values() for pair in own if self._may_repeat(pair)])
        return [MatchedText(tuple(map(self._describe, own)), pack(text.vector)) for text, own in kept.items()]

    def _describe(self, pair: Pair) -> ClaimMatch:
        start, end = pair.text.spans[pair.passage]
        stance = stance_of(pair, self.heads)
        if stance == Stance.REPEATS and not self._is_sure(pair):
            stance = Stance.UNCLEAR
        return ClaimMatch(pair.claim.claim.id, self._score(pair), stance, start, end, pair.listed)

    def _may_repeat(self, pair: Pair) -> bool:
        """Return whether a pair is worth inference, which costs as much as matching three articles."""
        accepted = self._score(pair) > THRESHOLD and not pair.listed
        return accepted and stance_of(pair, self.heads) == Stance.REPEATS

    def _is_sure(self, pair: Pair) -> bool:
        inferred = _FOR_ENTAILMENT * pair.entailed + _FOR_CONTRADICTION * pair.contradicted
        return self._score(pair) + inferred > (_SURE if pair.same_language else _SURE_ABROAD)

    def _shortlist(self, text: ReadText, index: ClaimIndex, at_least: int) -> list[Pair]:
        odds = {
            pair: (self.heads.screen_words if pair.same_language else self.heads.screen_meaning)(
                pair.evidence
            )
            for pair in pairs.candidates(text, index)
        }
        return [
            pair
            for rank, pair in enumerate(sorted(odds, key=odds.__getitem__, reverse=True))
            if pair.listed or rank < at_least or (odds[pair] > 0 and rank < _MOST_EXAMINED)
        ]

    def _log_odds(self, pair: Pair) -> float:
        head = self.heads.words if pair.same_language else self.heads.meaning
        return math.inf if pair.listed else head(pair.evidence)

    def _score(self, pair: Pair) -> float:
        return (1 + math.tanh(self._log_odds(pair) / 2)) / 2
