"""The calendars besides the Gregorian in which news is dated."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import jdatetime
from hijridate import Hijri
from nepali.constants import NEPALI_MONTHS_EN, NEPALI_MONTHS_NE
from nepali.date_converter import converter

from harvester.extraction.dates.words import MonthNames

_MONTHS = range(1, 13)
# The lengths of Nepal's months are announced year by year. Libraries' tables agree only on these years.
_ANNOUNCED_NEPALI_YEARS = range(2063, 2084)


@dataclass(frozen=True)
class Calendar:
    """A calendar is known by its languages and by its years, which lie far from the present one.

    `languages` is empty for any language. `names` is empty where the months are the Gregorian ones.
    """

    years: range
    to_gregorian: Callable[[int, int, int], date]
    languages: tuple[str, ...] = ()
    era: tuple[str, ...] = ()  # words that stand by the year
    needs_era: bool = False
    names: Callable[[int], list[str]] | None = None

    @cached_property
    def months(self) -> MonthNames | None:
        names = self.names
        return MonthNames((name, month) for month in _MONTHS for name in names(month)) if names else None


def _counted_from(year_zero: int) -> Callable[[int, int, int], date]:
    return lambda year, month, day: date(year + year_zero, month, day)


def _from_bikram_sambat(year: int, month: int, day: int) -> date:
    if year not in _ANNOUNCED_NEPALI_YEARS:
        raise ValueError(f"The months of {year} are not known.")
    return date(*converter.nepali_to_english(year, month, day))


GREGORIAN = Calendar(range(1900, 2100), date)
_BUDDHIST = Calendar(range(2443, 2643), _counted_from(-543), ("th", "lo", "km"), ("พ", "ศ", "ພ", "ສ"))
_MINGUO = Calendar(range(100, 190), _counted_from(1911), ("zh",), ("民國", "中華民國"))
_REIWA = Calendar(range(1, 82), _counted_from(2018), ("ja",), ("令和",), needs_era=True)
_HEISEI = Calendar(range(1, 32), _counted_from(1988), ("ja",), ("平成",), needs_era=True)
_PERSIAN = Calendar(
    range(1350, 1420),
    lambda year, month, day: jdatetime.date(year, month, day).togregorian(),
    ("fa", "ps", "ckb", "ku", "az", "mzn", "lrc"),
    names=lambda month: [jdatetime.date.j_months_fa[month - 1], jdatetime.date.j_months_en[month - 1]],
)
_HIJRI = Calendar(
    range(1420, 1501),
    lambda year, month, day: date(*Hijri(year, month, day).to_gregorian().datetuple()),
    ("ar", "fa", "ps", "ur"),
    names=lambda month: [Hijri(1440, month, 1).month_name(language) for language in ("ar", "en", "tr")],
)
_BIKRAM_SAMBAT = Calendar(
    range(2050, 2100),
    _from_bikram_sambat,
    ("ne",),
    ("वि", "सं", "साल", "गते"),
    names=lambda month: [NEPALI_MONTHS_NE[month - 1], NEPALI_MONTHS_EN[month - 1]],
)

# In order of preference, for a line that gives two dates. A Hijri day may be one off Umm al-Qura's.
CALENDARS = (GREGORIAN, _BUDDHIST, _MINGUO, _REIWA, _HEISEI, _PERSIAN, _HIJRI, _BIKRAM_SAMBAT)
