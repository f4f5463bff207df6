"""The table of crawl lists."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from sqlalchemy import Connection, func, select, update

from newswinnow.sources.store.sources import TROUBLED
from newswinnow.storage.database import upsert
from newswinnow.storage.records import row_by_id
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


def folded(name: str) -> str:
    """Return one string for every spelling of a name. SQLite's `lower` knows only ASCII."""
    return normalize("NFKC", name).casefold()


def every(connection: Connection) -> list[CrawlList]:
    return [CrawlList(*row) for row in connection.execute(_LISTS)]


def require(connection: Connection, list_id: int, *, lock: bool = False) -> CrawlList:
    if lock:
        row_by_id(connection, select(lists.c.id).with_for_update(key_share=True), lists, list_id, "list")
    return CrawlList(*row_by_id(connection, _LISTS, lists, list_id, "list"))


def members(connection: Connection, list_id: int) -> Sequence[int]:
    return connection.scalars(select(sources.c.id).where(sources.c.list_id == list_id)).all()


def ids_by_folded_name(connection: Connection) -> dict[str, int]:
    rows = connection.execute(select(lists.c.name, lists.c.id).order_by(lists.c.id.desc()))
    return {folded(name): list_id for name, list_id in rows}


def find_or_create(connection: Connection, names: Collection[str]) -> dict[str, int]:
    """Return the id of the list of each name, in any letter case. A new list takes the first spelling."""
    known = ids_by_folded_name(connection) if names else {}
    new: dict[str, str] = {}
    for name in names:
        if folded(name) not in known:
            new.setdefault(folded(name), name)
    if new:
        connection.execute(upsert(connection, lists), [{"name": name} for name in new.values()])
        known = ids_by_folded_name(connection)
    return {name: known[folded(name)] for name in names}


def rename(connection: Connection, list_id: int, name: str) -> None:
    connection.execute(update(lists).where(lists.c.id == list_id).values(name=name))


def delete(connection: Connection, list_id: int) -> None:
    connection.execute(lists.delete().where(lists.c.id == list_id))
