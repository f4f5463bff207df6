"""Whether an installation has outgrown its machine, and what to do about it."""

import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from newswinnow.installation import Installation
from newswinnow.jobs.store.backlog import Backlog
from newswinnow.moments import last_days, now, roughly
from newswinnow.pipeline.events import JobKind
from newswinnow.reports.status import STALLED
from newswinnow.reports.store import counts, machine

MAX_SQLITE_ARTICLES = 3_000_000  # from about here, a search for a common word takes over a second
LEAST_DISK_DAYS = 30
MOST_LAG = timedelta(hours=1)
_INTAKE_DAYS = 7
_FEWEST_TO_JUDGE = 1000  # articles; with fewer, the file's size says little of an article's


@dataclass(frozen=True, slots=True)
class Archive:
    """A database of SQLite. `intake` is its articles a day, and `free_bytes` the room that it has left."""

    articles: int
    intake: int
    used_bytes: int
    free_bytes: int
    retention: timedelta | None


def outgrown(installation: Installation, backlogs: list[Backlog]) -> list[str]:
    """Return a sentence or two for each limit that is reached, with its remedy."""
    database = installation.database
    # Work that has stopped is a fault, and no sign of too small a machine.
    running = [each.kind for each in backlogs if each.last_success and now() - each.last_success < STALLED]
    with database.read() as connection:
        due = {kind: machine.oldest_fresh_job(connection, kind) for kind in running}
    advice = list(advice_on_lags({kind: now() - since for kind, since in due.items() if since}))
    return advice + list(advice_on_archive(_archive(installation))) if database.is_sqlite else advice


def advice_on_lags(lags: Mapping[str, timedelta]) -> Iterator[str]:
    """Yield advice for the kinds of job that are being done, but more slowly than they arrive."""
    late = {kind: lag for kind, lag in lags.items() if lag > MOST_LAG}
    if lag := late.pop(JobKind.SCORE, None):
        yield (
            f"New articles wait {roughly(lag)} for their score. Give the detect worker more cores or a GPU, "
            "or run more of them in a cluster (docs/cluster.md)."
        )
    if late:
        yield (
            f"Work on new articles is {roughly(max(late.values()))} behind ({', '.join(late)}). Watch fewer "
            "sources, or run more workers in a cluster (docs/cluster.md)."
        )


def advice_on_archive(archive: Archive) -> Iterator[str]:
    if archive.articles > MAX_SQLITE_ARTICLES:
        yield (
            f"At {archive.articles:,} articles, searches on one machine are slow. Keep fewer with "
            "NEWSWINNOW_RETENTION, or move to PostgreSQL and a search server (docs/cluster.md)."
        )
    if archive.articles < _FEWEST_TO_JUDGE or not archive.intake:
        return
    room = archive.free_bytes * archive.articles // archive.used_bytes  # in articles
    levels_off = archive.retention and archive.retention.days * archive.intake <= archive.articles + room
    if room < LEAST_DISK_DAYS * archive.intake and not levels_off:
        yield (
            f"At {archive.intake:,} articles a day, the disk is full in {room // archive.intake} days. Give "
            f"it more room, or set NEWSWINNOW_RETENTION below {(archive.articles + room) // archive.intake}d."
        )


def _archive(installation: Installation) -> Archive:
    with installation.database.read() as connection:
        stored = counts.total(connection)
        week = counts.by_day(connection, last_days(_INTAKE_DAYS))
        used, reusable = machine.sqlite_bytes(connection)
    # The median passes over the day of an import or a first crawl.
    intake = sorted(week.get(day, (0, 0))[0] for day in last_days(_INTAKE_DAYS))[_INTAKE_DAYS // 2]
    free = shutil.disk_usage(Path(installation.database.url.database or "").parent).free
    return Archive(stored, intake, used, free + reusable, installation.settings.retention)
