"""The job table as an operator sees it: what waits, what died, and what can be forgotten."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from newswinnow.jobs.job import JobState
from newswinnow.moments import now
from newswinnow.storage.tables import jobs

# The kinds in the table, found by hopping through its index. A query that names them can use that index too.
_first = select(func.min(jobs.c.kind).label("kind")).cte("kinds", recursive=True)
_later = jobs.alias()
_next = select(func.min(_later.c.kind)).where(_later.c.kind > _first.c.kind).scalar_subquery()
_KINDS = select(_first.union_all(select(_next).where(_first.c.kind.is_not(None))).c.kind)


@dataclass(frozen=True, slots=True)
class Backlog:
    """One kind of job. `waiting` counts those that could start now, and `oldest` is since when."""

    kind: str
    waiting: int
    running: int
    dead: int
    oldest: datetime | None
    last_success: datetime | None


@dataclass(frozen=True, slots=True)
class DeadJob:
    id: int
    kind: str
    subject: int
    ended_at: datetime
    detail: str


def backlog(connection: Connection, kind: str) -> Backlog:
    moment = now()
    waiting, oldest = connection.execute(
        select(func.count(), func.min(jobs.c.due_at)).where(jobs.c.kind == kind, jobs.c.due_at <= moment)
    ).one()
    count = select(func.count()).where(jobs.c.kind == kind)
    running = connection.scalar(count.where(jobs.c.state == JobState.RUNNING, jobs.c.due_at > moment))
    dead = connection.scalar(count.where(jobs.c.state == JobState.DEAD))
    latest = select(func.max(jobs.c.ended_at)).where(jobs.c.kind == kind)
    # A run that went well and asked for another counts too: it waits with nothing to explain.
    ends = (jobs.c.state == JobState.DONE, (jobs.c.state == JobState.WAITING) & jobs.c.detail.is_(None))
    last_success = max(filter(None, (connection.scalar(latest.where(end)) for end in ends)), default=None)
    return Backlog(kind, waiting, running or 0, dead or 0, oldest, last_success)


def unfinished(connection: Connection, kind: str, by: datetime, *conditions: ColumnElement[bool]) -> int:
    """Count the jobs that run, or may start before `by`."""
    soon = (jobs.c.state == JobState.RUNNING) | (jobs.c.due_at <= by)
    query = select(func.count()).where(jobs.c.kind == kind, jobs.c.due_at.is_not(None), soon, *conditions)
    return connection.execute(query).scalar_one()


def not_done(connection: Connection, kind: str) -> int:
    """Count the jobs that have not succeeded, the dead ones too."""
    query = select(func.count()).where(jobs.c.kind == kind, jobs.c.state != JobState.DONE)
    return connection.execute(query).scalar_one()


def run_since(connection: Connection, kind: str, moment: datetime) -> Sequence[int]:
    """Return the subjects of the jobs that run now, or have ended since a moment."""
    ran = (jobs.c.ended_at >= moment) | (jobs.c.state == JobState.RUNNING)
    return connection.scalars(select(jobs.c.subject).where(jobs.c.kind == kind, ran)).all()


def failures(connection: Connection, kinds: Collection[str], since: datetime) -> list[str]:
    """Return the errors of the jobs that failed since a moment, and have not succeeded yet."""
    failed = jobs.c.state.in_([JobState.WAITING, JobState.DEAD]) & (
        (jobs.c.attempts > 0) | (jobs.c.state == JobState.DEAD)
    )
    return list(
        connection.scalars(
            select(jobs.c.detail).where(jobs.c.kind.in_(kinds), failed, jobs.c.ended_at >= since)
        )
    )


def dead_jobs(connection: Connection, limit: int | None = None) -> list[DeadJob]:
    """Return the dead jobs, the most recently dead first."""
    rows = connection.execute(
        select(jobs.c.id, jobs.c.kind, jobs.c.subject, jobs.c.ended_at, jobs.c.detail)
        .where(jobs.c.kind.in_(_KINDS), jobs.c.state == JobState.DEAD)
        .order_by(jobs.c.ended_at.desc())
        .limit(limit)
    )
    return [DeadJob(*row) for row in rows]


def replay(connection: Connection, ids: Collection[int] | None = None) -> int:
    """Give dead jobs (all of them, without `ids`) a new set of attempts, and count them."""
    revive = (
        update(jobs)
        .where(jobs.c.state == JobState.DEAD)
        .values(state=JobState.WAITING, due_at=now(), attempts=0)
    )
    return connection.execute(revive if ids is None else revive.where(jobs.c.id.in_(ids))).rowcount


def forget(connection: Connection, before: datetime) -> None:
    """Delete the jobs that ended well."""
    ended_well = jobs.c.state.in_([JobState.DONE, JobState.SKIPPED])
    connection.execute(delete(jobs).where(jobs.c.kind.in_(_KINDS), ended_well, jobs.c.ended_at < before))


def forget_dead(connection: Connection, before: datetime, which: ColumnElement[bool]) -> None:
    dead = jobs.c.kind.in_(_KINDS), jobs.c.state == JobState.DEAD, jobs.c.ended_at < before
    connection.execute(delete(jobs).where(*dead, which))
