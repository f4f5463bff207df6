"""When a source is polled next, and when a link is tried or read again."""

from datetime import datetime, timedelta

from harvester.article import Article
from harvester.results import Problem
from newswinnow.moments import in_utc, now
from newswinnow.settings import Settings

RETRIES = tuple(timedelta(seconds=seconds) for seconds in (3, 60, 600, 3600, 6 * 3600))
LONGEST_BACK_OFF = timedelta(hours=6)
RECENT = timedelta(days=2)


def adapted(pace: timedelta | None, found: int, settings: Settings) -> timedelta:
    """Halve the interval after a poll with news, and stretch it after one without."""
    pace = settings.min_interval * 2 if pace is None else pace * (0.5 if found else 1.25)
    return min(max(pace, settings.min_interval), settings.max_interval)


def backed_off(interval: timedelta, failures: int, problem: Problem) -> timedelta:
    """Twice as long after each failure in a row, but never for good."""
    doubled = min(interval * 2 ** min(failures - 1, 12), max(interval, LONGEST_BACK_OFF))
    return max(doubled, asked_pause(problem))


def retry_at(attempts: int, problem: Problem) -> datetime | None:
    """None once the problem is final."""
    if not problem.transient or attempts > len(RETRIES):
        return None
    return now() + max(RETRIES[attempts - 1], asked_pause(problem))


def reread_at(article: Article, reads: int, backfill: bool, settings: Settings) -> datetime | None:
    """Edits come soon after publication, so only recent articles are read again."""
    recent = now() - in_utc(article.published) < RECENT if article.published else not backfill
    return (
        now() + settings.reread_after[reads - 1] if recent and reads <= len(settings.reread_after) else None
    )


def asked_pause(problem: Problem) -> timedelta:
    return timedelta(seconds=problem.retry_after or 0)
