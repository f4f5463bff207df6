"""The table of sources, filtered and sorted here because the two databases compare names differently."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from newswinnow import inputs
from newswinnow.sources.state import STATES
from newswinnow.sources.store import sources
from newswinnow.sources.store.overview import SourceSummary, summaries
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Database

YIELD_DAYS = 7
NO_LIST = 0


class SourceOrder(StrEnum):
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
class SourceCriteria:
    text: str = ""
    state: str | None = None
    list_id: int | None = None
    yielding: Yield | None = None
    role: str | None = None

    def admit(self, source: SourceSummary) -> bool:
        return (
            self.state in (None, source.state)
            and self.role in (None, source.role)
            and self.list_id in (None, source.list_id or NO_LIST)
            and self.yielding in (None, Yield.SOME if source.articles else Yield.NONE)
            and all(word in f"{source.name} {source.url}".casefold() for word in self.text.casefold().split())
        )


@dataclass(frozen=True, slots=True)
class SourceYield:
    """A source with its articles of the last `YIELD_DAYS` days."""

    source: StoredSource
    articles: int
    flagged: int


@dataclass(frozen=True, slots=True)
class SourcePage:
    """`states` counts the sources that pass the other filters."""

    entries: list[SourceYield]
    total: int
    states: dict[str, int]
    cursor: str | None


# The worst health, the highest counts and the latest article come first.
_KEYS: dict[SourceOrder, Callable[[SourceSummary], Any]] = {
    SourceOrder.NAME: lambda row: 0,
    SourceOrder.HEALTH: lambda row: STATES.index(row.state),
    SourceOrder.LIST: lambda row: (row.list_name is None, (row.list_name or "").casefold()),
    SourceOrder.YIELD: lambda row: -row.articles,
    SourceOrder.FLAGGED: lambda row: -row.flagged,
    SourceOrder.LAST_ARTICLE: lambda row: -row.last_article_at.timestamp() if row.last_article_at else 0,
}


def page(
    database: Database,
    *,
    sort: SourceOrder = SourceOrder.NAME,
    reverse: bool = False,
    limit: int = 50,
    cursor: str | None = None,
    **filters: Any,
) -> SourcePage:
    """Return a page of the sources that pass the `filters`, which are fields of `SourceCriteria`."""
    [start] = inputs.read_cursor(cursor or "0", int)
    end = start + inputs.page_size(limit)
    criteria, key = SourceCriteria(**filters), _KEYS[inputs.choice(SourceOrder, sort)]
    with database.read() as connection:
        in_any_state = list(filter(replace(criteria, state=None).admit, summaries(connection, YIELD_DAYS)))
        rows = [row for row in in_any_state if criteria.state in (None, row.state)]
        rows.sort(key=lambda row: (key(row), row.name.casefold(), row.id), reverse=reverse)
        shown = rows[start:end]
        stored = {source.id: source for source in sources.load(connection, [row.id for row in shown])}
    counts = Counter(row.state for row in in_any_state)
    return SourcePage(
        [SourceYield(stored[row.id], row.articles, row.flagged) for row in shown if row.id in stored],
        len(rows),
        {state: counts[state] for state in STATES},
        str(end) if end < len(rows) else None,
    )


def ids(database: Database, **filters: Any) -> list[int]:
    """Return the id of every source that passes the filters."""
    with database.read() as connection:
        return [row.id for row in filter(SourceCriteria(**filters).admit, summaries(connection, YIELD_DAYS))]


def matching(database: Database, **filters: Any) -> list[StoredSource]:
    """Return every source that passes the filters, oldest first."""
    wanted = set(ids(database, **filters))
    with database.read() as connection:
        return [source for source in sources.every(connection) if source.id in wanted]
