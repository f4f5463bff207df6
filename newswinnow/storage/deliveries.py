"""Which jobs are on their way through the broker."""

from collections.abc import Collection
from datetime import timedelta
from math import ceil

from sqlalchemy import Connection, func, select, update

from newswinnow.moments import now
from newswinnow.storage.jobs import Kind, State, due
from newswinnow.storage.tables import jobs

RESEND_AFTER = timedelta(seconds=10)  # a job that nobody has claimed by then counts as lost on the way


def unsent(connection: Connection, kind: Kind, batch: int, capacity: int) -> list[list[int]]:
    """Due batches, enough to bring those that are running or on their way up to `capacity`."""
    if not capacity:
        return []
    moment = now()
    on_its_way = jobs.c.sent_at > moment - RESEND_AFTER
    count = select(func.count()).where(jobs.c.kind == kind)
    sent = connection.execute(count.where(on_its_way)).scalar_one()
    leases = count.with_only_columns(func.count(jobs.c.id if batch == 1 else jobs.c.lease.distinct()))
    running = connection.execute(
        leases.where(jobs.c.state == State.RUNNING, jobs.c.due_at > moment)
    ).scalar_one()
    room = capacity - running - ceil(sent / batch)
    return due(connection, kind, batch, room, jobs.c.sent_at.is_(None) | ~on_its_way) if room > 0 else []


def mark_sent(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(update(jobs).where(jobs.c.id.in_(ids), jobs.c.due_at <= now()).values(sent_at=now()))


def mark_unsent(connection: Connection, ids: Collection[int]) -> None:
    """For jobs that arrived while their lane was taken: they can be sent again as soon as it is free."""
    connection.execute(update(jobs).where(jobs.c.id.in_(ids)).values(sent_at=None))
