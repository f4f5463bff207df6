"""The rows of troubles: each is one episode of a source's trouble, for one destination that watches."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, select, update

from newswinnow.sources.store.sources import TROUBLED
from newswinnow.storage.database import Connection, upsert
from newswinnow.storage.records import Record
from newswinnow.storage.tables import destinations, sources, troubles

_trouble, _source = troubles.c, sources.c


@dataclass(frozen=True, slots=True)
class SourceTrouble:
    source_id: int
    name: str
    health: str
    cause: str | None
    due_at: datetime
    sent_to: list[str]


def watchers(connection: Connection) -> Sequence[Record]:
    """Return the id and `warned_at` of each destination that watches sources, and lock those rows."""
    query = select(destinations.c.id, destinations.c.warned_at).where(destinations.c.watches_sources)
    return connection.execute(query.order_by(destinations.c.id).with_for_update(key_share=True)).all()


def end_recovered(connection: Connection) -> None:
    connection.execute(delete(troubles).where(_trouble.source_id.not_in(select(_source.id).where(TROUBLED))))


def begin_new(connection: Connection, destination_id: int, failed_polls: int, due_at: datetime) -> None:
    """Add a row for each source in trouble that has none, unless fewer than `failed_polls` have failed."""
    noted = select(_trouble.source_id).where(_trouble.destination_id == destination_id)
    new = select(_source.id).where(
        TROUBLED, ~_source.failures.between(1, failed_polls - 1), _source.id.not_in(noted)
    )
    shared = {"destination_id": destination_id, "due_at": due_at}
    if rows := [{"source_id": each, **shared} for each in connection.scalars(new)]:
        connection.execute(upsert(connection, troubles), rows)


def waiting(connection: Connection, destination_id: int) -> list[SourceTrouble]:
    """Return the troubles that still last, and that some recipient of the destination has not heard of."""
    query = (
        select(_source.id, _source.name, _source.health, _source.cause, _trouble.due_at, _trouble.sent_to)
        .join_from(troubles, sources)
        .where(_trouble.destination_id == destination_id, _trouble.due_at.is_not(None), TROUBLED)
        .order_by(_source.id)
    )
    return [SourceTrouble(*row) for row in connection.execute(query)]


def note_sent(
    connection: Connection, destination_id: int, sent: Sequence[SourceTrouble], recipient: str
) -> None:
    rows = [{"source": each.source_id, "sent_to": [*each.sent_to, recipient]} for each in sent]
    this = (_trouble.destination_id == destination_id) & (_trouble.source_id == bindparam("source"))
    connection.execute(update(troubles).where(this), rows)


def close(connection: Connection, destination_id: int, source_ids: Collection[int]) -> None:
    these = (_trouble.destination_id == destination_id) & _trouble.source_id.in_(source_ids)
    connection.execute(update(troubles).where(these).values(due_at=None))


def forget(connection: Connection, destination_id: int) -> None:
    connection.execute(delete(troubles).where(_trouble.destination_id == destination_id))
