"""A JSON document of any size, one item of its long lists at a time."""

import io
import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from userfiles.errors import UserFileError
from userfiles.rows import MAX_ROW_CHARACTERS
from userfiles.text import decodable

_CHUNK = 2**18
_MOST_KEYS = 1000
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)  # publishers leave raw line breaks in their strings


def is_json_lines(opening: str) -> bool:
    """Return whether text that starts so has a value on each line, and not one value over many lines."""
    first, line_break, _ = opening.lstrip().partition("\n")
    return first.startswith("{") and bool(line_break) and not first.rstrip().endswith(("{", "[", ","))


def json_items(name: str, text: io.TextIOWrapper, lists: Collection[str]) -> Iterator[Any]:
    """Yield the items of a JSON array, or those of an object's `lists` and then the object without them."""
    reader = _Reader(name, text)
    with text, decodable(name):
        while mark := reader.peek():
            yield from reader.items() if mark == "[" else reader.members(lists)


class _Reader:
    def __init__(self, name: str, text: io.TextIOWrapper) -> None:
        self._name, self._text = name, text
        self._buffer, self._at, self._lines_before = "", 0, 0

    def items(self) -> Iterator[Any]:
        for _ in self._between("[", "]"):
            yield self._value()

    def members(self, lists: Collection[str]) -> Iterator[Any]:
        rest: dict[str, Any] = {}
        for _ in self._between("{", "}"):
            key = str(self._value())
            self._take(":")
            if key in lists and self.peek() == "[":
                yield from self.items()
                rest[key] = []
            elif len(rest) < _MOST_KEYS:
                rest[key] = self._value()
            else:
                raise self._error(f"an object has more than {_MOST_KEYS} keys")
        yield rest

    def peek(self) -> str:
        """Return the next character that is no space, or an empty string at the end."""
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_on():
                return self._buffer[self._at : self._at + 1]

    def _between(self, opening: str, closing: str) -> Iterator[None]:
        """Yield once before each of the parts that commas separate."""
        self._take(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._error(f"Expecting {mark!r}")
        self._at += 1

    def _value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except (ValueError, RecursionError) as error:
                if len(self._buffer) - self._at > MAX_ROW_CHARACTERS or not self._read_on():
                    raise self._error(getattr(error, "msg", "too deep or too large")) from None
            else:
                # A number may go on in the next chunk, as from `1.` to `1.5`.
                if end + 2 < len(self._buffer) or not self._read_on():
                    self._at = end
                    return value

    def _read_on(self) -> bool:
        """Add to the buffer at least as much as it has unread, so that a long value is parsed few times."""
        if more := self._text.read(max(_CHUNK, len(self._buffer) - self._at)):
            self._lines_before += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _error(self, reason: str) -> UserFileError:
        line = self._lines_before + self._buffer.count("\n", 0, self._at) + 1
        return UserFileError(
            f"{self._name} is damaged or cut short from line {line} on: not JSON ({reason})."
        )
