"""The stories that a search puts in a queue. A large result is taken in windows, the newest first.

The first window also has the hits that rank highest, so that none waits behind thousands of newer ones.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from newswinnow.installation import Installation
from newswinnow.labels import Label
from newswinnow.moments import now
from newswinnow.reviews.queues.scope import QueueScope, QueueState
from newswinnow.reviews.store import queues
from newswinnow.search.index import Hit, Order
from newswinnow.search.query import And, Not, OneOf, Or, Query, Range
from newswinnow.stories.store import stories

WINDOW = 2000  # articles
_LEADERS = 500  # stories
_LEADING_FOR = timedelta(days=14)  # after which a flagged story ranks below a new one with no reason

_IS_REVIEWED = OneOf("review", tuple(Label))


class Window(NamedTuple):
    """`story_ids` is None without a search. `end` is the last hit, if there are older ones."""

    story_ids: set[int] | None
    end: Hit | None


def window_of(
    installation: Installation, scope: QueueScope, after: Hit | None = None, until: Hit | None = None
) -> Window:
    """Return the stories of the hits between two places. `until` keeps older ones out of later pages."""
    if not scope.q:
        return Window(None, None)
    query = _query_of(installation, scope)
    story_ids, end = _between(installation, query, WINDOW, after, until)
    if after and story_ids:  # a story belongs to the window of its newest hit
        theirs = And((query, OneOf("story_id", tuple(story_ids))))
        newer = [hit for hit in installation.index.find(theirs, Order.SEEN, WINDOW) if hit >= after]
        story_ids -= _stories_of(installation, newer)
    leaders = _leaders(installation, query) if (after or end) and scope.state == QueueState.OPEN else set()
    return Window(story_ids - leaders if after else story_ids | leaders, end)


def newest(installation: Installation, scope: QueueScope, size: int) -> Window:
    """Return the stories of a search's newest hits."""
    return Window(*_between(installation, _query_of(installation, scope), size, None, None))


def _query_of(installation: Installation, scope: QueueScope) -> Query:
    """Return the search with the scope's filters, lest a window be filled with hits that they leave out."""
    parts = [installation.finder.parse(scope.q), _in_state(installation, scope.state)]
    if scope.age:
        parts.append(_seen_since(now() - scope.age))
    if scope.assignee_id and scope.state == QueueState.OPEN:
        with installation.database.read() as connection:
            parts.append(OneOf("story_id", tuple(queues.highest(connection, WINDOW, scope.assignee_id))))
    return And(tuple(parts))


def _between(
    installation: Installation, query: Query, size: int, after: Hit | None, until: Hit | None
) -> tuple[set[int], Hit | None]:
    # A search costs what its period does, and one day holds a whole window of a common word.
    last_day = And((query, _seen_since(now() - timedelta(days=1))))
    hits = installation.index.find(last_day, Order.SEEN, size + 1, after)
    if len(hits) <= size:
        hits = installation.index.find(query, Order.SEEN, size + 1, after)
    end = max(filter(None, (until, hits[size - 1] if len(hits) > size else None)), default=None)
    return _stories_of(installation, [hit for hit in hits if not end or hit >= end]), end


def _leaders(installation: Installation, query: Query) -> set[int]:
    """Return those of the highest waiting stories of the whole desk that have a recent hit."""
    with installation.database.read() as connection:
        highest = queues.highest(connection, _LEADERS)
    if not highest:
        return set()
    since = max(min(highest.values()), now() - _LEADING_FOR)  # a search costs what its period does
    theirs = And((query, OneOf("story_id", tuple(highest)), _seen_since(since)))
    return _stories_of(installation, installation.index.find(theirs, Order.SEEN, WINDOW))


def _seen_since(moment: datetime) -> Query:
    return Range("seen", int(moment.timestamp()), None)


def _in_state(installation: Installation, state: QueueState) -> Query:
    """Return what narrows the hits to those worth asking SQL about, which alone has the last word."""
    if state == QueueState.REVIEWED:
        return _IS_REVIEWED
    with installation.database.read() as connection:
        reopened = queues.reopened(connection, WINDOW)
    unsettled = Not(Or((_IS_REVIEWED, OneOf("dismissed", ("true",)))))
    return Or((unsettled, OneOf("story_id", tuple(reopened)))) if reopened else unsettled


def _stories_of(installation: Installation, hits: list[Hit]) -> set[int]:
    with installation.database.read() as connection:
        return set(filter(None, stories.story_ids_of(connection, [hit.id for hit in hits]).values()))
