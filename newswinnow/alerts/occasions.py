"""What an alert is about. A search alerts when something new happens to one of its hits, once on each topic.

An article's arrival counts for every search, and its topic is the story. A query that asks for a field of
`OCCASIONS` also hears of what that field's function returns, on the topics that it gives.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import datetime

from newswinnow.alerts.store import happenings
from newswinnow.alerts.store.happenings import Happening
from newswinnow.search.query import And, OneOf, Or, Query
from newswinnow.storage.database import Connection

Occasion = Callable[[Connection, Collection[int]], list[Happening]]

# Where several have happened to an article, the first one here gives its topics.
OCCASIONS: dict[str, Occasion] = {
    "removed": happenings.removals,
    "review": happenings.reviews,
}


def occasions_of(query: Query) -> list[Occasion]:
    """Return the occasions on which the query alerts, the most particular first."""
    asked = set(_fields_asked_for(query))
    return [*(occasion for field, occasion in OCCASIONS.items() if field in asked), happenings.arrivals]


def news(by_occasion: Sequence[Sequence[Happening]], since: datetime) -> Mapping[int, Sequence[str]]:
    """Return each article's topics, from the first occasion that has happened to it since a moment."""
    topics: dict[int, list[str]] = {}
    for happened in by_occasion:
        recent = [each for each in happened if each.at >= since and each.article_id not in topics]
        for each in recent:
            topics.setdefault(each.article_id, []).append(each.topic)
    return topics


def _fields_asked_for(query: Query) -> Iterator[str]:
    match query:
        case OneOf(field, _):
            yield field
        case And(parts) | Or(parts):
            for part in parts:
                yield from _fields_asked_for(part)
