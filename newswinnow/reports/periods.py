"""A stretch of days, cut into days, weeks or months."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from itertools import groupby

from newswinnow.errors import InvalidInput
from newswinnow.moments import DAY, date_of
from newswinnow.search.query import Range

MAX_PERIODS = 400
MAX_DAYS = 20 * 366


class Step(StrEnum):
    DAY = "day"
    WEEK = "week"  # from Monday
    MONTH = "month"


@dataclass(frozen=True, slots=True)
class DateSpan:
    """The days from `first` to `last`, both included, in UTC."""

    first: date
    last: date

    @property
    def days(self) -> range:
        epoch = date_of(0)
        return range((self.first - epoch).days, (self.last - epoch).days + 1)

    @property
    def query(self) -> Range:
        """The articles that were published then, or first seen then if they have no date."""
        return Range("date", self.days.start * DAY, self.days.stop * DAY)

    @property
    def term(self) -> str:
        """`query`, as the query language spells it."""
        return f"date:{self.first}" + f"..{self.last}" * (self.first != self.last)

    def total(self, by_day: Mapping[int, int]) -> int:
        return sum(by_day.get(day, 0) for day in self.days)


def span_until(last: date, first: date | None, usual_days: int) -> DateSpan:
    """Return the span between two days. Without the first, it has the usual length."""
    first = first or last - timedelta(days=min(usual_days, last.toordinal()) - 1)
    if not 0 <= (last - first).days < MAX_DAYS:
        raise InvalidInput(f"A period must start before it ends, and last at most {MAX_DAYS // 366} years.")
    return DateSpan(first, last)


def fitting_step(span: DateSpan) -> Step:
    return Step.DAY if len(span.days) <= 92 else Step.WEEK if len(span.days) <= 2 * 366 else Step.MONTH


def cut(span: DateSpan, step: Step) -> list[DateSpan]:
    """Return the span's days, weeks or months. The first and the last may be parts of one."""
    key = {
        Step.DAY: date.toordinal,
        Step.WEEK: lambda day: day.isocalendar()[:2],
        Step.MONTH: lambda day: (day.year, day.month),
    }[step]
    groups = [list(days) for _, days in groupby(map(date_of, span.days), key)]
    if len(groups) > MAX_PERIODS:
        raise InvalidInput(f"That is more than {MAX_PERIODS} {step}s: choose a longer step.")
    return [DateSpan(days[0], days[-1]) for days in groups]
