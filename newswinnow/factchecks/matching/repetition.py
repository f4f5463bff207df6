"""Who repeated a claim, when, in which languages, and who did so after it had been checked."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from detector.claims import Stance
from newswinnow.factchecks.factcheck import StoredFactCheck
from newswinnow.factchecks.matching.store import related
from newswinnow.factchecks.matching.store.related import Mention
from newswinnow.factchecks.store import factchecks
from newswinnow.storage.database import Database


@dataclass(frozen=True, slots=True)
class RepeatingOutlet:
    """An outlet with the first of its `articles` that repeat a claim, and the first after the fact-check."""

    first: Mention
    first_after: Mention | None
    articles: int
    articles_after: int
    languages: list[str]


@dataclass(frozen=True, slots=True)
class Repetition:
    """`outlets` are in the order in which they took the claim up. `languages` counts articles."""

    articles: int
    outlets: list[RepeatingOutlet]
    languages: dict[str, int]
    checked_on: date | None
    disputing: int
    unclear: int


def repetition_of(database: Database, factcheck_id: int) -> Repetition:
    with database.read() as connection:
        checked_on = _checked_on(factchecks.require(connection, factcheck_id))
        repeating = related.with_stance(connection, [factcheck_id], Stance.REPEATS)
        stances = related.count_stances(connection, factcheck_id)
    by_outlet: dict[int, list[Mention]] = {}
    for article in repeating:
        by_outlet.setdefault(article.source_id, []).append(article)
    return Repetition(
        len(repeating),
        [_outlet(own, checked_on) for own in by_outlet.values()],
        _languages(repeating),
        checked_on,
        stances.get(Stance.DISPUTES, 0),
        stances.get(Stance.UNCLEAR, 0),
    )


def _checked_on(factcheck: StoredFactCheck) -> date | None:
    return date.fromisoformat(factcheck.date) if factcheck.date else None


def _outlet(articles: list[Mention], checked_on: date | None) -> RepeatingOutlet:
    after = [each for each in articles if checked_on and _is_after(each, checked_on)]
    return RepeatingOutlet(
        articles[0], next(iter(after), None), len(articles), len(after), list(_languages(articles))
    )


def _is_after(article: Mention, day: date) -> bool:
    """Return whether the article's own date is a later day. First sight proves nothing, nor does that day."""
    return bool(article.published) and article.dated.date() > day


def _languages(articles: list[Mention]) -> dict[str, int]:
    return dict(Counter(each.language for each in articles if each.language).most_common())
