"""Saved searches. Each is a feed under a private token, and with a destination an alert too."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from newswinnow import inputs
from newswinnow.alerts import destinations
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.reviews.actions import Person
from newswinnow.storage import tables
from newswinnow.storage.database import Database
from newswinnow.storage.records import Record, row_by_id
from newswinnow.storage.tables import matches, searches, users


class Cadence(StrEnum):
    AT_ONCE = "at_once"
    HOURLY = "hourly"
    DAILY = "daily"


@dataclass(frozen=True, slots=True)
class SavedSearch:
    id: int
    name: str
    query: str
    owner: Person
    token: str
    destination_id: int | None
    destination: str | None
    cadence: str
    created_at: datetime
    alerts_since: datetime


_SEARCHES = (
    select(searches, users.c.name.label("owner"), tables.destinations.c.name.label("destination"))
    .select_from(searches.join(users).outerjoin(tables.destinations))
    .order_by(func.lower(searches.c.name), searches.c.id)
)


def every(database: Database) -> list[SavedSearch]:
    with database.read() as connection:
        return find(connection)


def get(database: Database, search_id: int) -> SavedSearch:
    with database.read() as connection:
        return _require(connection, search_id)


def save(
    installation: Installation,
    user_id: int,
    name: str,
    query: str,
    destination_id: int | None = None,
    cadence: str = Cadence.AT_ONCE,
) -> SavedSearch:
    """Alerts are for the articles that arrive from now on."""
    row = _checked(installation, name, query, destination_id, cadence)
    row |= {"owner_id": user_id, "token": _token(), "created_at": now(), "alerts_since": now()}
    with installation.database.write() as connection:
        return _require(
            connection, connection.execute(insert(searches).returning(searches.c.id), row).scalar_one()
        )


def edit(installation: Installation, search_id: int, **changes: Any) -> SavedSearch:
    """Change any of `name`, `query`, `destination_id` and `cadence`."""
    old = get(installation.database, search_id)
    kept = {name: getattr(old, name) for name in ("name", "query", "destination_id", "cadence")}
    row = _checked(installation, **(kept | changes))
    unsent = (matches.c.search_id == search_id) & matches.c.due_at.is_not(None)
    with installation.database.write() as connection:
        if row["query"] != old.query or old.destination_id is None:
            row["alerts_since"] = now()
            connection.execute(matches.delete().where(unsent))
        elif row["cadence"] != old.cadence:
            connection.execute(update(matches).where(unsent).values(due_at=now()))
        connection.execute(update(searches).where(searches.c.id == search_id), row)
        return _require(connection, search_id)


def renew_token(database: Database, search_id: int) -> SavedSearch:
    """The feed's old address stops working."""
    with database.write() as connection:
        _require(connection, search_id)
        connection.execute(update(searches).where(searches.c.id == search_id).values(token=_token()))
        return _require(connection, search_id)


def delete(database: Database, search_id: int) -> None:
    with database.write() as connection:
        _require(connection, search_id)
        connection.execute(searches.delete().where(searches.c.id == search_id))


def find(connection: Connection, *conditions: ColumnElement[bool]) -> list[SavedSearch]:
    return [_saved(row) for row in connection.execute(_SEARCHES.where(*conditions))]


def _require(connection: Connection, search_id: int) -> SavedSearch:
    return _saved(row_by_id(connection, _SEARCHES, searches, search_id, "saved search"))


def _saved(row: Record) -> SavedSearch:
    values: dict[str, Any] = {name: getattr(row, name) for name in SavedSearch.__slots__}
    values["owner"] = Person(row.owner_id, row.owner)
    return SavedSearch(**values)


def _checked(
    installation: Installation, name: str, query: str, destination_id: int | None, cadence: str
) -> dict[str, Any]:
    query = inputs.one_line(query)
    installation.finder.parse(query)
    if destination_id is not None:
        destinations.get(installation.database, destination_id)
    cadence = inputs.choice(Cadence, cadence)
    return {"name": inputs.name(name), "query": query, "destination_id": destination_id, "cadence": cadence}


def _token() -> str:
    return secrets.token_urlsafe(24)
