"""When a source is polled next, and when a link is tried or read again."""

from datetime import datetime, timedelta
from typing import NamedTuple

from harvester.article import Article
from harvester.results import Outcome, Problem
from newswinnow.jobs.job import Priority
from newswinnow.moments import in_utc, now
from newswinnow.settings import Settings

RETRIES = tuple(timedelta(seconds=seconds) for seconds in (3, 60, 600, 3600, 6 * 3600))
RECENT = timedelta(days=2)

# The waits of a page that a poll must list again: after a refusal, and after the retries of an outage.
_AFTER_REFUSAL = tuple(timedelta(minutes=minutes) for minutes in (0.5, 5, 30, 180, 24 * 60, 7 * 24 * 60))
_AFTER_OUTAGE = tuple(timedelta(hours=hours) for hours in (1, 2, 4, 8, 24, 7 * 24))
_TRIES_UNLISTED = 3
_FINAL = (Outcome.NOT_HTML, Outcome.TOO_LARGE, Outcome.TOO_DEEP, Outcome.OFF_SITE, Outcome.EXCLUDED)


class NextTry(NamedTuple):
    due_at: datetime | None = None  # in any case
    retry_at: datetime | None = None  # if a poll from then on lists the page


def adapted(pace: timedelta | None, found: int, settings: Settings) -> timedelta:
    """Return the interval, halved after a poll with news and stretched after one without."""
    pace = settings.min_interval * 2 if pace is None else pace * (0.5 if found else 1.25)
    return min(max(pace, settings.min_interval), settings.max_interval)


def backed_off(interval: timedelta, failures: int, problem: Problem, settings: Settings) -> timedelta:
    """Return a wait that doubles with each failure in a row, up to that of a source without news."""
    doubled = min(interval * 2 ** min(failures - 1, 12), max(interval, settings.max_interval))
    return max(doubled, asked_pause(problem))


def next_try(attempts: int, problem: Problem, *, is_polled: bool) -> NextTry:
    """Return when a page that failed is tried again. Unless it `is_polled`, no poll will list it again."""
    if problem.outcome in _FINAL:
        return NextTry()
    if problem.transient and attempts <= len(RETRIES):
        return NextTry(due_at=now() + max(RETRIES[attempts - 1], asked_pause(problem)))
    waits, step = (
        (_AFTER_OUTAGE, attempts - len(RETRIES)) if problem.transient else (_AFTER_REFUSAL, attempts)
    )
    moment = now() + waits[min(step, len(waits)) - 1]
    return NextTry(retry_at=moment) if is_polled or attempts >= _TRIES_UNLISTED else NextTry(due_at=moment)


def is_old(date: datetime | None) -> bool:
    return date is not None and now() - date > RECENT


def priority_of(article: Article, backfill: bool) -> Priority:
    """Return the priority of an article's jobs. What was published days ago waits for everyone's news."""
    is_late = backfill or bool(article.published and is_old(in_utc(article.published)))
    return Priority.BACKGROUND if is_late else Priority.NEW


def reread_at(article: Article, reads: int, backfill: bool, settings: Settings) -> datetime | None:
    """Return when to read an article again. Edits come soon after publication, so only a recent one is."""
    recent = not is_old(in_utc(article.published)) if article.published else not backfill
    return (
        now() + settings.reread_after[reads - 1] if recent and reads <= len(settings.reread_after) else None
    )


def asked_pause(problem: Problem) -> timedelta:
    return timedelta(seconds=problem.retry_after or 0)
