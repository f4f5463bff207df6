"""A match as the desk sees it, and the rule that says what it counts as."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from detector.claims import Stance
from newswinnow.factchecks.factcheck import StoredFactCheck

LOOK_BACK = timedelta(days=90)
_VERBS: dict[Stance | None, str] = {Stance.DISPUTES: "Disputes", Stance.UNCLEAR: "Mentions"}


class MatchDecision(StrEnum):
    """What an analyst says of a match. The first two confirm it."""

    REPEATS = "repeats"
    DISPUTES = "disputes"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    """A text and a fact-check about one claim. `passage` is `body[start:end]`, and empty for the headline.

    It is `listed` if the checker names the text's address, and `debunked` if the text repeats a claim that
    is rated false or mixed, or that the desk watches.
    """

    factcheck: StoredFactCheck
    score: float
    stance: Stance | None
    debunked: bool
    listed: bool
    passage: str
    start: int
    end: int

    @property
    def words(self) -> str:
        """The match in a few words, such as `Resembles a claim that Snopes rated False`."""
        return f"{self.verb} a claim that {_rated_by(self.factcheck)}"

    @property
    def verb(self) -> str:
        return _VERBS.get(self.stance, "Resembles")


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredMatch(Match):
    """A match of one version of a stored article. It has no stance once it is rejected."""

    article_id: int
    version: int
    decision: MatchDecision | None
    decided_by: str | None
    decided_at: datetime | None

    @property
    def verb(self) -> str:
        """Only a person says that an article repeats a claim."""
        return "Repeats" if self.decision is MatchDecision.REPEATS else _VERBS.get(self.stance, "Resembles")

    @property
    def basis(self) -> dict[str, object]:
        """What an analyst has before them when they decide."""
        return {"decision": self.decision, "claim": self.factcheck.claim, "passage": self.passage}


def standing_stance(
    found: Stance, factcheck: StoredFactCheck, by_checker: bool, decision: MatchDecision | None = None
) -> Stance | None:
    """Return the stance that a match counts as having, or None if it no longer counts."""
    if factcheck.withdrawn or decision is MatchDecision.REJECTED:
        return None
    if decision:
        return Stance(decision)
    # A checker quotes a claim in order to check it.
    return Stance.UNCLEAR if by_checker and found is Stance.REPEATS else found


def is_debunked(stance: Stance | None, factcheck: StoredFactCheck) -> bool:
    return stance is Stance.REPEATS and factcheck.worth_queueing


def _rated_by(factcheck: StoredFactCheck) -> str:
    """Return the words that follow "a claim that", such as `Snopes rated False`."""
    if factcheck.watched:
        return "the desk watches"
    checker = factcheck.checker or "a fact-checker"
    return f"{checker} rated {factcheck.rating}" if factcheck.rating else f"{checker} checked"
