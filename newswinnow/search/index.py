"""What an index does, and what it is told of each article."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from newswinnow.articles.store.articles import StoredArticle
from newswinnow.search.query import Query
from newswinnow.search.words import words

DAY = 86_400
TEXT_WEIGHTS = {"title": 3.0, "author": 1.0, "body": 1.0}  # for relevance
_BETWEEN_AUTHORS = " ¦ "  # never a word of a query, so no phrase runs from one name into the next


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
        """Write articles, unless a later revision is there. Returns the reason for each refused id."""

    def remove(self, ids: Collection[int]) -> None: ...

    def rebuilding(self) -> AbstractContextManager["Index"]:
        """An index to fill with every article, which replaces this one. Searches go on meanwhile."""

    def find(self, query: Query, order: Order, limit: int, after: Hit | None = None) -> list[Hit]: ...

    def every_id(self, query: Query, order: Order) -> Iterator[int]: ...

    def count(self, query: Query) -> int: ...

    def tally(self, query: Query, fields: Sequence[str]) -> dict[str, dict[Any, int]]:
        """Count the hits by each value of each of `fields`, which are keys of `attributes`."""


def attributes(article: StoredArticle) -> dict[str, Any]:
    """The values that queries filter, count and sort by."""
    published = int(moment.timestamp()) if (moment := article.published_at) else None
    seen = int(article.seen.timestamp())
    date = seen if published is None else published
    labels = {name: getattr(article, name) for name in ("language", "domain", "type", "status", "review")}
    return {
        "id": article.id,
        "source_id": article.source_id,
        "story_id": article.story_id,
        "published": published,
        "seen": seen,
        "date": date,
        "day": date // DAY,
        "score": article.score,
        "flagged": article.flagged,
        **{name: label and label.lower() for name, label in labels.items()},
    }


def text_fields(article: StoredArticle) -> dict[str, str]:
    """The words of each text field, separated by spaces."""
    return {
        "title": " ".join(words(article.title or "")),
        "author": _BETWEEN_AUTHORS.join(" ".join(words(author)) for author in article.authors),
        "body": " ".join(words(article.body)),
    }
