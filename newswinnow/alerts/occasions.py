"""What an alert is about. A search alerts when something new happens to one of its hits, once on each topic.

An article's arrival counts for every search, and its topic is the story. A query that asks for a field of
`OCCASIONS` also hears of what that field's function returns, on the topics that it gives.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from newswinnow.alerts.store import happenings
from newswinnow.alerts.store.happenings import Happening, Sighting
from newswinnow.search.query import And, OneOf, Or, Query
from newswinnow.storage.database import Connection

REMEMBERED = timedelta(days=365)  # an alert is forgotten after this, so nothing older is news

Occasion = Callable[[Connection, Collection[int]], list[Happening]]

# Where several have happened to an article, the first one here gives its topics.
OCCASIONS: dict[str, Occasion] = {
    "removed": happenings.removals,
    "debunked": happenings.repeats,
    "repeats": happenings.repeats,
    "factcheck": happenings.repeats,
    "review": happenings.reviews,
    "assignee": happenings.assignments,
}


class Reach(NamedTuple):
    """When a story reached the number of outlets that a search waits for, and how many it has now."""

    at: datetime
    outlets: int


def occasions_of(query: Query) -> list[Occasion]:
    """Return the occasions on which the query alerts, the most particular first."""
    asked = set(_fields_asked_for(query))
    return [*(occasion for field, occasion in OCCASIONS.items() if field in asked), happenings.arrivals]


def news(
    by_occasion: Iterable[Sequence[Happening]], since: datetime, reach: Mapping[int, Reach | None]
) -> list[Happening]:
    """Return what has happened to each article since a moment, on the first occasion that has anything.

    What happened before its story had the `reach` is news from that time on.
    """
    found: list[Happening] = []
    for happened in by_occasion:
        covered = {each.article_id for each in found}
        for each in happened:
            reached = reach[each.article_id]
            if each.article_id not in covered and since <= max(each.at, reached.at if reached else each.at):
                found.append(each)
    return found


def reaching(sightings: Sequence[Sighting], outlets: int, article_ids: Collection[int]) -> dict[int, Reach]:
    """Return the reach of the stories that have so many outlets, given their articles in order of sight.

    The keys are those stories' `article_ids`, and their articles from before they had the outlets.
    """
    first_seen: dict[int, dict[int, datetime]] = defaultdict(dict)
    for each in sightings:
        first_seen[each.story_id].setdefault(each.source_id, each.seen)
    by_story = {
        story: Reach(list(by_outlet.values())[outlets - 1], len(by_outlet))
        for story, by_outlet in first_seen.items()
        if len(by_outlet) >= outlets
    }
    return {
        each.article_id: reach
        for each in sightings
        if (reach := by_story.get(each.story_id))
        and (each.article_id in article_ids or each.seen <= reach.at)
    }


def _fields_asked_for(query: Query) -> Iterator[str]:
    match query:
        case OneOf(field, _):
            yield field
        case And(parts) | Or(parts):
            for part in parts:
                yield from _fields_asked_for(part)
