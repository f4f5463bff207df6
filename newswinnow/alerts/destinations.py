"""Where alerts go. Administrators set the URLs, and everyone else knows a destination by its name."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from newswinnow.alerts import sending
from newswinnow.alerts.sending import Message, Undelivered
from newswinnow.moments import now
from newswinnow.storage.database import Database
from newswinnow.storage.records import Record, free_name, row_by_id
from newswinnow.storage.tables import destinations, troubles


@dataclass(frozen=True, slots=True)
class Destination:
    """`hint` is the URL's scheme alone, since some services keep their token where the host would be."""

    id: int
    name: str
    hint: str
    watches_sources: bool
    problem: str | None
    delivered_at: datetime | None


def every(database: Database) -> list[Destination]:
    with database.read() as connection:
        rows = connection.execute(select(destinations).order_by(func.lower(destinations.c.name)))
        return [_shown(row) for row in rows]


def get(database: Database, destination_id: int) -> Destination:
    with database.read() as connection:
        return require(connection, destination_id)


def add(database: Database, name: str, url: str, watches_sources: bool = False) -> Destination:
    url = sending.check(url)
    with database.write() as connection:
        name = free_name(connection, destinations, name, "destination")
        row = {"name": name, "url": url, "watches_sources": watches_sources}
        return _shown(connection.execute(insert(destinations).returning(destinations), row).one())


def edit(
    database: Database,
    destination_id: int,
    *,
    name: str | None = None,
    url: str | None = None,
    watches_sources: bool | None = None,
) -> Destination:
    """Change what is given. What could not be delivered goes to a new URL."""
    values: dict[str, Any] = {"url": sending.check(url), "problem": None, "failed_at": None} if url else {}
    with database.write() as connection:
        old = require(connection, destination_id)
        if name is not None:
            values["name"] = free_name(connection, destinations, name, "destination", destination_id)
        values["watches_sources"] = old.watches_sources if watches_sources is None else watches_sources
        connection.execute(update(destinations).where(destinations.c.id == destination_id), values)
        if not values["watches_sources"]:
            connection.execute(troubles.delete().where(troubles.c.destination_id == destination_id))
        return require(connection, destination_id)


def delete(database: Database, destination_id: int) -> None:
    """Its saved searches stay, without alerts."""
    with database.write() as connection:
        require(connection, destination_id)
        connection.execute(destinations.delete().where(destinations.c.id == destination_id))


def send_test(database: Database, destination_id: int) -> Destination:
    """The destination afterwards: it has a `problem` if the message was not delivered."""
    with suppress(Undelivered):
        send(database, destination_id, Message("A test from newswinnow", "Alerts will arrive here."))
    return get(database, destination_id)


def send(database: Database, destination_id: int, message: Message) -> None:
    """Send, and keep how it went. Raises `Undelivered`."""
    with database.read() as connection:
        url = _row(connection, destination_id).url
    note = update(destinations).where(destinations.c.id == destination_id)
    try:
        sending.send(url, message)
    except Undelivered as error:
        with database.write() as connection:
            connection.execute(note.values(problem=str(error), failed_at=now()))
        raise
    with database.write() as connection:
        connection.execute(note.values(problem=None, failed_at=None, delivered_at=now()))


def require(connection: Connection, destination_id: int) -> Destination:
    return _shown(_row(connection, destination_id))


def _row(connection: Connection, destination_id: int) -> Record:
    return row_by_id(connection, select(destinations), destinations, destination_id, "destination")


def _shown(row: Record) -> Destination:
    hint = f"{row.url.partition(':')[0]}://…"
    return Destination(row.id, row.name, hint, row.watches_sources, row.problem, row.delivered_at)
