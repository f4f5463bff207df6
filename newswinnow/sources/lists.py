"""Crawl lists: named groups of sources."""

from collections.abc import Sequence

from newswinnow import inputs
from newswinnow.accounts.edits import OPERATOR, Author, accept, changed_since
from newswinnow.errors import Conflict, InUse, StaleWrite
from newswinnow.search.lookup import is_among
from newswinnow.sources.dependents import source_terms
from newswinnow.sources.store import dependents, lists
from newswinnow.sources.store.lists import CrawlList
from newswinnow.storage.database import Connection, Database


def every(database: Database) -> list[CrawlList]:
    with database.read() as connection:
        return lists.every(connection)


def get(database: Database, list_id: int) -> CrawlList:
    with database.read() as connection:
        return lists.require(connection, list_id)


def members(database: Database, list_id: int) -> Sequence[int]:
    with database.read() as connection:
        return lists.members(connection, lists.require(connection, list_id).id)


def create(database: Database, name: str) -> CrawlList:
    with database.write() as connection:
        name = _free_name(connection, name)
        return lists.require(connection, lists.find_or_create(connection, [name])[name])


def rename(database: Database, list_id: int, name: str, author: Author = OPERATOR) -> CrawlList:
    """Return the list under its new name, unless a saved search asks for the old one."""
    with database.write() as connection:
        old = lists.require(connection, list_id, lock=True).name
        if accept(connection, f"list {list_id}", {"name": old}, {"name": inputs.name(name)}, author):
            name = _free_name(connection, name, list_id)
            for search, query in dependents.saved_queries(connection):
                if _asks_for(query, old) and not _asks_for(query, name):
                    raise Conflict(
                        f"The saved search {search} asks for the list {old}: put the new name in it first."
                    )
            lists.rename(connection, list_id, name)
        return lists.require(connection, list_id)


def delete(database: Database, list_id: int, author: Author = OPERATOR, force: bool = False) -> None:
    """Delete a list, unless it has changed since its author saw it. Its sources stay, in no list.

    Without `force`, raise `InUse` while a saved search names it.
    """
    with database.write() as connection:
        found = lists.require(connection, list_id, lock=True)
        if newer := changed_since(author.seen, {"name": found.name, "sources": found.sources}):
            held = f"{found.sources:,} source{'s' * (found.sources != 1)}"
            raise StaleWrite(f"Someone has changed this list: it is now {found.name}, with {held}.", newer)
        asking = [
            name for name, query in dependents.saved_queries(connection) if _asks_for(query, found.name)
        ]
        if asking and not force:
            raise InUse(f"These saved searches name the list, and would miss it: {', '.join(asking)}.")
        lists.delete(connection, list_id)


def _free_name(connection: Connection, text: str, own_id: int = 0) -> str:
    name = inputs.name(text)
    if lists.ids_by_folded_name(connection).get(lists.folded(name), own_id) != own_id:
        raise Conflict(f"There is a list named {name} already.")
    return name


def _asks_for(query: str, list_name: str) -> bool:
    return any(field == "list" and is_among(value, [list_name]) for field, value in source_terms(query))
