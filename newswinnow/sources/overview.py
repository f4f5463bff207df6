"""The table of sources, filtered and sorted."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, case, func, select

from newswinnow import inputs
from newswinnow.reports import daily_counts
from newswinnow.sources.store.sources import Health, StoredSource, find
from newswinnow.storage.database import Database
from newswinnow.storage.records import Record
from newswinnow.storage.tables import lists, sources

YIELD_DAYS = 7
NO_LIST = 0
STATES = (Health.FAILING, Health.BLOCKED, Health.QUIET, Health.NEW, Health.WORKING, "paused")  # worst first
TROUBLED = sources.c.health.in_(STATES[:3]) & ~sources.c.paused & ~sources.c.removed


class Sort(StrEnum):
    NAME = "name"
    HEALTH = "health"
    LIST = "list"
    YIELD = "yield"
    FLAGGED = "flagged"
    LAST_ARTICLE = "last_article"


class Yield(StrEnum):
    NONE = "none"
    SOME = "some"


@dataclass(frozen=True, slots=True)
class Entry:
    """A source with its articles of the last `YIELD_DAYS` days."""

    source: StoredSource
    articles: int
    flagged: int


@dataclass(frozen=True, slots=True)
class Roster:
    """`states` counts the sources that pass the other filters."""

    entries: list[Entry]
    total: int
    states: dict[str, int]
    cursor: str | None


_KEYS: dict[Sort, Callable[[Record], Any]] = {
    Sort.NAME: lambda row: 0,
    Sort.HEALTH: lambda row: STATES.index(row.state),
    Sort.LIST: lambda row: (row.list_name is None, (row.list_name or "").casefold()),
    Sort.YIELD: lambda row: -row.articles,
    Sort.FLAGGED: lambda row: -row.flagged,
    Sort.LAST_ARTICLE: lambda row: -row.last_article_at.timestamp() if row.last_article_at else 0,
}


def page(
    database: Database,
    *,
    text: str = "",
    state: str | None = None,
    list_id: int | None = None,
    yielding: Yield | None = None,
    sort: Sort = Sort.NAME,
    reverse: bool = False,
    limit: int = 50,
    cursor: str | None = None,
) -> Roster:
    """The worst health, the highest counts and the latest article come first. A cursor is an offset."""
    [start] = inputs.read_cursor(cursor or "0", int)
    end = start + inputs.page_size(limit)
    key = _KEYS[inputs.choice(Sort, sort)]
    with database.read() as connection:
        rows = _matching(connection, text, list_id, yielding)
        counts = Counter(row.state for row in rows)
        rows = [row for row in rows if state in (None, row.state)]
        rows.sort(key=lambda row: (key(row), row.name.casefold(), row.id), reverse=reverse)
        shown = rows[start:end]
        stored = {each.id: each for each in find(connection, sources.c.id.in_([row.id for row in shown]))}
    return Roster(
        [Entry(stored[row.id], row.articles, row.flagged) for row in shown if row.id in stored],
        len(rows),
        {str(name): counts[name] for name in STATES},
        str(end) if end < len(rows) else None,
    )


def ids(
    database: Database,
    *,
    text: str = "",
    state: str | None = None,
    list_id: int | None = None,
    yielding: Yield | None = None,
) -> list[int]:
    """Every source that passes the filters, for acting on them all."""
    with database.read() as connection:
        return [
            row.id for row in _matching(connection, text, list_id, yielding) if state in (None, row.state)
        ]


def _matching(connection: Connection, text: str, list_id: int | None, yielding: Yield | None) -> list[Record]:
    # Filtered here, since the two databases disagree on the letter case and the order of names.
    recent = daily_counts.by_source(YIELD_DAYS).subquery()
    rows = connection.execute(
        select(
            *sources.c["id", "name", "url", "list_id", "last_article_at"],
            lists.c.name.label("list_name"),
            case((sources.c.paused, "paused"), else_=sources.c.health).label("state"),
            *(func.coalesce(recent.c[name], 0).label(name) for name in ("articles", "flagged")),
        )
        .select_from(sources.outerjoin(lists).outerjoin(recent, recent.c.source_id == sources.c.id))
        .where(~sources.c.removed)
    )
    sought = text.casefold().split()
    return [
        row
        for row in rows
        if all(word in f"{row.name} {row.url}".casefold() for word in sought)
        and list_id in (None, row.list_id or NO_LIST)
        and yielding in (None, Yield.SOME if row.articles else Yield.NONE)
    ]
