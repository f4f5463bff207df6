"""The stories that a search puts in a queue. A large result is taken in windows, the newest first."""

from typing import NamedTuple

from newswinnow.installation import Installation
from newswinnow.labels import Label
from newswinnow.reviews.queues.scope import QueueScope, QueueState
from newswinnow.reviews.store import queues
from newswinnow.search.index import Hit, Order
from newswinnow.search.query import And, Not, OneOf, Or, Query
from newswinnow.stories.store import stories

WINDOW = 2000  # articles

_IS_REVIEWED = OneOf("review", tuple(Label))


class Window(NamedTuple):
    """`story_ids` is None without a search. `end` is the last hit, if there are older ones."""

    story_ids: set[int] | None
    end: Hit | None


def window_of(
    installation: Installation,
    scope: QueueScope,
    after: Hit | None = None,
    until: Hit | None = None,
    size: int | None = None,
) -> Window:
    """Return the stories of the hits between two places. `until` keeps older ones out of later pages."""
    if not scope.q:
        return Window(None, None)
    size = size or WINDOW
    query = And((installation.finder.parse(scope.q), _in_state(installation, scope.state)))
    hits = installation.index.find(query, Order.SEEN, size + 1, after)
    end = max(filter(None, (until, hits[size - 1] if len(hits) > size else None)), default=None)
    story_ids = _stories_of(installation, [hit for hit in hits if not end or hit >= end])
    if after and story_ids:  # a story belongs to the window of its newest hit
        theirs = And((query, OneOf("story_id", tuple(story_ids))))
        newer = [hit for hit in installation.index.find(theirs, Order.SEEN, size) if hit >= after]
        story_ids -= _stories_of(installation, newer)
    return Window(story_ids, end)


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
