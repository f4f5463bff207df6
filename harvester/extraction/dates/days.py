"""Find a year, a month and a day among the numbers and words of a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache

from harvester.extraction.dates.calendars import CALENDARS, GREGORIAN, Calendar
from harvester.extraction.dates.words import (
    DateWords,
    date_words,
    locale_of,
    puts_day_first,
    shared_month_names,
    words_of,
)

# A month that is no word of the page's languages is looked up in these, which templates and feeds use.
_WIDESPREAD = (
    "ar", "cs", "da", "de", "es", "fi", "fr", "hr", "id", "it", "nl", "pl", "pt", "ro", "ru", "tr", "uk",
)  # fmt: skip
# Text in one of these languages is often taken for the other, whose months have other names.
_MISTAKEN_FOR = {"bs": "hr", "sr": "hr", "hr": "bs", "ms": "id", "id": "ms"}
# Words that join a date's parts whatever the page's language, or that the CLDR's formats leave out.
_FILLERS = frozenset(words_of("of de del 年 月 日 년 월 일 năm tháng"))
# A number, with an ending such as that of "9th", "1er" or "9-го".
_NUMBER = re.compile(r"(\d+)(?:(?:st|nd|rd|th|er|e|[ºª]|-?[а-яη]{1,2}|ই|শে|লা|রা|ঠা)(?!\w))?", re.I)
_SECOND_NAME = re.compile(r"(?<=[\u0621-\u064a]) ?/ ?[\u0621-\u064a ]+")  # Arabic news gives a month two
_ELISION = re.compile(r"[\s,]['’‘]$")  # in "9 Mar ’24", but not in "dell’11 marzo"
_CLOSING_QUOTE = re.compile("['’]")
_MOST_NAME_WORDS = 3
_LONGEST_GAP = 40
_MARKS = ("/", "-", ".")
_RECENT_YEARS = 40  # a year of two digits lies this far into its century at most
_BUDDHIST_CENTURY, _CENTURY = 2500, 2000


@dataclass(frozen=True)
class PageLanguages:
    """The language tags in which a date may be written, the likeliest first."""

    tags: tuple[str, ...]

    @cached_property
    def codes(self) -> list[str]:
        return list(dict.fromkeys(locale.language for tag in self.tags if (locale := locale_of(tag))))

    @cached_property
    def words(self) -> list[DateWords]:
        neighbours = [_MISTAKEN_FOR[code] for code in self.codes if code in _MISTAKEN_FOR]
        return [date_words(code) for code in dict.fromkeys([*self.codes, *neighbours, "en"])]

    @cached_property
    def calendars(self) -> list[Calendar]:
        return [c for c in CALENDARS if not c.languages or not set(c.languages).isdisjoint(self.codes)]

    def has_own_year(self, year: int) -> bool:
        """Return whether a year is one of these languages' own calendars, as 2080 is in Nepali."""
        return any(year in calendar.years for calendar in self.calendars if calendar is not GREGORIAN)

    @cached_property
    def fillers(self) -> frozenset[str]:
        return _FILLERS.union(*(words.fillers for words in self.words), *(c.era for c in self.calendars))

    @cached_property
    def periods(self) -> dict[str, range]:
        return {name: hours for words in reversed(self.words) for name, hours in words.periods.items()}

    @cached_property
    def puts_day_first(self) -> bool:
        """Return whether the first language does so, in the region that a tag names for it."""
        locales = [locale for tag in self.tags if (locale := locale_of(tag))]
        own = [locale for locale in locales if locale.language == self.codes[0]]
        return any(map(puts_day_first, [locale for locale in own if locale.territory] or own))


page_languages = lru_cache(maxsize=512)(PageLanguages)


@dataclass(frozen=True, slots=True)
class FoundDay:
    """A day, and where in the line it is written."""

    day: date
    start: int
    end: int


