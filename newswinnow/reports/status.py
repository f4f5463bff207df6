"""The state of an installation, by its progress and not only by signs of life."""

from dataclasses import dataclass
from datetime import timedelta

from newswinnow.jobs.roles import ROLES
from newswinnow.jobs.store import backlog, workers
from newswinnow.jobs.store.backlog import Backlog
from newswinnow.jobs.store.workers import Presence
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.reports.store import counts
from newswinnow.sources.store.sources import count_by_state
from newswinnow.storage.database import Database

STALLED = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Progress:
    """`problems` is empty when every role has a process and every kind of job that waits is being done."""

    backlogs: list[Backlog]
    processes: list[Presence]
    problems: list[str]


@dataclass(frozen=True, slots=True)
class Holdings:
    sources: dict[str, int]  # by health, or `paused`
    articles: dict[str, int]  # by status
    flagged: int

    @property
    def is_empty(self) -> bool:
        return not (self.sources or self.articles)


def progress(database: Database) -> Progress:
    with database.read() as connection:
        backlogs = [backlog.backlog(connection, kind) for kind in JobKind]
        processes = workers.present(connection)
    roles = {process.role for process in processes}
    problems = [f"No {role} process is running." for role in ROLES if role not in roles]
    problems += dict.fromkeys(process.problem for process in processes if process.problem)
    long_ago = now() - STALLED
    problems += [
        f"{each.waiting} {each.kind} jobs wait, and none has finished for {STALLED.seconds // 60} minutes."
        for each in backlogs
        if each.oldest and max(each.oldest, each.last_success or each.oldest) < long_ago
    ]
    return Progress(backlogs, processes, problems)


def holdings(database: Database) -> Holdings:
    with database.read() as connection:
        statuses, flagged = counts.by_status(connection)
        return Holdings(dict(count_by_state(connection)), dict(statuses.most_common()), flagged)
