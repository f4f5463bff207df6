"""Checks on the ids, names and text that people give."""

import re
from enum import StrEnum
from typing import TypeVar

from newswinnow.errors import InvalidInput

MAX_NAME = 200
MAX_PAGE = 1000
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Choice = TypeVar("Choice", bound=StrEnum)


def is_id(number: int) -> bool:
    """Whether a database could hold it."""
    return 0 < number < 2**63


def printable(text: str) -> str:
    """Without the characters that PostgreSQL, XML or a terminal cannot take. Lines and tabs stay."""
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