def find_day(line: str, languages: PageLanguages, *, day_first: bool, is_timed: bool) -> FoundDay | None:
    """Return the first whole date in a line from which the times have been blanked out.

    Unless `day_first` settles it, 03/04/2024 is no date. Only a line that `is_timed` may say "9 Mar 24".
    """
    numbers = list(_NUMBER.finditer(line))
    edges = [0, *(edge for number in numbers for edge in number.span()), len(line)]
    gaps = [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for calendar in languages.calendars:
        reader = _DayReader(calendar, languages, day_first, is_timed)
        for at in range(len(numbers) - 1):
            values, around = [number[1] for number in numbers[at : at + 3]], gaps[at : at + 4]
            for year, month, day, count in reader.readings(values, around):
                try:
                    found = calendar.to_gregorian(year, month, day)
                except (ValueError, OverflowError):
                    continue
                return FoundDay(found, numbers[at].start(), numbers[at + count - 1].end())
    return None


@dataclass(frozen=True, slots=True)
class _DayReader:
    """Reads neighbouring numbers, and the gaps before, between and after them, as a date in one calendar."""

    calendar: Calendar
    languages: PageLanguages
    day_first: bool
    is_timed: bool

    def readings(self, values: list[str], gaps: list[str]) -> Iterator[tuple[int, int, int, int]]:
        """Yield each year, month and day that the numbers may be, and how many of them that takes."""
        if len(values) == 3 and (numeric := self._numeric(values, gaps)):
            yield *numeric, 3
        first, second = values[:2]
        before, between, after = gaps[:3]
        if len(between) > _LONGEST_GAP:
            return
        is_elided = bool(_ELISION.search(between)) and not _CLOSING_QUOTE.search(after)
        may_be_short = is_elided or self.is_timed or "th" in self.languages.codes
        if len(first) <= 2 and (year := self._year(second, may_be_short=may_be_short)):
            if name := self._name(between):  # 9 March 2024
                month = self._month(["".join(name)])
            else:  # March 9, 2024
                words = self._name(before)[-_MOST_NAME_WORDS:] if len(second) > 2 or is_elided else []
                month = self._month(["".join(words[start:]) for start in range(len(words))])
            if month:
                yield year, month, int(first), 2
        elif len(second) <= 2 and (year := self._year(first)):
            words = self._name(between) or self._name(after)[:1]  # 2024. március 9., or 2024. gada 9. marts
            if month := self._month(["".join(words[:size]) for size in range(len(words), 0, -1)]):
                yield year, month, int(second), 2

    def _numeric(self, values: list[str], gaps: list[str]) -> tuple[int, int, int] | None:
        """Return the year, month and day of a date in numbers alone: 9.3.2024, 2024年3月9日."""
        first, second, third = values
        marks = [gap.strip() for gap in gaps[1:3]]
        is_marked = marks[0] in _MARKS and marks[1].startswith(_MARKS)
        is_worded = bool(words_of(marks[0] + marks[1]))
        if len(second) > 2 or not (is_marked or is_worded) or self._name(" ".join(marks)):
            return None
        if self.calendar.needs_era and not gaps[0].rstrip().endswith(self.calendar.era):
            return None
        if len(third) <= 2 and (year := self._year(first)):
            return year, int(second), int(third)
        is_alone = not gaps[0].endswith(".") and gaps[3] != "."
        is_short = len(first) == len(second) == 2 and marks[0] == marks[1] == "." and is_alone
        if len(first) > 2 or not (year := self._year(third, may_be_short=is_short)):
            return None
        day, month = int(first), int(second)
        if marks[0] in ("/", "-"):
            if month > 12:
                day, month = month, day
            elif day <= 12 and day != month and not self.day_first:
                return None
        return year, month, day

    def _year(self, digits: str, *, may_be_short: bool = False) -> int | None:
        year = int(digits)
        if may_be_short and len(digits) == 2:
            year += _CENTURY if year < _RECENT_YEARS else _BUDDHIST_CENTURY
        if self.calendar is GREGORIAN and self.languages.has_own_year(year):
            return None
        return year if year in self.calendar.years else None

    def _name(self, gap: str) -> list[str]:
        """Return the words of a gap that may name a month. One that joins two dates' parts may not."""
        words = words_of(_SECOND_NAME.sub("", gap))
        if any(known.months.exactly("".join(words)) for known in self.languages.words):
            return words  # "มี.ค." is March, though "ค" is a filler too
        return [word for word in words if word not in self.languages.fillers]

    def _month(self, names: list[str]) -> int | None:
        if own := self.calendar.months:
            lookups = [own.roughly]
        else:
            tables = [words.months for words in self.languages.words]
            lookups = [table.exactly for table in tables] + [table.roughly for table in tables]
            if self.calendar is GREGORIAN:
                lookups.append(lambda word: shared_month_names(_WIDESPREAD).shortened(word))
        return next((month for lookup in lookups for name in names if (month := lookup(name))), None)
