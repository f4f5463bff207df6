"""The rows of saved searches."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, insert, select, update

from newswinnow.accounts.users import Person
from newswinnow.storage.database import Connection
from newswinnow.storage.records import Record, row_by_id
from newswinnow.storage.tables import destinations, searches, users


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
    select(searches, users.c.name.label("owner"), destinations.c.name.label("destination"))
    .select_from(searches.join(users).outerjoin(destinations))
    .order_by(func.lower(searches.c.name), searches.c.id)
)
_LOCKED = _SEARCHES.with_for_update(of=searches, key_share=True)


def every(connection: Connection) -> list[SavedSearch]:
    return _find(connection)


def alerting(connection: Connection) -> list[SavedSearch]:
    """Return the searches that have a destination."""
    return _find(connection, searches.c.destination_id.is_not(None))


def notifying(connection: Connection, destination_id: int) -> list[SavedSearch]:
    return _find(connection, searches.c.destination_id == destination_id)


def with_token(connection: Connection, token: str) -> SavedSearch | None:
    """Return the search that has a feed's token, unless its owner is disabled."""
    return next(iter(_find(connection, searches.c.token == token, ~users.c.disabled)), None)


def require(connection: Connection, search_id: int, lock: bool = False) -> SavedSearch:
    return _saved(row_by_id(connection, _LOCKED if lock else _SEARCHES, searches, search_id, "saved search"))


def add(connection: Connection, values: Mapping[str, Any]) -> int:
    return connection.execute(insert(searches).returning(searches.c.id), values).scalar_one()


def change(connection: Connection, search_id: int, values: Mapping[str, Any]) -> None:
    if values:
        connection.execute(update(searches).where(searches.c.id == search_id), values)


def delete(connection: Connection, search_id: int) -> None:
    connection.execute(searches.delete().where(searches.c.id == search_id))


def _find(connection: Connection, *conditions: ColumnElement[bool]) -> list[SavedSearch]:
    return [_saved(row) for row in connection.execute(_SEARCHES.where(*conditions))]


def _saved(row: Record) -> SavedSearch:
    values: dict[str, Any] = {name: getattr(row, name) for name in SavedSearch.__slots__}
    values["owner"] = Person(row.owner_id, row.owner)
    return SavedSearch(**values)
