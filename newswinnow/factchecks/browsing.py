"""Listing fact-checks: a page at a time, or all of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from newswinnow.factchecks.factcheck import StoredFactCheck
from newswinnow.factchecks.store import browsing as store
from newswinnow.factchecks.store import factchecks
from newswinnow.factchecks.store.browsing import FactCheckFilter
from newswinnow.inputs import page_size, read_cursor, write_cursor
from newswinnow.storage.database import Database

_BATCH = 2000


@dataclass(frozen=True, slots=True)
class FactCheckPage:
    items: list[StoredFactCheck]
    cursor: str | None
    total: int


def page(
    database: Database, wanted: FactCheckFilter, limit: int = 50, cursor: str | None = None
) -> FactCheckPage:
    with database.read() as connection:
        found = store.newest(connection, wanted, page_size(limit) + 1, _place(cursor) if cursor else None)
        total = store.count(connection, wanted)
    return FactCheckPage(found[:limit], _cursor(found[limit - 1]) if found[limit:] else None, total)


def ids(database: Database, wanted: FactCheckFilter) -> Sequence[int]:
    with database.read() as connection:
        return store.ids(connection, wanted)


def every(database: Database, wanted: FactCheckFilter) -> Iterator[StoredFactCheck]:
    """Yield them all, the newest first, holding no transaction while the reader is slow."""
    found = ids(database, wanted)
    for start in range(0, len(found), _BATCH):
        with database.read() as connection:
            batch = factchecks.load(connection, found[start : start + _BATCH])
        yield from map(batch.__getitem__, found[start : start + _BATCH])


def _cursor(last: StoredFactCheck) -> str:
    return write_cursor(date.fromisoformat(last.date).toordinal() if last.date else 0, last.id)


def _place(cursor: str) -> tuple[str | None, int]:
    day, last_id = read_cursor(cursor, int, int)
    return date.fromordinal(min(day, date.max.toordinal())).isoformat() if day else None, last_id
