"""Counts over time, as the bars of `parts/chart.html` and the lines of `parts/lines.html`."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from flask import Flask

from newswinnow.reports.comparison import QueryComparison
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
    """Return a bar for each day, month or year, whichever is the finest that fits, with or without hits."""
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


def axis_top(comparison: QueryComparison, measure: str) -> float:
    """Return a round number that no line passes. All groups share it, and half of it is round too."""
    drawn = (getattr(series, f"{measure}s") for group in comparison.groups for series in group.series)
    highest = max((value or 0 for values in drawn for value in values), default=0) or 1
    power = 10 ** math.floor(math.log10(highest))
    rounds = (each * power for each in (1, 2, 3, 4, 6, 8, 10) if measure == "share" or each * power % 2 == 0)
    return next(each for each in rounds if each >= highest)


def line_path(values: Sequence[float | None], top: float) -> str:
    """Return an SVG path in a box of 100 by 100. A missing value breaks it, and a lone one is a dash."""
    steps = []
    for at, (before, value) in enumerate(pairwise([None, *values])):
        if value is not None:
            point = f"{100 * (at + 0.5) / len(values):.2f} {100 - 100 * value / top:.2f}"
            steps.append(f"M{point}m-.6 0h1.2m-.6 0" if before is None else f"L{point}")
    return "".join(steps)


def install(app: Flask) -> None:
    app.jinja_env.globals |= {"axis_top": axis_top, "line_path": line_path}
