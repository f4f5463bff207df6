"""Which texts a model can judge, as learnt from those that it was trained on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from detector.scoring.verdict import Status
from detector.text.languages import count_words, language_of

_SAMPLED_TEXTS = 1_000
_LEAST_SHARE = 0.05
_WORDS_TO_TELL_A_LANGUAGE = 30


@dataclass(frozen=True)
class Scope:
    """ISO 639 codes, and the fewest words that a text may have after cleaning."""

    languages: tuple[str, ...]
    min_words: int

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Take each language of a twentieth of the texts, and half the length of the shortest hundredth."""
        sample = texts[:: len(texts) // _SAMPLED_TEXTS + 1]
        found = Counter(map(language_of, sample))
        least = min(_LEAST_SHARE * len(sample), max(found.values()))
        shortest = np.quantile([count_words(text) for text in texts], 0.01)
        languages = sorted(language for language, count in found.items() if count >= least)
        return cls(tuple(languages), max(int(shortest) // 2, 1))

    def __or__(self, other: "Scope") -> "Scope":
        return Scope(tuple(sorted({*self.languages, *other.languages})), min(self.min_words, other.min_words))

    def status(self, words: int, in_language: bool) -> Status:
        """Return whether a text of so many words can be scored, given whether its language is read."""
        # The language of a few words cannot be told, so their number is the better reason.
        if not in_language and words >= min(self.min_words, _WORDS_TO_TELL_A_LANGUAGE):
            return Status.UNSUPPORTED_LANGUAGE
        return Status.TOO_SHORT if words < self.min_words else Status.SCORED
