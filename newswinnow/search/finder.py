"""Searching, as the pages, the API, the command line and alerts all do it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice

from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.inputs import MAX_PAGE, page_size, read_cursor, write_cursor
from newswinnow.moments import date_of
from newswinnow.search.fields import FACETS
from newswinnow.search.index import Hit, Index, Order
from newswinnow.search.lookup import NameLookup
from newswinnow.search.parser import parse
from newswinnow.search.query import Query
from newswinnow.storage.database import Database

_BATCH = 500


@dataclass(frozen=True, slots=True)
class Results:
    """One page of hits. `cursor` leads to the next, if there is one."""

    articles: list[StoredArticle]
    cursor: str | None


@dataclass(frozen=True, slots=True)
class Overview:
    """All the hits, counted. A facet maps each value, as a query spells it, to its count."""

    total: int
    facets: dict[str, dict[str, int]]
    days: dict[date, int]


@dataclass(frozen=True, slots=True)
class Finder:
    database: Database
    index: Index

    def parse(self, text: str) -> Query:
        return parse(text, NameLookup(self.database))

    def page(
        self, query: Query, order: Order = Order.NEWEST, limit: int = 25, cursor: str | None = None
    ) -> Results:
        after = Hit(*read_cursor(cursor, float, int)) if cursor else None
        hits = self.index.find(query, order, page_size(limit) + 1, after)
        following = write_cursor(*hits[limit - 1]) if len(hits) > limit else None
        return Results(self._load([hit.id for hit in hits[:limit]]), following)

    def page_with_overview(self, query: Query, order: Order, cursor: str | None) -> tuple[Results, Overview]:
        """Return a page of hits and the counts of them all, which the index works out side by side."""
        with ThreadPoolExecutor(1) as pool:
            overview = pool.submit(copy_context().run, self.overview, query)  # under the same deadline
            return self.page(query, order, cursor=cursor), overview.result()

    def every(
        self, query: Query, order: Order = Order.NEWEST, limit: int | None = None
    ) -> Iterator[StoredArticle]:
        """Yield all the hits, or the first `limit`."""
        return chain.from_iterable(self.batches(query, order, limit))

    def batches(self, query: Query, order: Order, limit: int | None = None) -> Iterator[list[StoredArticle]]:
        """Yield all the hits, or the first `limit`, a few hundred at a time."""
        ids: Iterator[int]
        if limit and limit <= MAX_PAGE:
            ids = (hit.id for hit in self.index.find(query, order, limit))
        else:
            ids = islice(self.index.every_id(query, order), limit)
        while batch := list(islice(ids, _BATCH)):
            yield self._load(batch)

    def count(self, query: Query) -> int:
        return self.index.count(query)

    def overview(self, query: Query) -> Overview:
        tallies = self.index.tally(query, {"day", *(field.indexed_as for field in FACETS.values())})
        total, lookup = sum(tallies["day"].values()), NameLookup(self.database)
        return Overview(
            total,
            facets={
                name: field.counts(tallies[field.indexed_as], lookup.names(name), total)
                for name, field in FACETS.items()
            },
            days={date_of(day): count for day, count in sorted(tallies["day"].items())},
        )

    def _load(self, ids: Sequence[int]) -> list[StoredArticle]:
        with self.database.read() as connection:
            return articles.load(connection, ids)
