"""Work is a row with a lease: one row for each kind and subject, which may run twice without harm."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    Connection,
    Integer,
    Text,
    bindparam,
    case,
    exists,
    func,
    literal_column,
    select,
)
from sqlalchemy.exc import IntegrityError

from newswinnow.jobs.job import SUSPECT_ATTEMPTS, Ending, Job, JobState, Priority, may_start
from newswinnow.moments import now
from newswinnow.storage.database import Database, Upsert, update_in_order, upsert
from newswinnow.storage.tables import jobs
from newswinnow.storage.tables.columns import Moment

LEASE = timedelta(seconds=30)


# Spelled out, or SQLite would not use the partial index of lanes.
_RUNNING = literal_column("'running'", Text)


def enqueue(
    connection: Connection,
    kind: str,
    subjects: Iterable[int],
    priority: int = Priority.NEW,
    lanes: Mapping[int, str] | None = None,
) -> None:
    """Ask for work, in the transaction that causes it. Jobs of one lane run one at a time."""
    fresh = {"kind": kind, "priority": priority, "state": JobState.WAITING, "due_at": now(), "again": False}
    rows = [
        {**fresh, "subject": subject, "attempts": 0, "lane": lanes[subject] if lanes else None}
        for subject in sorted(subjects)  # one order of locks for everyone
    ]
    if rows:
        connection.execute(upsert(connection, jobs, _asked_again), rows)


def _asked_again(insert: Upsert) -> Upsert:
    new, running, ended = insert.excluded, jobs.c.state == _RUNNING, jobs.c.due_at.is_(None)
    return insert.on_conflict_do_update(
        index_elements=["kind", "subject"],
        set_={
            "again": running,
            "state": case((running, jobs.c.state), else_=new.state),
            "lane": case((running, jobs.c.lane), else_=new.lane),
            "due_at": case((running | (jobs.c.due_at < new.due_at), jobs.c.due_at), else_=new.due_at),
            "priority": case((ended | (new.priority < jobs.c.priority), new.priority), else_=jobs.c.priority),
            "attempts": case((ended, 0), else_=jobs.c.attempts),
        },
    )


# These run several times a second, and building a statement costs more than running it.
_NOW = bindparam("now", type_=Moment)
_AMONG = jobs.c.id.in_(bindparam("ids", expanding=True))
_HELD = _AMONG & jobs.c.lease.in_(bindparam("leases", expanding=True))
_other = jobs.alias()
_DUE = (
    select(jobs.c.id, jobs.c.lane, jobs.c.attempts)
    .where(
        jobs.c.kind == bindparam("kind"),
        jobs.c.due_at <= _NOW,
        jobs.c.sent_at.is_(None) | (jobs.c.sent_at <= bindparam("sent_by")),
        ~exists().where(_other.c.lane == jobs.c.lane, _other.c.state == _RUNNING, _other.c.id != jobs.c.id),
    )
    .order_by(jobs.c.priority, jobs.c.due_at)
    .limit(bindparam("most"))
)
_SUSPECTS = select(jobs.c.id, jobs.c.attempts).where(
    _AMONG, jobs.c.due_at <= _NOW, jobs.c.attempts >= SUSPECT_ATTEMPTS
)
_CLAIM = (
    update_in_order(jobs.c.subject, _AMONG, jobs.c.due_at <= _NOW, wait=False)
    .values(state=JobState.RUNNING, attempts=jobs.c.attempts + 1, again=False, sent_at=None)
    .returning(jobs.c.id, jobs.c.subject, jobs.c.attempts, jobs.c.lease)
)
_RENEW = update_in_order(jobs.c.subject, _HELD, wait=False)
_FINISH = update_in_order(jobs.c.subject, _HELD).values(
    state=case((jobs.c.again, JobState.WAITING.value), else_=bindparam("ending", type_=Text)),
    due_at=case((jobs.c.again, _NOW), else_=bindparam("next_at", type_=Moment)),
    priority=case(
        (jobs.c.again, jobs.c.priority),
        else_=func.coalesce(bindparam("next_priority", type_=Integer), jobs.c.priority),
    ),
    attempts=case((jobs.c.again, 0), else_=bindparam("used", type_=Integer)),
    ended_at=_NOW,
    lease=None,
)


def due(
    connection: Connection, kind: str, batch: int, batches: int, sent_by: datetime | None = None
) -> list[list[int]]:
    """Return the ids of the most urgent jobs that can start, in at most `batches` batches.

    Those that went to the broker after `sent_by` are left out.
    """
    moment = now()
    firsts: dict[object, Any] = {}
    for row in connection.execute(
        _DUE, {"kind": kind, "now": moment, "sent_by": sent_by or moment, "most": batch * batches}
    ):
        firsts.setdefault(row.lane or row.id, row)
    trusted = [row.id for row in firsts.values() if row.attempts < SUSPECT_ATTEMPTS]
    suspects = [[row.id] for row in firsts.values() if row.attempts >= SUSPECT_ATTEMPTS]
    return [*suspects, *(trusted[start : start + batch] for start in range(0, len(trusted), batch))][:batches]


def claim(connection: Connection, ids: Collection[int]) -> list[Job]:
    """Lease those of the jobs that are still due. The attempt counts now, in case it never returns."""
    moment = now()
    rows = connection.execute(
        _CLAIM, {"ids": ids, "now": moment, "due_at": moment + LEASE, "lease": secrets.token_hex(8)}
    )
    return [Job(*row) for row in rows]


def claim_or_yield(database: Database, ids: Collection[int], beside: Collection[Job]) -> list[Job]:
    """Lease the jobs that may run beside a worker's others, or none if another has just taken their lane."""
    attempts, kept_apart = {job.attempts for job in beside}, set()
    try:
        with database.write() as connection:
            for suspect in connection.execute(_SUSPECTS, {"ids": ids, "now": now()}):
                if may_start(suspect.attempts + 1, attempts):
                    attempts.add(suspect.attempts + 1)
                else:
                    kept_apart.add(suspect.id)
            return claim(connection, [each for each in ids if each not in kept_apart])
    except IntegrityError:
        return []


def renew(connection: Connection, held: Collection[Job]) -> None:
    connection.execute(_RENEW, _leases(held) | {"due_at": now() + LEASE})


def finish(connection: Connection, held: Collection[Job], ending: Ending) -> None:
    """Record how jobs ended, unless their leases have passed to another worker."""
    outcome = {"ending": ending.state, "detail": ending.detail, "used": ending.attempts, "now": now()}
    following = {"next_at": ending.due_at, "next_priority": ending.priority}
    connection.execute(_FINISH, _leases(held) | outcome | following)


def _leases(held: Collection[Job]) -> dict[str, Any]:
    return {"ids": [job.id for job in held], "leases": list({job.lease for job in held})}
