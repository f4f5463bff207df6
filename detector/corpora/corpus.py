"""A corpus in memory, and what makes two texts the same."""

import hashlib
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

_NOT_LETTERS = re.compile(r"[\W_]+")
# About what an encoder reads of a text, so copies that differ only in their footers count as one.
_COMPARED_LETTERS = 2000


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled text. `publisher` is empty where the corpus does not say."""

    text: str
    label: str
    publisher: str = ""


@dataclass(frozen=True)
class Corpus:
    """Distinct labelled texts, with `notes` for the user on how they were read and what was left out."""

    name: str
    examples: list[Example]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.examples)

    @property
    def texts(self) -> list[str]:
        return [example.text for example in self.examples]

    @property
    def labels(self) -> list[str]:
        return [example.label for example in self.examples]

    @property
    def publishers(self) -> list[str]:
        return [example.publisher for example in self.examples]

    @property
    def counts(self) -> dict[str, int]:
        """The size of each class, in alphabetical order."""
        return dict(sorted(Counter(self.labels).items()))


def fingerprint(text: str, seed: int = 0) -> int:
    """Return a hash that copies of a text share, whatever their letter case, punctuation and spacing."""
    opening = unicodedata.normalize("NFKC", text[: 2 * _COMPARED_LETTERS]).casefold()
    letters = _NOT_LETTERS.sub("", opening)[:_COMPARED_LETTERS]
    return int.from_bytes(hashlib.blake2b(f"{seed} {letters}".encode(), digest_size=8).digest())
