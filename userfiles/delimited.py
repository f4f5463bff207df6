"""CSV and its kin, with whichever separator the header has."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from userfiles.errors import UserFileError
from userfiles.rows import (
    MAX_ROW_CHARACTERS,
    MissingColumn,
    RawRow,
    Required,
    TableRow,
    is_header,
    named_rows,
    valid_unicode,
)

SEPARATORS = ",\t;|"
# A table of one column is not split at all: its commas are punctuation, quoted or not.
NO_SEPARATOR = "\x1f"


def delimited_rows(name: str, head: list[str], rest: Iterator[str], required: Required) -> Iterator[TableRow]:
    """Yield the rows under the first line of `head` that is a header."""
    marks = separators(head)
    for number, line in enumerate(head, 1):
        splits = ((mark, _cells([line], mark, strict=False)) for mark in marks)
        if headers := [(mark, cells) for mark, cells in splits if is_header(cells, required)]:
            separator, cells = max(headers, key=lambda each: len(each[1]))
            separator = separator if len(cells) > 1 else NO_SEPARATOR
            records = raw_rows(chain(head[number:], rest), separator, number + 1)
            return named_rows(name, cells, records, required)
    if valid_unicode(first := "".join(head).lstrip().partition("\n")[0]) != first:
        raise UserFileError(f"{name} is not a table. Save it as CSV or xlsx.")
    raise MissingColumn(name, required, first)


def separators(head: Sequence[str]) -> str:
    """Return the separators that the text may have: the one that it declares, or else the usual ones."""
    declared = re.match(r'\s*"?sep=(.)', "".join(head), re.IGNORECASE)
    return declared[1] if declared and declared[1] not in '\r" ' else SEPARATORS


def headless_rows(name: str, lines: Iterable[str], header: Sequence[str]) -> Iterator[TableRow]:
    """Tab-separated text that has no header and no quoting."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    records = (RawRow(number, line.rstrip("\r\n").split("\t")) for number, line in numbered)
    return named_rows(name, header, records, ())


def raw_rows(lines: Iterator[str], separator: str, number: int = 1) -> Iterator[RawRow]:
    """Yield the rows that are not empty. `number` is that of the first line."""
    unread: deque[str] = deque()
    taken: list[str] = []
    # In a table of one column, `""` is how a writer tells an empty text from an empty line.
    blank = f" \t\r\n{separator}" + '"' * (separator != NO_SEPARATOR)

    def take() -> str:
        taken.append(unread.popleft() if unread else next(lines, ""))
        return taken[-1]

    while first := take():
        if first.strip(blank) or first.count('"') % 2:
            # A cell left open inside a record that has failed would run on to the same fault.
            following = () if unread else iter(take, "")
            try:
                yield RawRow(number, _cells(chain([first], following), separator, strict=True))
            except csv.Error:
                unread.extendleft(reversed(taken[1:]))
                del taken[1:]
                yield RawRow(number, first.rstrip("\r\n").split(separator), _quoting_problem(separator))
        number += len(taken)
        taken.clear()


def _quoting_problem(separator: str) -> str | None:
    """Tab-separated text is often written with no quoting, so that a quotation mark is only text."""
    if separator in ("\t", NO_SEPARATOR):
        return None
    return "a quoted cell is not closed, or holds a quotation mark that is not doubled."


def _cells(lines: Iterable[str], separator: str, *, strict: bool) -> list[str]:
    """Return the first record of `lines`, which runs on while a quoted cell is open."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict))
