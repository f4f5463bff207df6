"""Which jobs are on their way through the broker."""

from collections.abc import Collection
from datetime import timedelta
from functools import cache
from itertools import compress
from math import ceil

from sqlalchemy import Connection, bindparam, exists, func, select

from newswinnow.jobs.job import JobState
from newswinnow.jobs.store.leases import due
from newswinnow.moments import now
from newswinnow.storage.database import update_in_order
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import jobs

RESEND_AFTER = timedelta(seconds=10)  # a job that nobody has claimed by then counts as lost on the way


_OF_KIND = jobs.c.kind == bindparam("kind")
_ON_THEIR_WAY = select(func.count()).where(_OF_KIND, jobs.c.sent_at > bindparam("sent_by"))
_RUNS = select(func.count(jobs.c.lease.distinct())).where(
    _OF_KIND, jobs.c.state == JobState.RUNNING, jobs.c.due_at > bindparam("now")
)
_MARK = update_in_order(
    jobs.c.subject,
    jobs.c.id.in_(bindparam("ids", expanding=True)),
    jobs.c.due_at <= bindparam("now"),
    wait=False,
)


def kinds_due(connection: Connection, kinds: tuple[str, ...]) -> set[str]:
    return set(compress(kinds, connection.execute(_any_due(kinds), {"now": now()}).one()))


@cache  # it runs five times a second
def _any_due(kinds: tuple[str, ...]) -> Selection:
    due_now = jobs.c.due_at <= bindparam("now")
    return select(*(exists().where(jobs.c.kind == kind, due_now) for kind in kinds))


def unsent(connection: Connection, kind: str, batch: int, capacity: int) -> list[list[int]]:
    """Return due batches, enough to bring those that are running or on their way up to `capacity`."""
    sent_by = now() - RESEND_AFTER
    sent = connection.execute(_ON_THEIR_WAY, {"kind": kind, "sent_by": sent_by}).scalar_one()
    running = connection.execute(_RUNS, {"kind": kind, "now": now()}).scalar_one()  # a message is one claim
    room = capacity - running - ceil(sent / batch)
    return due(connection, kind, batch, room, sent_by) if room > 0 else []


def mark_sent(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(_MARK, {"ids": ids, "now": now(), "sent_at": now()})


def mark_unsent(connection: Connection, ids: Collection[int]) -> None:
    """Have jobs that a worker could not start sent again without delay."""
    connection.execute(_MARK, {"ids": ids, "now": now(), "sent_at": None})
