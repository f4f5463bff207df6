"""Which workers and schedulers are there, by their heartbeats."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, select

from newswinnow.moments import now
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.tables import workers

HEARTBEAT = timedelta(seconds=5)
SILENCE = timedelta(seconds=20)  # after which a process counts as gone


@dataclass(frozen=True, slots=True)
class Presence:
    """A `scheduler`, or a worker of the queue that `role` names. `problem` keeps it from working."""

    name: str
    role: str
    started_at: datetime
    seen_at: datetime
    problem: str | None
    model: str | None  # that a detect worker has loaded


def _refreshed(insert: Upsert) -> Upsert:
    return insert.on_conflict_do_update(
        index_elements=["name"],
        set_={name: insert.excluded[name] for name in ("seen_at", "problem", "model")},
    )


def beat(connection: Connection, presence: Presence) -> None:
    connection.execute(upsert(connection, workers, _refreshed), asdict(presence))


def leave(connection: Connection, name: str) -> None:
    """Sign off, and clear away those that could not."""
    connection.execute(
        delete(workers).where((workers.c.name == name) | (workers.c.seen_at < now() - SILENCE))
    )


def present(connection: Connection) -> list[Presence]:
    rows = connection.execute(
        select(workers).where(workers.c.seen_at >= now() - SILENCE).order_by(workers.c.name)
    )
    return [Presence(*row) for row in rows]
