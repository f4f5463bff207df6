"""Reading the values of a source's settings as people type them. A bad one raises `ValueError`."""

import re
from collections.abc import Collection
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from harvester.errors import HarvesterError
from harvester.urls import MAX_URL_LENGTH, source_url
from newswinnow.errors import InvalidInput
from newswinnow.inputs import MAX_NAME, one_line
from newswinnow.moments import parse_duration

MAX_BACKFILL = 10_000
MAX_ITEMS = 50  # tags, or patterns
_SHORTEST_INTERVAL, _LONGEST_INTERVAL = timedelta(seconds=5), timedelta(weeks=4)
_NAMED_INTERVALS = {"hourly": "1h", "daily": "1d", "weekly": "1w"}
_YES, _NO = ("true", "yes", "on", "t", "y", "1"), ("false", "no", "off", "f", "n", "0")

_EXPONENT = re.compile(r"\d(?:\.\d+)?[eE]\+?\d{1,2}")  # as a spreadsheet writes a cell of that format
# A comma before a digit is taken for a part of an address, as in `/story,123` or `?ids=1,2`.
_BETWEEN_WORDS = re.compile(r"[,;]?\s+|[,;](?!\d(?![\w.-]{0,255}\.[a-z]))")
_ADDRESS = re.compile(r"(?i)[a-z]+://|(?:[\w-]+\.){1,127}[^\W\d]{2,}(?:[:/?]|$)|(?:\d+\.){3}\d+|localhost\b")
# `n.a.` and `1.5` have dots, but neither a top-level domain nor four numbers.
_NO_HOST = re.compile(r".*\.[a-z]\.?|(?!(?:\d+\.){3}\d+$)[\d.]+")


def addresses_in(text: str) -> list[str]:
    """Return the words of a text that look like web addresses."""
    words = (word.strip("\"'“”‘’<>()") for word in _BETWEEN_WORDS.split(text))
    return [word for word in words if _ADDRESS.match(word)]


def is_address(cell: str) -> bool:
    """Return whether a cell looks like a web address, with nothing beside it."""
    word = cell.strip().strip("\"'<>")
    return " " not in word and _ADDRESS.match(word) is not None


def address(value: Any) -> str:
    text = one_line(str(value or ""))[: 2 * MAX_URL_LENGTH]
    if len(found := addresses_in(text)) > 1 and (" " in text or "/" in found[1]):
        raise InvalidInput(f"{text[:100]!r} holds more than one address. Give each as a source of its own.")
    try:
        url = source_url(text)
    except HarvesterError as error:
        raise InvalidInput(str(error)) from None
    if _NO_HOST.fullmatch(urlsplit(url).hostname or ""):
        raise InvalidInput(f"{text[:100]!r} is not a web address such as https://example.com.")
    return url


def label(value: Any) -> str | None:
    if len(line := one_line(str(value))) > MAX_NAME:
        raise ValueError(f"it has more than {MAX_NAME} characters")
    return line or None


def tags(value: Any) -> list[str]:
    return _items(value, r"[,;|]")


def patterns(value: Any) -> list[str]:
    return _items(value, r";?\s+|;$")


def _items(value: Any, separator: str) -> list[str]:
    text = value if isinstance(value, str) else "; ".join(value)
    items = list(dict.fromkeys(filter(None, map(label, re.split(separator, text)))))
    if len(items) > MAX_ITEMS:
        raise ValueError(f"it has more than {MAX_ITEMS} items")
    return items


def interval(value: Any) -> timedelta | None:
    """Return the time between polls, or None if it is to adapt. A number alone counts minutes."""
    text = str(value).strip().lower()
    if text == "auto":
        return None
    text = re.sub(r",(?=\d\d?\b|\d\d?[a-z])", ".", _NAMED_INTERVALS.get(text, text))
    duration = value if isinstance(value, timedelta) else parse_duration(text) or parse_duration(f"{text}m")
    if duration is None or not _SHORTEST_INTERVAL <= duration <= _LONGEST_INTERVAL:
        raise ValueError(f"{text[:40]!r} is not a duration from 5s to 4w, such as 15m or 2h")
    return duration


def selector(value: Any) -> str | None:
    from harvester.extraction import check_selector

    text = label(value)
    try:
        if text:
            check_selector(text)
    except HarvesterError as error:
        raise InvalidInput(str(error)) from None
    return text


def backfill(value: Any) -> int:
    """Return the number of older articles. `1.000` could mean one or a thousand, and is refused."""
    text = str(value).strip()
    digits = re.fullmatch(
        r"([0-9]{1,9})(?:[.,]00?)?", f"{float(text):g}" if _EXPONENT.fullmatch(text) else text
    )
    if not digits or int(digits[1]) > MAX_BACKFILL:
        raise ValueError(f"write {str(value)[:40]!r} with digits only, from 0 to {MAX_BACKFILL}")
    return int(digits[1])


def switch(value: Any) -> bool:
    return choice(value, (*_YES, *_NO), "yes or no") in _YES


def choice(value: Any, choices: Collection[str], described: str = "") -> str:
    """Return the choice that the value spells, in any letter case and with or without its hyphen."""
    typed = re.sub(r"[\s_-]", "", str(value).lower())
    for each in choices:
        if each.replace("-", "") == typed:
            return str(each)
    raise ValueError(f"{str(value)[:40]!r} is not {described or 'one of ' + ', '.join(choices)}")
