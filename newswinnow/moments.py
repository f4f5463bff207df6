"""Moments and durations, as people write them."""

import re
from datetime import UTC, date, datetime, timedelta

DAY = 86_400  # seconds
_UNITS = {
    "w": ("weeks", "week", "w"),
    "d": ("days", "day", "d"),
    "h": ("hours", "hour", "hrs", "hr", "h"),
    "m": ("minutes", "minute", "mins", "min", "m"),
    "s": ("seconds", "second", "secs", "sec", "s"),
}
_LENGTHS = {spelling: timedelta(**{names[0]: 1}) for names in _UNITS.values() for spelling in names}
_DURATION = re.compile(r"(\d{1,6}(?:\.\d+)?) *([a-z]+)", re.ASCII)


def now() -> datetime:
    return datetime.now(UTC)


def date_of(day: int) -> date:
    """Return the date of a day that is counted from 1970, in UTC."""
    return date(1970, 1, 1) + timedelta(days=day)


def day_of(moment: datetime) -> int:
    """Return the number of a moment's day, counted from 1970 in UTC."""
    return int(moment.timestamp()) // DAY


def start_of(day: int) -> datetime:
    return datetime.fromtimestamp(day * DAY, UTC)


def last_days(count: int) -> range:
    """Return the numbers of the last days, up to and including today."""
    tomorrow = day_of(now()) + 1
    return range(tomorrow - count, tomorrow)


def in_utc(iso: str) -> datetime:
    """Return the moment of an ISO 8601 date or time. One that names no zone is taken as UTC."""
    moment = datetime.fromisoformat(iso)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def parse_duration(text: str) -> timedelta | None:
    """Read `90s`, `15 min`, `2h`, `7d` or `1w`; None for anything else."""
    match = _DURATION.fullmatch(text.strip().lower())
    return float(match[1]) * _LENGTHS[match[2]] if match and match[2] in _LENGTHS else None


def format_duration(duration: timedelta) -> str:
    """Write whole seconds in the largest unit that loses nothing."""
    whole = timedelta(seconds=round(duration.total_seconds()))
    unit = next(unit for unit in _UNITS if not whole % _LENGTHS[unit])
    return f"{whole // _LENGTHS[unit]}{unit}"


def ago(moment: datetime) -> str:
    """Roughly how long ago, as in `3 hours ago`."""
    age = max(now() - moment, timedelta())
    unit = next((unit for unit in "dhm" if age >= _LENGTHS[unit]), "s")
    count = age // _LENGTHS[unit]
    return f"{count} {_UNITS[unit][count == 1]} ago"


def roughly(span: timedelta) -> str:
    """Return a length of time in minutes, hours or days, as in `3 hours`."""
    unit = "m" if span < _LENGTHS["h"] else "h" if span < 2 * _LENGTHS["d"] else "d"
    count = max(round(span / _LENGTHS[unit]), 1)
    return f"{count:,} {_UNITS[unit][count == 1]}"
