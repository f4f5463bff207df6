"""What goes into matching, and what comes out."""

from dataclasses import dataclass
from enum import StrEnum

ClaimId = int | str


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement as it was made, not the verdict on it.

    `title` is the fact-check's headline, and `appearances` are the addresses that make the claim.
    `language` is a hint; it settles the doubt that a few words leave.
    """

    id: ClaimId
    text: str
    title: str = ""
    claimant: str = ""
    appearances: tuple[str, ...] = ()
    language: str | None = None


@dataclass(frozen=True, slots=True)
class NewsText:
    """An article, a post or one sentence. `url` is compared with the claims' appearances."""

    body: str
    title: str = ""
    url: str | None = None
    language: str | None = None


class Stance(StrEnum):
    """What a text does with a claim. A report that others have made the claim is `unclear`."""

    REPEATS = "repeats"
    DISPUTES = "disputes"
    UNCLEAR = "unclear"


@dataclass(frozen=True, slots=True)
class ClaimMatch:
    """`body[start:end]` is the passage nearest to the claim. `listed` marks an appearance."""

    claim: ClaimId
    score: float
    stance: Stance
    start: int
    end: int
    listed: bool = False


@dataclass(frozen=True, slots=True)
class MatchedText:
    """A text's matches, best first, and the one vector to keep for it."""

    matches: tuple[ClaimMatch, ...]
    vector: bytes
