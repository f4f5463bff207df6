"""Read a date as publishers write it. Year, month and day must all be there."""

import re
from datetime import date, datetime, timedelta, timezone

# The beginnings of each month's name in the commoner languages of the Latin, Cyrillic and Arabic scripts.
_MONTH_STEMS = (
    "jan jän ene gen sty ocak tammi ian янв січ يناير",
    "feb fév fev lut şub helmi фев лют فبراير",
    "mar mär mrz maa mrt мар бер مارس",
    "apr avr abr kwi nis huhti апр кві أبريل",
    "may mai mag mei maj touko мая май тра مايو",
    "jun juin giu cze haz kesä iun июн чер يونيو",
    "jul juil lug lip tem heinä iul июл лип يوليو",
    "aug aoû ago agu sie ağu elo авг сер أغسطس",
    "sep set wrz eyl syys сен вер سبتمبر",
    "oct okt ott out paź eki loka окт жов أكتوبر",
    "nov lis kas marras noi ноя лис نوفمبر",
    "dec dez déc dic des gru ara joulu дек гру ديسمبر",
)
_MONTHS = {stem: number for number, stems in enumerate(_MONTH_STEMS, 1) for stem in stems.split()}
_YEAR, _DAY, _NAME = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)", r"(?P<name>[^\W\d_]{3,12})"
_DAYS = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        rf"{_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?{_DAY}",
        rf"{_DAY}(?:st|nd|rd|th|er|\.)?[ -]?(?:de |of )?{_NAME}\.?,?[ -](?:del? )?{_YEAR}",
        rf"\b{_NAME}\.? {_DAY}(?:st|nd|rd|th)?(?: ?, ?| ){_YEAR}",
        rf"{_DAY}(?P<mark>[-/.]) ?(?P<month>\d\d?)[-/.] ?{_YEAR}",
        r"(?<!\.)(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>[0-3]\d)(?!\.\d)",
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    )
]
# Hours east of Greenwich. Names that several zones share, such as CST, IST and BST, are left out.
_ZONES = {"Z": 0, "GMT": 0, "UTC": 0, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2}
_ZONES |= {"EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_TIME = re.compile(
    r"[^\d]{1,7}(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?"
    r"(?:(?P<half>[ap])\.?m\b\.?)? ?"
    rf"(?P<zone>(?-i:z|{'|'.join(_ZONES)})\b)? ?"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d:./]))?",
    re.I,
)


def read_timestamp(text: str, *, day_first: bool = False) -> date | datetime | None:
    """The first date in `text`, with its time and offset where they are given.

    Unless `day_first` settles it, 03/04/2024 is no date: it may be in March or in April.
    """
    for found in _spellings(text):
        if day := _day(found.groupdict(), day_first=day_first):
            return _with_time(day, _TIME.match(text, found.end()))
    return None


def before_date(text: str) -> str:
    """What `text` says before its first date."""
    return next((text[: found.start()] for found in _spellings(text) if _day(found.groupdict())), text)


def _spellings(text: str) -> list[re.Match[str]]:
    if iso := _DAYS[0].match(text):
        return [iso]
    return sorted((found for pattern in _DAYS if (found := pattern.search(text))), key=re.Match.start)


def _day(parts: dict[str, str], *, day_first: bool = True) -> date | None:
    day, year = int(parts["day"]), int(parts["year"])
    if name := parts.get("name", "").lower():
        month = next((_MONTHS[name[:size]] for size in range(7, 2, -1) if name[:size] in _MONTHS), 0)
    else:
        month = int(parts["month"])
    if parts.get("mark") in ("/", "-"):
        if month > 12:
            day, month = month, day
        elif day <= 12 and day != month and not day_first:
            return None
    try:
        return date(year if year > 99 else 2000 + year, month, day)
    except ValueError:
        return None


def _with_time(day: date, time: re.Match[str] | None) -> date | datetime:
    if time is None:
        return day
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + (12 if time["half"] in "pP" else 0)
    offset = timedelta(hours=int(time["hours"] or 0), minutes=int(time["minutes"] or 0))
    if time["zone"] and not time["sign"]:
        offset = timedelta(hours=_ZONES[time["zone"].upper()])
    try:
        zone = timezone(-offset if time["sign"] == "-" else offset) if time["sign"] or time["zone"] else None
        return datetime(
            day.year, day.month, day.day, hour, int(time["minute"]), int(time["second"] or 0), 0, zone
        )
    except ValueError:
        return day
