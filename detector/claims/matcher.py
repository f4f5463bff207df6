"""Match texts with claims."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from scipy.special import expit

from detector.claims import pairs
from detector.claims.heads import Heads
from detector.claims.index import ClaimIndex
from detector.claims.pairs import Pair, PairModels
from detector.claims.reading import ReadText, statement
from detector.claims.stance import stance_of
from detector.claims.values import Claim, ClaimMatch, MatchedText, NewsText
from detector.claims.vectors import pack

_TEXTS_AT_ONCE = 64
_MOST_EXAMINED = 10


class Matcher:
    """Finds the claims that texts are about. A pair's score does not depend on what else the index holds."""

    threshold = 0.5

    def __init__(self, models: PairModels, heads: Heads | None = None) -> None:
        self.models, self.heads = models, heads or Heads.load()

    @classmethod
    def load(cls, device: str = "auto", encoders: Path | None = None) -> Self:
        """Load the networks from the folder `encoders`, the download cache or the model hub."""
        from detector.claims.models import MatchingModels  # Importing torch takes seconds.

        return cls(MatchingModels(device, encoders))

    def encode_claims(self, claims: Sequence[Claim]) -> list[bytes]:
        """Return the vector to store for each claim. It depends on the claim's `text` alone."""
        return [pack(vector) for vector in self.models.embed([statement(claim) for claim in claims])]

    def encode_texts(self, texts: Sequence[NewsText]) -> list[bytes]:
        """Return the vector to store for each text, which `match` also gives."""
        return [matched.vector for matched in self.match(texts, ClaimIndex())]

    def match(self, texts: Sequence[NewsText], index: ClaimIndex) -> list[MatchedText]:
        """Return the matches and the vector of each text."""
        batches = (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE))
        return [matched for batch in batches for matched in self._match(batch, index)]

    def _match(self, texts: Sequence[NewsText], index: ClaimIndex) -> list[MatchedText]:
        read = pairs.read(self.models, texts)
        shortlists = [self._shortlist(text, index) for text in read]
        pairs.examine(self.models, [pair for shortlist in shortlists for pair in shortlist])
        return [
            MatchedText(self._matches(shortlist), pack(text.vector))
            for text, shortlist in zip(read, shortlists, strict=True)
        ]

    def _shortlist(self, text: ReadText, index: ClaimIndex) -> list[Pair]:
        screens = {True: self.heads.screen_words, False: self.heads.screen_meaning}
        odds = {pair: screens[pair.same_language](pair.evidence) for pair in pairs.candidates(text, index)}
        best = sorted(odds, key=odds.__getitem__, reverse=True)
        return [pair for n, pair in enumerate(best) if pair.listed or (odds[pair] > 0 and n < _MOST_EXAMINED)]

    def _matches(self, shortlist: list[Pair]) -> tuple[ClaimMatch, ...]:
        heads = {True: self.heads.words, False: self.heads.meaning}
        scores = {p: 1.0 if p.listed else float(expit(heads[p.same_language](p.evidence))) for p in shortlist}
        return tuple(
            ClaimMatch(
                pair.claim.claim.id,
                scores[pair],
                stance_of(pair, self.heads),
                *pair.text.spans[pair.passage],
                listed=pair.listed,
            )
            for pair in sorted(scores, key=scores.__getitem__, reverse=True)
            if scores[pair] > self.threshold
        )
