"""Putting a ranked queue in an order in which no outlet crowds out the others."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

ONE_ROW_IN = 5  # for each outlet, while others wait


class Place(NamedTuple):
    """A story's place by rank, where the greater comes first."""

    rank: float
    story_id: int


class QueueEntry(NamedTuple):
    place: Place
    source_id: int
    article_id: int


# The last outlets that had a turn, oldest first, each with the place that it has reached. No other outlet is
# held back, so this is all that it takes to go on.
Turns = tuple[tuple[int, Place], ...]
TOP = Place(1e14, 0)


def in_turn(ranked: Iterable[QueueEntry], turns: Turns = ()) -> Iterator[tuple[QueueEntry, Turns]]:
    """Yield the entries that come after `turns`, each with the turns that it leaves.

    An outlet's next story waits until four other outlets have had one, or until there are no others.
    """
    reached, others_reached = dict(turns), min((place for _, place in turns), default=TOP)
    coming = (entry for entry in ranked if entry.place < reached.get(entry.source_id, others_reached))
    held_back: dict[int, deque[QueueEntry]] = defaultdict(deque)
    while True:
        recent = [source_id for source_id, _ in turns]
        resting = recent[1 - ONE_ROW_IN :]
        if not any(held_back[source_id] for source_id in recent if source_id not in resting):
            for entry in coming:
                held_back[entry.source_id].append(entry)
                if entry.source_id not in resting:
                    recent.insert(0, entry.source_id)
                    break
        if not (due := next(filter(None, map(held_back.get, recent)), None)):
            return
        entry = due.popleft()
        earlier = (turn for turn in turns if turn[0] != entry.source_id)
        turns = (*earlier, (entry.source_id, entry.place))[-ONE_ROW_IN:]
        yield entry, turns
