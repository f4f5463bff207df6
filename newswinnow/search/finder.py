"""Searching, as the pages, the API, the command line and alerts all do it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import islice

from sqlalchemy import select

from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import InvalidInput
from newswinnow.inputs import MAX_PAGE, read_cursor, write_cursor
from newswinnow.search.index import DAY, Hit, Index, Order
from newswinnow.search.lookup import Names
from newswinnow.search.parser import parse
from newswinnow.search.query import Query
from newswinnow.storage.database import Database
from newswinnow.storage.tables import sources

FACETS = ("flagged", "status", "language", "domain", "type", "review", "source")
_BATCH = 500


@dataclass(frozen=True, slots=True)
class Results:
    """One page of hits. `cursor` leads to the next, if there is one."""

    articles: list[StoredArticle]
    cursor: str | None


@dataclass(frozen=True, slots=True)
class Overview:
    """All the hits, counted. A facet maps each value, as a query spells it, to its count, largest first."""

    total: int
    facets: dict[str, dict[str, int]]
    days: dict[date, int]


@dataclass(frozen=True, slots=True)
class Finder:
    database: Database
    index: Index

    def parse(self, text: str) -> Query:
        return parse(text, Names(self.database))

    def page(
        self, query: Query, order: Order = Order.NEWEST, limit: int = 25, cursor: str | None = None
    ) -> Results:
        if not 1 <= limit <= MAX_PAGE:
            raise InvalidInput(f"A page holds from 1 to {MAX_PAGE} articles.")
        hits = self.index.find(
            query, order, limit + 1, Hit(*read_cursor(cursor, float, int)) if cursor else None
        )
        last = hits[limit - 1] if len(hits) > limit else None
        return Results(self._load([hit.id for hit in hits[:limit]]), last and write_cursor(*last))

    def page_with_overview(self, query: Query, order: Order, cursor: str | None) -> tuple[Results, Overview]:
        """Both at once, since each is a wait for the index."""
        with ThreadPoolExecutor(1) as pool:
            overview = pool.submit(self.overview, query)
            return self.page(query, order, cursor=cursor), overview.result()

    def every(
        self, query: Query, order: Order = Order.NEWEST, limit: int | None = None
    ) -> Iterator[StoredArticle]:
        """Stream all the hits, or the first `limit`."""
        ids: Iterator[int]
        if limit and limit <= MAX_PAGE:
            ids = (hit.id for hit in self.index.find(query, order, limit))
        else:
            ids = islice(self.index.every_id(query, order), limit)
        while batch := list(islice(ids, _BATCH)):
            yield from self._load(batch)

    def count(self, query: Query) -> int:
        return self.index.count(query)

    def overview(self, query: Query) -> Overview:
        tallies = self.index.tally(query, [*FACETS[:-1], "source_id", "day"])
        with self.database.read() as connection:
            names = {row.id: row.name for row in connection.execute(select(sources.c.id, sources.c.name))}
        by_source: Counter[str] = Counter()
        for source_id, count in tallies["source_id"].items():
            by_source[names[source_id]] += count
        tallies["source"] = by_source
        tallies["flagged"] = {
            "true" if flagged else "false": count for flagged, count in tallies["flagged"].items()
        }
        return Overview(
            total=sum(tallies["flagged"].values()),
            facets={field: dict(Counter(tallies[field]).most_common()) for field in FACETS},
            days={
                datetime.fromtimestamp(day * DAY, UTC).date(): n for day, n in sorted(tallies["day"].items())
            },
        )

    def _load(self, ids: Sequence[int]) -> list[StoredArticle]:
        with self.database.read() as connection:
            return articles.load(connection, ids)
