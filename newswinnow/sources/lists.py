"""Crawl lists: named groups of sources."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, select, update

from newswinnow import inputs
from newswinnow.alerts import searches
from newswinnow.errors import Conflict
from newswinnow.search.parser import parse
from newswinnow.sources.overview import TROUBLED
from newswinnow.sources.store.sources import list_id as id_of_name
from newswinnow.storage.database import Database
from newswinnow.storage.records import free_name, row_by_id
from newswinnow.storage.tables import lists, sources


@dataclass(frozen=True, slots=True)
class CrawlList:
    id: int
    name: str
    sources: int
    paused: int
    troubled: int


_members = func.count(sources.c.id)
_LISTS = (
    select(lists.c.id, lists.c.name, _members, _members.filter(sources.c.paused), _members.filter(TROUBLED))
    .outerjoin_from(lists, sources)
    .group_by(lists.c.id)
    .order_by(func.lower(lists.c.name))
)


def every(database: Database) -> list[CrawlList]:
    with database.read() as connection:
        return [CrawlList(*row) for row in connection.execute(_LISTS)]


def get(database: Database, list_id: int) -> CrawlList:
    with database.read() as connection:
        return _require(connection, list_id)


def create(database: Database, name: str) -> CrawlList:
    with database.write() as connection:
        name = free_name(connection, lists, name, "list")
        return _require(connection, id_of_name(connection, name))


def rename(database: Database, list_id: int, name: str) -> CrawlList:
    """Refused while a saved search asks for the old name, since its alerts would stop without a word."""
    with database.write() as connection:
        old = _require(connection, list_id).name
        name = free_name(connection, lists, name, "list", list_id)
        for search in searches.find(connection):
            if _asks_for(search.query, old) and not _asks_for(search.query, name):
                raise Conflict(
                    f"The saved search {search.name} asks for the list {old}: put the new name in it first."
                )
        connection.execute(update(lists).where(lists.c.id == list_id).values(name=name))
        return _require(connection, list_id)


def delete(database: Database, list_id: int) -> None:
    """Its sources stay, in no list."""
    with database.write() as connection:
        _require(connection, list_id)
        connection.execute(lists.delete().where(lists.c.id == list_id))


def members(database: Database, list_id: int) -> Sequence[int]:
    with database.read() as connection:
        _require(connection, list_id)
        return connection.scalars(select(sources.c.id).where(sources.c.list_id == list_id)).all()


def move(database: Database, source_ids: Collection[int], list_id: int | None) -> None:
    chosen = sources.c.id.in_(list(filter(inputs.is_id, source_ids)))
    with database.write() as connection:
        if list_id is not None:
            _require(connection, list_id)
        connection.execute(update(sources).where(chosen, ~sources.c.removed).values(list_id=list_id))


def _require(connection: Connection, list_id: int) -> CrawlList:
    return CrawlList(*row_by_id(connection, _LISTS, lists, list_id, "list"))


def _asks_for(query: str, list_name: str) -> bool:
    named = set()

    def note(field: str, value: str) -> tuple[int, ...]:
        named.add((field, value))
        return ()

    parse(query, note)
    return ("list", list_name.lower()) in named
