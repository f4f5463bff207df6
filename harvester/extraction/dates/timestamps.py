"""Read a date as publishers write it, in any language. Year, month and day must all be there."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone

from harvester.extraction.dates.days import FoundDay, PageLanguages, find_day, page_languages
from harvester.extraction.dates.numerals import in_digits
from harvester.extraction.dates.words import words_of

_LONGEST_TEXT = 200
_TIME_REACH = 24  # characters between a date and its time: "г. в", "| Saturday |"
_PERIOD_WORDS = 3  # in "de la tarde"

# Hours east of Greenwich. Names that several zones share, such as CST, IST and BST, are left out.
_ZONES = {"Z": 0, "UT": 0, "GMT": 0, "UTC": 0, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3}
_ZONES |= {"MSK": 3, "WIB": 7, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11}
_ZONES |= {"EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}

_MACHINE_DAY = re.compile(r"((?:19|20)\d\d)(-?)(\d\d)\2(\d\d)(?!\d)")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?")  # in seconds or milliseconds
_TIME = re.compile(
    r"(?<![\d:])(?<!\d\.)(?P<hour>\d\d?)"
    # 10:30, 10h30, 10時30分; and 10.30 where it is no part of a date such as 9.10.30
    r"(?::| ?[h時时点點시] ?|(?:(?<=\s\d)|(?<=\s\d\d))\.(?=\d\d(?![\d.])))"
    r"(?P<minute>\d\d?)(?!\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?P<half> ?(?i:[ap]\.? ?m\b\.?))? ?"
    r"\(?(?P<zone>(?:[zZ]|UTC|MES?Z|MSK|WIB|(?!OCT|SEPT)[A-Z]{1,3}T)(?![^\W\d]))? ?"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d:./]))?"
)
_UNTIL_PERIOD = re.compile(r"[\d日]")  # Chinese sets no space between the day and "afternoon": 9日下午3:30
_FOREIGN_CHARACTER = re.compile(r"[^\x00-\x7f](?<![^\W\d])")


def read_timestamp(text: str, *languages: str | None, by_machine: bool = False) -> date | datetime | None:
    """Return the first date in `text`, with its time and offset where they are given.

    `languages` are tags such as `hr` or `en-GB`, the likeliest first. They give the months' names and the
    calendar. They also settle whether 03/04/2024 is in April, unless the date was written `by_machine`.
    """
    known = page_languages(tuple(filter(None, languages)))
    text = _plain(in_digits(text[:_LONGEST_TEXT], known.codes))
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    times = list(_TIME.finditer(text))
    if (found := _machine_day(text)) is None or known.has_own_year(found.day.year):
        line = _TIME.sub(lambda time: " " * len(time[0]), text)
        day_first = not by_machine and known.puts_day_first
        found = find_day(line, known, day_first=day_first, is_timed=bool(times))
    if found is None:
        return None
    clock = _time_of(found, times, text)
    return _with_time(found.day, clock, known) if clock else found.day


def _plain(text: str) -> str:
    """Return the text with ASCII digits and punctuation, and without the marks that set its direction."""

    def plain(found: re.Match[str]) -> str:
        character = found[0]
        if character.isdecimal():
            return str(int(character))
        category = unicodedata.category(character)
        if category[0] in "PZ":
            return unicodedata.normalize("NFKC", character)[:1]
        return "" if category == "Cf" else character

    text = _FOREIGN_CHARACTER.sub(plain, text.strip())
    return text.replace("−", "-").replace("元年", "1年")  # the first year of a Japanese era


def _machine_day(text: str) -> FoundDay | None:
    """Return the day of an ISO 8601 date, which most pages give and which needs no language's words."""
    if not (found := _MACHINE_DAY.match(text)):
        return None
    try:
        return FoundDay(date(int(found[1]), int(found[3]), int(found[4])), 0, found.end())
    except ValueError:
        return None


def _time_of(found: FoundDay, times: list[re.Match[str]], text: str) -> re.Match[str] | None:
    """Return the time that stands within the date, as in Java's spelling, or else next after or before it."""
    after = [time for time in times if time.start() >= found.start][:1]
    before = [time for time in times if time.start() < found.start][-1:]
    for clock in after + before:
        gap = text[found.end : clock.start()] or text[clock.end() : found.start]
        is_within = found.start <= clock.start() < found.end
        if is_within or (len(gap) <= _TIME_REACH and not re.search(r"\d", gap)):
            return clock
    return None


def _with_time(day: date, clock: re.Match[str], languages: PageLanguages) -> date | datetime:
    minute, second = int(clock["minute"]), int(clock["second"] or 0)
    try:
        moment = time(_hour(clock, languages), minute, second, tzinfo=_zone(clock))
    except ValueError:
        return day
    return datetime.combine(day, moment)


def _hour(clock: re.Match[str], languages: PageLanguages) -> int:
    """Return the hour from 0 to 23, given any word for "pm" or "in the evening" before or after the time."""
    hour, text = int(clock["hour"]), clock.string
    if clock["half"]:
        return hour % 12 + (12 if clock["half"].strip()[0] in "pP" else 0)
    if hour > 12 or (text.isascii() and _MACHINE_DAY.match(text)):
        return hour
    before = words_of(_UNTIL_PERIOD.split(text[: clock.start()])[-1])
    after = words_of(_UNTIL_PERIOD.split(text[clock.end() :])[0])
    for size in range(_PERIOD_WORDS, 0, -1):
        for name in ("".join(before[-size:]), "".join(after[:size])):
            if hours := languages.periods.get(name):
                return _nearest((hour % 12, hour % 12 + 12), hours)
    return hour


def _nearest(choices: tuple[int, int], hours: range) -> int:
    """Return the hour that lies in a part of the day, or closest to it."""
    return min(choices, key=lambda hour: min(min((hour - h) % 24, (h - hour) % 24) for h in hours))


def _zone(clock: re.Match[str]) -> timezone | None:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(-offset if clock["sign"] == "-" else offset)
    hours = _ZONES.get((clock["zone"] or "").upper())
    return None if hours is None else timezone(timedelta(hours=hours))
