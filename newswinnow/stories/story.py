"""A story's articles as plain values, and what they add up to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from newswinnow.stories.dating import dating_of

SLICES = 12


class Copy(NamedTuple):
    """One article of a story. Its verdict is the latest, which an edit keeps until it is scored again."""

    story_id: int
    id: int
    version: int
    source_id: int
    source: str
    role: str
    seen: datetime
    published: str | None
    backdated: bool
    review: str | None
    score: float | None
    flagged: bool

    @property
    def appeared_at(self) -> datetime:
        """The time by which it was out: that of its own date, or our first sight if that is earlier."""
        dating = dating_of(self.published)
        return min(self.seen, dating.likely) if dating else self.seen


@dataclass(frozen=True, slots=True)
class Spread:
    """`spread` counts the articles in equal slices of the time from `first_seen` to `last_seen`.

    `by_publication` does so for the `spread_seconds` from the first publication to the last.
    """

    articles: int
    outlets: int
    first_source: str
    first_seen: datetime
    last_seen: datetime
    spread: list[int]
    by_publication: list[int]
    spread_seconds: float


def lead_of(copies: Iterable[Copy]) -> Copy:
    """Return the article that stands for a story: the first of those with the highest score."""
    return max(copies, key=lambda copy: (copy.flagged, copy.score is not None, copy.score or 0))


def count_outlets(copies: Iterable[Copy]) -> int:
    return len({copy.source_id for copy in copies})


def spread_of(copies: Sequence[Copy]) -> Spread:
    """Return the spread of a story whose articles are given in the order in which they were seen."""
    seen, appeared = [copy.seen for copy in copies], sorted(copy.appeared_at for copy in copies)
    return Spread(
        articles=len(copies),
        outlets=count_outlets(copies),
        first_source=copies[0].source,
        first_seen=seen[0],
        last_seen=seen[-1],
        spread=_in_slices(seen),
        by_publication=_in_slices(appeared),
        spread_seconds=(appeared[-1] - appeared[0]).total_seconds(),
    )


def _in_slices(in_order: Sequence[datetime]) -> list[int]:
    first, last = in_order[0], in_order[-1]
    slices = [0] * SLICES
    for moment in in_order:
        share = (moment - first) / (last - first) if last > first else 0
        slices[min(int(share * SLICES), SLICES - 1)] += 1
    return slices
