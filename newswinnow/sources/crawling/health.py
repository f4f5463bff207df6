"""A source's health, and its cause."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from harvester.results import Outcome, Problem
from newswinnow.moments import now
from newswinnow.settings import explain
from newswinnow.sources.state import Health
from newswinnow.sources.store.links import DUPLICATE, OLDER, PENDING, FetchedLink

SHORTEST_SILENCE = timedelta(days=2)
_SILENT_GAPS = 5  # times the usual gap between its articles
_STREAK = 5
_FRUITFUL = (Outcome.ARTICLE, Outcome.PARTIAL, DUPLICATE)
_REFUSALS = (Outcome.BLOCKED, Outcome.ROBOTS)


class Diagnosis(NamedTuple):
    health: Health
    cause: str | None = None


_EMPTY = Diagnosis(Health.QUIET, "It answers, but lists no article.")
_UNFETCHED = {
    PENDING: Diagnosis(Health.NEW),
    OLDER: Diagnosis(Health.QUIET, "It lists only older articles, which are past its backfill."),
    Outcome.EXCLUDED: Diagnosis(Health.QUIET, "Its patterns leave out every article that it lists."),
    Outcome.OFF_SITE: Diagnosis(Health.FAILING, "All that it lists is on other sites."),
    Outcome.NO_ARTICLES: Diagnosis(Health.FAILING, "Its entries have neither a web address nor a text."),
}


def of_failed_poll(problem: Problem) -> Diagnosis:
    return Diagnosis(Health.BLOCKED if problem.outcome in _REFUSALS else Health.FAILING, explain(problem))


def of_pages(latest: Sequence[FetchedLink]) -> Diagnosis:
    """Return the health that the pages fetched last show. They are given newest first."""
    misses = [link for link in latest if link.outcome not in _FRUITFUL]
    if not misses:
        return Diagnosis(Health.WORKING)
    commonest, count = Counter(link.outcome for link in misses).most_common(1)[0]
    example = next(link.detail for link in misses if link.outcome == commonest)
    cause = f"{count} of its last {len(latest)} pages gave no article: {example}"
    if any(link.outcome in _FRUITFUL for link in latest[:_STREAK]):
        return Diagnosis(Health.WORKING, cause)
    return Diagnosis(Health.BLOCKED if commonest in _REFUSALS else Health.FAILING, cause)


def of_no_pages(outcomes: Mapping[str, int]) -> Diagnosis:
    """Return the health of a source that answers, and has had nothing to fetch, by its links' outcomes."""
    return next((_UNFETCHED[outcome] for outcome in _UNFETCHED if outcome in outcomes), _EMPTY)


def of_silence(since: datetime, dates: Sequence[datetime]) -> Diagnosis | None:
    """Return whether a source has gone quiet, judged by the `dates` of its last articles."""
    usual_gap = (max(dates) - min(dates)) / (len(dates) - 1) if len(dates) > 1 else timedelta()
    silence = now() - since
    if silence < max(SHORTEST_SILENCE, min(usual_gap * _SILENT_GAPS, timedelta(days=60))):
        return None
    return Diagnosis(Health.QUIET, f"It answers, but has listed no new article for {silence.days} days.")
