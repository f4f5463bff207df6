"""What an index does."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from newswinnow.articles.store.articles import StoredArticle
from newswinnow.search.query import Query

TEXT_WEIGHTS = {"title": 3.0, "author": 1.0, "body": 1.0}  # for relevance


class Order(StrEnum):
    NEWEST = "newest"  # by publication, or first sight where the page gave no date
    OLDEST = "oldest"
    SEEN = "seen"
    SCORE = "score"
    RELEVANCE = "relevance"


class Hit(NamedTuple):
    """An article's place in an order."""

    rank: float
    id: int


class Index(Protocol):
    """Holds what is needed to find articles. The articles themselves are read from SQL."""

    def put(self, articles: Sequence[StoredArticle]) -> dict[int, str]:
        """Write articles, unless a later revision is there. Return the reason for each refused id."""

    def remove(self, ids: Collection[int]) -> None: ...

    def rebuilding(self) -> AbstractContextManager["Index"]:
        """Return an index to fill with every article, which then replaces this one. Searches go on."""

    def find(self, query: Query, order: Order, limit: int, after: Hit | None = None) -> list[Hit]: ...

    def every_id(self, query: Query, order: Order) -> Iterator[int]: ...

    def count(self, query: Query) -> int: ...

    def tally(self, query: Query, fields: Collection[str]) -> dict[str, dict[Any, int]]:
        """Return the number of hits for each value of each field: a keyword field, or a whole number."""

    def tally_days(self, query: Query, parts: Sequence[Query]) -> list[dict[int, int]]:
        """Return, for each of the parts, how many hits that also match it fall on each `day`."""
