"""Checks on the ids, cursors, names and text that people give."""

import re
from enum import StrEnum
from typing import Any, TypeVar

from newswinnow.errors import InvalidInput

MAX_NAME = 200
MAX_PAGE = 1000
MAX_ID = 10**15 - 1  # a database's integers hold it, and so do a JSON reader's floats
ID_PATTERN = f"[0-9]{{1,{len(str(MAX_ID))}}}"
_CURSOR_PARTS = {int: ID_PATTERN, float: rf"-?{ID_PATTERN}(\.[0-9]{{1,20}})?(e-[0-9]{{2,3}})?"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Choice = TypeVar("Choice", bound=StrEnum)


def is_id(number: int) -> bool:
    """Return whether a record could have the number as its id."""
    return 0 < number <= MAX_ID


def write_cursor(*place: float) -> str:
    """Return the cursor for a place in an order, such as a rank and an id."""
    return "_".join(map(repr, place))


def cursor_pattern(*parts: type) -> str:
    """Return the regular expression of a cursor whose parts have those types: `int` or `float`."""
    return "_".join(_CURSOR_PARTS[part] for part in parts)


def read_cursor(cursor: str, *parts: type) -> tuple[Any, ...]:
    """Return the place that `write_cursor` was given, whose parts have those types."""
    if not re.fullmatch(cursor_pattern(*parts), cursor):
        raise InvalidInput("That cursor is not the one that the page before gave.")
    return tuple(part(text) for part, text in zip(parts, cursor.split("_"), strict=True))


def printable(text: str) -> str:
    """Return the text without the control characters that PostgreSQL, XML or a terminal cannot take.

    Line breaks and tabs stay.
    """
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def name(text: str) -> str:
    line = one_line(text)
    if not 0 < len(line) <= MAX_NAME:
        raise InvalidInput(f"A name takes from 1 to {MAX_NAME} characters.")
    return line


def choice(options: type[Choice], text: str) -> Choice:
    try:
        return options(text)
    except ValueError:
        raise InvalidInput(f"The {options.__name__.lower()} is one of {', '.join(options)}.") from None


def page_size(limit: int) -> int:
    if not 1 <= limit <= MAX_PAGE:
        raise InvalidInput(f"A page holds from 1 to {MAX_PAGE} rows.")
    return limit
