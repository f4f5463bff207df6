"""Opening a table, whose format is told from its content and not from its name."""

import io
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from userfiles import workbook
from userfiles.delimited import delimited_rows, headless_rows
from userfiles.errors import UserFileError
from userfiles.json_lines import holds_json_rows, json_rows
from userfiles.rows import HEADER_SEARCH_ROWS, Required, TableRow
from userfiles.text import open_text, read_lines


def read_table(
    path: Path,
    required: Required,
    *,
    header: Sequence[str] = (),
    note: Callable[[str], object] = lambda sentence: None,
) -> Iterator[TableRow]:
    """Stream the rows that are not empty, and stop with an error at one that does not parse.

    `header` names the columns of tab-separated text that has none. `note` hears of each sheet not read.
    """
    try:
        with path.open("rb") as file:
            rows = read_rows(str(path), file, required, header=header, passed_over=lambda _, why: note(why))
            for row in rows:
                if row.problem:
                    raise UserFileError(f"{path}, {row.place}: {row.problem}")
                yield row
    except OSError as error:
        raise UserFileError(f"{path} cannot be read: {error.strerror or error}.") from error


def read_rows(
    name: str,
    file: io.BufferedReader,
    required: Required,
    *,
    passed_over: Callable[[str, str], object],
    header: Sequence[str] = (),
    max_workbook_bytes: int = workbook.MAX_UNPACKED_BYTES,
) -> Iterator[TableRow]:
    """Stream the rows of an open file. One that does not parse comes with its `problem`."""
    if workbook.is_workbook(name, file):
        return workbook.workbook_rows(name, file, required, max_workbook_bytes, passed_over)
    lines = read_lines(name, open_text(name, file))
    return headless_rows(name, lines, header) if header else text_rows(name, lines, required)


def text_rows(name: str, lines: Iterator[str], required: Required) -> Iterator[TableRow]:
    """Stream the rows of JSON Lines or of delimited text."""
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    if holds_json_rows(name, head):
        return json_rows(name, chain(head, lines), required)
    return delimited_rows(name, head, lines, required)
