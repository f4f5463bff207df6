"""Counts over time, as the bars that `parts/chart.html` draws."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from newswinnow.reports.dashboard import Day

_MOST_BARS = 96
_FEWEST_DAYS = 14


class Bar(NamedTuple):
    period: str  # a day, a month or a year, as a query spells it
    total: int
    flagged: int = 0


def of_days(days: Sequence[Day]) -> list[Bar]:
    return [Bar(day.day.isoformat(), day.articles, day.flagged) for day in days]


def of_hits(days: Mapping[date, int]) -> list[Bar]:
    """By day, month or year: the finest that fits. Periods without a hit have a bar too."""
    if not days:
        return []
    first, last = min(days), max(days)
    span = (last - first).days + 1
    if span <= _MOST_BARS:
        back = min(max(span, _FEWEST_DAYS), last.toordinal())
        periods = [(last - timedelta(days=count)).isoformat() for count in reversed(range(back))]
    else:
        months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
        periods = [f"{month // 12:04}-{month % 12 + 1:02}" for month in months]
        if len(periods) > _MOST_BARS:
            periods = [f"{year:04}" for year in range(first.year, last.year + 1)]
    counts: Counter[str] = Counter()
    for day, count in days.items():
        counts[day.isoformat()[: len(periods[0])]] += count
    return [Bar(period, counts[period]) for period in periods]
