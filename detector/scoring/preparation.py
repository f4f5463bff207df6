"""What is worked out from a text before any encoder reads it. Other processes can do it, without torch."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from scipy.sparse import csr_matrix

from detector.scoring.omissions import terms_with_omissions
from detector.text.languages import count_words, likely_languages
from detector.text.passages import CleanedPassage, split_passages


@dataclass(frozen=True)
class PreparedText:
    """A text's cleaned passages. The rest is worked out when first asked for, which a reprint never does."""

    passages: list[CleanedPassage]

    @cached_property
    def parts(self) -> list[str]:
        return [passage.text for passage in self.passages]

    @cached_property
    def key(self) -> bytes:
        """The same for all texts that are the same after cleaning."""
        return hashlib.sha256("\n".join(self.parts).encode()).digest()

    @cached_property
    def words(self) -> int:
        return sum(map(count_words, self.parts))

    @cached_property
    def languages(self) -> dict[str, float]:
        return likely_languages(" ".join(self.parts))

    @cached_property
    def terms(self) -> csr_matrix:
        return terms_with_omissions(self.parts or [""])


def prepare(text: str) -> PreparedText:
    """Return a text cleaned and cut into passages."""
    return PreparedText(split_passages(text))


def prepare_fully(text: str) -> PreparedText:
    """Return a prepared text with everything worked out, so that the process that gets it need not."""
    prepared = prepare(text)
    _ = prepared.key, prepared.words, prepared.languages, prepared.terms
    return prepared
