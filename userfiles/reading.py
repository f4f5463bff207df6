"""Opening a table, whose format is told from its content and not from its name."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from userfiles import workbook
from userfiles.delimited import delimited_rows, headless_rows
from userfiles.errors import UserFileError
from userfiles.json_lines import json_rows
from userfiles.rows import HEADER_SEARCH_ROWS, MAX_ROW_CHARACTERS, Required, TableRow

GZIP_MAGIC = b"\x1f\x8b"
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"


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
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserFileError(f"{path} is damaged or cut short: {error}.") from error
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
    magic = file.peek(4)
    if magic.startswith(workbook.MAGIC):
        return workbook.workbook_rows(name, file, required, max_workbook_bytes, passed_over)
    if magic.startswith(_OLD_EXCEL_MAGIC):
        raise UserFileError(f"{name} is an xls workbook, or has a password. Save it as plain xlsx or CSV.")
    stream = gzip.GzipFile(fileobj=file) if magic.startswith(GZIP_MAGIC) else file
    lines = _lines(name, io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline=""))
    if header:
        return headless_rows(name, lines, header)
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    opening = "".join(head).lstrip()
    if opening.startswith("{"):
        return json_rows(name, chain(head, lines), required)
    if re.match(r"\[\s*\{", opening):
        raise UserFileError(f"{name} is one JSON array. Write it as JSON Lines, one object on each line.")
    return delimited_rows(name, head, lines, required)


def _lines(name: str, text: io.TextIOWrapper) -> Iterator[str]:
    with text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_ROW_CHARACTERS:
                raise UserFileError(f"{name}, line {number}: longer than {MAX_ROW_CHARACTERS:,} characters.")
            yield line
