"""The job table as an operator sees it: what waits, what died, and what can be forgotten."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, func, select, update

from newswinnow.moments import now
from newswinnow.storage.jobs import Kind, State
from newswinnow.storage.tables import articles, jobs


@dataclass(frozen=True, slots=True)
class Backlog:
    """One kind of job. `waiting` counts those that could start now, and `oldest` is since when."""

    kind: Kind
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


def backlog(connection: Connection, kind: Kind) -> Backlog:
    moment = now()
    waiting, oldest = connection.execute(
        select(func.count(), func.min(jobs.c.due_at)).where(jobs.c.kind == kind, jobs.c.due_at <= moment)
    ).one()
    count = select(func.count()).where(jobs.c.kind == kind)
    running = connection.scalar(count.where(jobs.c.state == State.RUNNING, jobs.c.due_at > moment))
    dead = connection.scalar(count.where(jobs.c.state == State.DEAD))
    latest = select(func.max(jobs.c.ended_at)).where(jobs.c.kind == kind)
    # A run that went well and asked for another counts too: it waits with nothing to explain.
    ends = (jobs.c.state == State.DONE, (jobs.c.state == State.WAITING) & jobs.c.detail.is_(None))
    last_success = max(filter(None, (connection.scalar(latest.where(end)) for end in ends)), default=None)
    return Backlog(kind, waiting, running or 0, dead or 0, oldest, last_success)


def unfinished(
    connection: Connection, kinds: Collection[Kind], by: datetime, source_ids: Collection[int] | None
) -> dict[Kind, int]:
    """Count the jobs that run, or may start before `by`: all of them, or those of some sources."""
    counts = {}
    for kind in kinds:
        query = select(func.count()).where(
            jobs.c.kind == kind,
            jobs.c.due_at.is_not(None),
            (jobs.c.state == State.RUNNING) | (jobs.c.due_at <= by),
        )
        if source_ids is not None and kind is not Kind.NOTIFY:  # whose subject is a destination
            source = select(articles.c.source_id).where(articles.c.id == jobs.c.subject).scalar_subquery()
            query = query.where((jobs.c.subject if kind is Kind.HARVEST else source).in_(source_ids))
        counts[kind] = connection.scalar(query) or 0
    return counts


def failures(connection: Connection, kinds: Collection[Kind], since: datetime) -> list[str]:
    """The errors of the jobs that failed since a moment, and have not succeeded yet."""
    failed = jobs.c.state.in_([State.WAITING, State.DEAD]) & (
        (jobs.c.attempts > 0) | (jobs.c.state == State.DEAD)
    )
    return list(
        connection.scalars(
            select(jobs.c.detail).where(jobs.c.kind.in_(kinds), failed, jobs.c.ended_at >= since)
        )
    )


def dead_jobs(connection: Connection, limit: int | None = None) -> list[DeadJob]:
    """The most recently dead first."""
    rows = connection.execute(
        select(jobs.c.id, jobs.c.kind, jobs.c.subject, jobs.c.ended_at, jobs.c.detail)
        .where(jobs.c.kind.in_(Kind), jobs.c.state == State.DEAD)
        .order_by(jobs.c.ended_at.desc())
        .limit(limit)
    )
    return [DeadJob(*row) for row in rows]


def replay(connection: Connection, ids: Collection[int] | None = None) -> int:
    """Give dead jobs (all of them, without `ids`) a new set of attempts, and count them."""
    revive = (
        update(jobs).where(jobs.c.state == State.DEAD).values(state=State.WAITING, due_at=now(), attempts=0)
    )
    return connection.execute(revive if ids is None else revive.where(jobs.c.id.in_(ids))).rowcount


def forget(connection: Connection, before: datetime) -> None:
    """Delete the jobs that ended well."""
    ended_well = jobs.c.state.in_([State.DONE, State.SKIPPED])
    connection.execute(delete(jobs).where(jobs.c.kind.in_(Kind), ended_well, jobs.c.ended_at < before))
