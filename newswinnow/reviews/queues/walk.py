"""Going through a queue row by row, as its pages and an analyst's round both do."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Self

from newswinnow.inputs import cursor_pattern, read_cursor, write_cursor
from newswinnow.reviews.queues.scope import QueueScope
from newswinnow.reviews.queues.search_window import Window
from newswinnow.reviews.queues.turns import ONE_ROW_IN, TOP, Place, QueueEntry, Turns, in_turn
from newswinnow.reviews.store import queues
from newswinnow.search.index import Hit
from newswinnow.storage.database import Connection

SAMPLE_EVERY = 5  # rows
_FEWEST_SAMPLED = 5  # however short the queue is

_FIXED, _TURN = (int, float, float, int, float, int), (int, float, int)
_NO_HIT = Hit(0.0, 0)
CURSOR_PATTERN = f"{cursor_pattern(*_FIXED)}(_{cursor_pattern(*_TURN)}){{0,{ONE_ROW_IN}}}"


class QueueCursor(NamedTuple):
    """How far a walk has come. `lot` is that of its last random story. The hits bound its window."""

    rows: int = 0
    lot: float = 0.0
    after: Hit | None = None
    until: Hit | None = None
    turns: Turns = ()

    @classmethod
    def read(cls, text: str | None) -> Self:
        if not text:
            return cls()
        turns = min((text.count("_") + 1 - len(_FIXED)) // len(_TURN), ONE_ROW_IN)
        rows, lot, *rest = read_cursor(text, *_FIXED, *_TURN * turns)
        after, until = (Hit(*rest[at : at + 2]) if rest[at + 1] else None for at in (0, 2))
        triples = zip(rest[4::3], rest[5::3], rest[6::3], strict=True)
        return cls(rows, lot, after, until, tuple((outlet, Place(*place)) for outlet, *place in triples))

    def __str__(self) -> str:
        turns = (number for source_id, place in self.turns for number in (source_id, *place))
        return write_cursor(self.rows, self.lot, *self.after or _NO_HIT, *self.until or _NO_HIT, *turns)


class QueueStep(NamedTuple):
    """`cursor` leads on from the entry."""

    entry: QueueEntry
    cursor: QueueCursor
    is_random: bool


def walk(
    connection: Connection,
    scope: QueueScope,
    window: Window,
    cursor: QueueCursor,
    free_for: int | None = None,
    taken: Collection[int] = (),
) -> Iterator[QueueStep]:
    """Yield the rest of a window's stories. In a queue with a sample, every fifth is a random one.

    Those in `taken` are passed over, and with `free_for` so are those that are assigned to other users.
    """
    cursor = cursor._replace(until=window.end)
    highest = max((place for _, place in cursor.turns), default=TOP)
    entries = queues.entries(connection, scope, window.story_ids, highest, free_for)
    ranked = in_turn((entry for entry in entries if entry.place.story_id not in taken), cursor.turns)
    coming = next(ranked, None)
    while True:
        to_sample = SAMPLE_EVERY - cursor.rows % SAMPLE_EVERY
        is_due = to_sample == 1 or (not coming and cursor.rows < _FEWEST_SAMPLED * SAMPLE_EVERY)
        if scope.is_sampling and is_due and (drawn := queues.draw(connection, scope.age, cursor.lot, taken)):
            cursor = cursor._replace(rows=cursor.rows + to_sample, lot=drawn[0])
            yield QueueStep(drawn[1], cursor, True)
        elif coming:
            cursor = cursor._replace(rows=cursor.rows + 1, turns=coming[1])
            yield QueueStep(coming[0], cursor, False)
            coming = next(ranked, None)
        else:
            return
