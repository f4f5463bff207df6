"""The rows of saved searches."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, insert, select, update

from newswinnow.accounts.users import Person
from newswinnow.storage.database import Connection
from newswinnow.storage.records import Record, row_by_id
from newswinnow.storage.tables import beat_members, destinations, searches, users


@dataclass(frozen=True, slots=True)
class SavedSearch:
    """One that has `members` is a beat. It alerts on a story once that is in `min_outlets` outlets."""

    id: int
    name: str
    query: str
    owner: Person
    members: list[Person]
    token: str
    feed_version: int
    destination_id: int | None
    destination: str | None
    cadence: str
    min_outlets: int
    created_at: datetime
    alerts_since: datetime

    @property
    def member_ids(self) -> list[int]:
        return sorted(member.id for member in self.members)


_SEARCHES = (
    select(searches, users.c.name.label("owner"), destinations.c.name.label("destination"))
    .select_from(searches.join(users).outerjoin(destinations))
    .order_by(func.lower(searches.c.name), searches.c.id)
)
_LOCKED = _SEARCHES.with_for_update(of=searches, key_share=True)
_MEMBERS = (
    select(beat_members.c.search_id, users.c.id, users.c.name)
    .join_from(beat_members, users)
    .where(beat_members.c.search_id.in_(bindparam("ids", expanding=True)))
    .order_by(users.c.key)
)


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
    row = row_by_id(connection, _LOCKED if lock else _SEARCHES, searches, search_id, "saved search")
    return _saved(connection, [row])[0]


def add(connection: Connection, values: Mapping[str, Any]) -> int:
    return connection.execute(insert(searches).returning(searches.c.id), values).scalar_one()


def change(connection: Connection, search_id: int, values: Mapping[str, Any]) -> None:
    if values:
        connection.execute(update(searches).where(searches.c.id == search_id), values)


def set_members(connection: Connection, search_id: int, user_ids: Collection[int]) -> None:
    connection.execute(beat_members.delete().where(beat_members.c.search_id == search_id))
    if user_ids:
        connection.execute(
            insert(beat_members), [{"search_id": search_id, "user_id": each} for each in user_ids]
        )


def delete(connection: Connection, search_id: int) -> None:
    connection.execute(searches.delete().where(searches.c.id == search_id))


def _find(connection: Connection, *conditions: ColumnElement[bool]) -> list[SavedSearch]:
    return _saved(connection, connection.execute(_SEARCHES.where(*conditions)).all())


def _saved(connection: Connection, rows: Sequence[Record]) -> list[SavedSearch]:
    members = defaultdict(list)
    for search_id, *person in connection.execute(_MEMBERS, {"ids": [row.id for row in rows]}):
        members[search_id].append(Person(*person))
    return [
        SavedSearch(
            owner=Person(row.owner_id, row.owner),
            members=members[row.id],
            **{
                name: getattr(row, name) for name in SavedSearch.__slots__ if name not in ("owner", "members")
            },
        )
        for row in rows
    ]
