"""JSON Lines: each object is a row, and its keys are the columns."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice
from typing import Any

from userfiles.errors import UserFileError
from userfiles.rows import (
    HEADER_SEARCH_ROWS,
    UNDECODABLE,
    MissingColumn,
    Required,
    TableRow,
    as_text,
    column_name,
    is_header,
    valid_unicode,
)

_NO_DATA = re.compile(r"\s*(?:$|```|//)")  # a blank line, a code fence or a comment


def holds_json_rows(name: str, head: Iterable[str]) -> bool:
    """Return whether a file that starts with these lines is JSON Lines. One JSON array is refused."""
    opening = "".join(filterfalse(_NO_DATA.match, head)).lstrip()
    if re.match(r"\[\s*\{", opening):
        raise UserFileError(f"{name} is one JSON array. Write it as JSON Lines, one object on each line.")
    return opening.startswith("{")


def json_rows(name: str, lines: Iterable[str], required: Required) -> Iterator[TableRow]:
    rows = (_row(number, line) for number, line in enumerate(lines, 1) if not _NO_DATA.match(line))
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    columns = list(dict.fromkeys(column for row in head for column in row.values))
    if not is_header(columns, required):
        if head[0].problem:
            raise UserFileError(f"{name}, {head[0].place}: {head[0].problem}")
        raise MissingColumn(name, required, ", ".join(columns))
    # An object that leaves a required key out has an empty cell there.
    wanted = [[column for column in columns if column in accepted] for accepted in required]
    for row in chain(head, rows):
        for accepted, present in zip(required, wanted, strict=True):
            if row.values.keys().isdisjoint(accepted):
                row.values[present[0]] = ""
        yield row


def _row(number: int, line: str) -> TableRow:
    if valid_unicode(line) != line:
        return TableRow(number, {}, UNDECODABLE)
    try:
        record = json.loads(line, strict=False)
        if isinstance(record, dict):
            return TableRow(number, dict(_flatten(record)))
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "too deep or too large")
        return TableRow(number, {}, f"not one whole JSON object ({reason}).")
    return TableRow(number, {}, "not a JSON object.")


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested objects become dotted names: `{"a": {"b": 1}}` has the column `a.b`."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{column_name(key)}.")
        else:
            yield prefix + column_name(key), valid_unicode(as_text(value))
