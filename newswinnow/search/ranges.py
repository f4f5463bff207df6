"""The values of `published:`, `seen:` and `score:`."""

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from newswinnow.errors import InvalidInput
from newswinnow.moments import in_utc, now, parse_duration

Bounds = tuple[float | None, float | None]
Stretch = Callable[[str], tuple[float, float]]

_COMPARISON = re.compile(r"([<>]=?)(.+)")
_BETWEEN = re.compile(r"(.*?)\.\.(.*)|\[\s*(\S+)\s+TO\s+(\S+)\s*\]", re.IGNORECASE)
_CALENDAR = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")


def moment_bounds(text: str) -> Bounds:
    """Return a period's bounds. An age means since then, and a date during it. Raises ValueError."""
    if parse_duration(text) is not None:
        text = f">={text}"
    return _bounds(text, _moment) or _moment(text)


def start_of_period(text: str) -> datetime:
    """Return the moment at which an age, a date or a time begins."""
    try:
        return datetime.fromtimestamp(_moment(text.strip())[0], UTC)
    except ValueError:
        raise InvalidInput("Since takes an age such as 24h or 7d, or a date such as 2026-03-31.") from None


def score_bounds(text: str) -> Bounds:
    """Return the bounds of a range of scores. One score means at least that. Raises ValueError."""
    return _bounds(text, _score) or (_score(text)[0], None)


def _bounds(text: str, stretch: Stretch) -> Bounds | None:
    if comparison := _COMPARISON.fullmatch(text):
        start, end = stretch(comparison[2])
        sides: dict[str, Bounds] = {
            ">=": (start, None),
            ">": (end, None),
            "<": (None, start),
            "<=": (None, end),
        }
        return sides[comparison[1]]
    if between := _BETWEEN.fullmatch(text):
        first, last = (
            None if end in ("", "*") else stretch(end) for end in between.groups() if end is not None
        )
        if first and last:
            first, last = sorted([first, last])  # ages read naturally in either order
        return first and first[0], last and last[1]
    return None


def _moment(text: str) -> tuple[float, float]:
    """Return the seconds that a date, a time or an age covers."""
    try:
        if calendar := _CALENDAR.fullmatch(text):
            year, month, day = calendar.groups()
            start = datetime(int(year), int(month or 1), int(day or 1), tzinfo=UTC)
            if day:
                end = start + timedelta(days=1)
            else:
                end = (start + timedelta(days=31 if month else 366)).replace(day=1)
            return int(start.timestamp()), int(end.timestamp())
        age = parse_duration(text)
        second = math.floor((in_utc(text) if age is None else now() - age).timestamp())
    except OverflowError as error:
        raise ValueError(text) from error
    return second, second + 1


def _score(text: str) -> tuple[float, float]:
    score = float(text)
    if not 0 <= score <= 1:
        raise ValueError(text)
    return score, math.nextafter(score, 2)
