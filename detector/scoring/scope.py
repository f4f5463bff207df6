"""Which texts a model can judge, as learnt from those that it was trained on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import py3langid

from detector.scoring.verdict import Status

_SAMPLED_TEXTS = 1_000
_SAMPLED_CHARACTERS = 1_000
_LEAST_SHARE = 0.05
# A few words fit several languages. Another must be this much likelier, in log odds, to count.
_DOUBT = 10.0
_ENOUGH_TO_TELL = 200


@dataclass(frozen=True)
class Scope:
    """ISO 639 codes, and the fewest words that a text may have after cleaning."""

    languages: tuple[str, ...]
    min_words: int

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Take each language of a twentieth of the texts, and half the length of the shortest hundredth."""
        sample = texts[:: len(texts) // _SAMPLED_TEXTS + 1]
        found = Counter(py3langid.classify(text[:_SAMPLED_CHARACTERS])[0] for text in sample)
        least = min(_LEAST_SHARE * len(sample), max(found.values()))
        shortest = np.quantile([len(text.split()) for text in texts], 0.01)
        languages = sorted(language for language, count in found.items() if count >= least)
        return cls(tuple(languages), max(int(shortest) // 2, 1))

    def __or__(self, other: "Scope") -> "Scope":
        return Scope(tuple(sorted({*self.languages, *other.languages})), min(self.min_words, other.min_words))

    def status(self, text: str) -> Status:
        """Say whether a cleaned text can be scored."""
        short = len(text.split(maxsplit=self.min_words)) < self.min_words
        # A long text of few words is in a script without spaces, and its language is the better reason.
        if short and len(text) < _ENOUGH_TO_TELL:
            return Status.TOO_SHORT
        likelihoods = dict(py3langid.rank(text[:_SAMPLED_CHARACTERS]))
        own = max(likelihoods.get(language, -np.inf) for language in self.languages)
        if own < max(likelihoods.values()) - _DOUBT:
            return Status.UNSUPPORTED_LANGUAGE
        return Status.TOO_SHORT if short else Status.SCORED
