"""Where a story was first published, and how sure that is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from newswinnow.stories.dating import LEEWAY, dating_of
from newswinnow.stories.story import Copy


@dataclass(frozen=True, slots=True)
class Appearance:
    """An outlet's first article of a story. `doubt` says why its own date cannot be relied on."""

    article_id: int
    source_id: int
    source: str
    role: str
    published: str | None
    first_seen: datetime
    doubt: str | None


@dataclass(frozen=True, slots=True)
class Origin(Appearance):
    """The earliest publication. Its `doubt` can also be about another outlet, which may have been earlier."""

    uncertain: bool


def timeline(copies: Iterable[Copy]) -> list[Appearance]:
    """Return the outlets of a story in the order in which they published it."""
    return [Appearance(*_appearance(copy), _doubt(copy)) for copy in first_at_each_outlet(copies)]


def origin_of(copies: Sequence[Copy]) -> Origin:
    first, *later = first_at_each_outlet(copies)
    doubts = (_doubt(first), *(_claim_to_be_earlier(copy, first) for copy in later))
    doubt = next(filter(None, doubts), None)
    return Origin(*_appearance(first), doubt, doubt is not None)


def delay_behind(first: Copy, copy: Copy) -> timedelta | None:
    """Return how long after the origin an outlet published, if the dates of both can be relied on."""
    is_known = not (_doubt(first) or _doubt(copy) or _claim_to_be_earlier(copy, first))
    return copy.appeared_at - first.appeared_at if is_known else None


def first_at_each_outlet(copies: Iterable[Copy]) -> list[Copy]:
    """Return the article with which each outlet took the story up, the earliest first."""
    firsts: dict[int, Copy] = {}
    for copy in sorted(copies, key=lambda copy: copy.appeared_at):
        firsts.setdefault(copy.source_id, copy)
    return list(firsts.values())


def _appearance(copy: Copy) -> tuple[int, int, str, str, str | None, datetime]:
    return copy.id, copy.source_id, copy.source, copy.role, copy.published, copy.seen


def _doubt(copy: Copy) -> str | None:
    if not (dating := dating_of(copy.published)):
        return f"{copy.source} gives no {'day' if copy.published else 'date'}."
    if dating.earliest > copy.seen + LEEWAY:
        return f"{copy.source} gives a date later than our first sight of it."
    if copy.backdated:
        return f"{copy.source} did not list it yet when we polled after its date."
    return None if dating.has_time else f"{copy.source} gives only the day."


def _claim_to_be_earlier(copy: Copy, first: Copy) -> str | None:
    """Return why a later outlet may really have been the first, if it may."""
    dating, first_dating = dating_of(copy.published), dating_of(first.published)
    if (
        dating
        and first_dating
        and min(first.seen, first_dating.latest) < dating.earliest <= copy.seen + LEEWAY
    ):
        return None
    return _doubt(copy) or f"The dates of {first.source} and {copy.source} do not show which came first."
