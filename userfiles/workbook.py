"""xlsx: every sheet that has the columns is a part of the table."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from userfiles.errors import UserFileError
from userfiles.rows import (
    HEADER_SEARCH_ROWS,
    MissingColumn,
    Record,
    Required,
    TableRow,
    as_text,
    described,
    is_header,
    named_rows,
)

MAGIC = b"PK\x03\x04"
MAX_UNPACKED_BYTES = 500_000_000
# openpyxl fills in the cells and rows before any that a file names, so their numbers need bounds too.
MAX_COLUMNS = 256
_LAST_ROW = 2**20  # Excel's own


def workbook_rows(
    name: str, file: IO[bytes], required: Required, max_bytes: int, passed_over: Callable[[str, str], object]
) -> Iterator[TableRow]:
    """`passed_over` hears the title of each sheet that holds something and is not read, and the reason."""
    unread, found = {}, False
    for title, hidden, records in sheets(name, file, max_bytes):
        head = list(islice(records, 1 if hidden else HEADER_SEARCH_ROWS))
        start = next((at for at, (_, cells, _) in enumerate(head) if is_header(cells, required)), None)
        if hidden and head:
            unread[title] = "it is hidden"
        elif start is not None:
            found = True
            for part in (head[start + 1 :], records):
                yield from named_rows(name, head[start][1], part, required, title)
        elif head:
            unread[title] = f"it has no header with {described(required)}"
    if not found:
        raise MissingColumn(name, required)
    for title, reason in unread.items():
        passed_over(title, f'The sheet "{title}" is not read: {reason}.')


def sheets(name: str, file: IO[bytes], max_bytes: int) -> Iterator[tuple[str, bool, Iterator[Record]]]:
    """Each sheet's title, whether it is hidden, and its rows that are not empty."""
    from openpyxl import load_workbook

    with _readable(name):
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > max_bytes:
            raise UserFileError(f"{name} unpacks to more than {max_bytes // 10**6} MB. Save it as CSV.")
        book = load_workbook(file, read_only=True, data_only=True)
    for sheet in book.worksheets:
        yield sheet.title, sheet.sheet_state != "visible", _records(name, sheet)


def _records(name: str, sheet: Any) -> Iterator[Record]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some writers declare a wrong size, which would hide rows.
    empty = (None,) * MAX_COLUMNS
    with _readable(name):
        rows = islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), _LAST_ROW)
        for number, row in enumerate(rows, 1):
            if row != empty:
                last = max(at for at, cell in enumerate(row) if cell is not None)
                cells = [unescape(as_text(cell)) for cell in row[: last + 1]]
                if any(map(str.strip, cells)):
                    yield number, cells, None


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except UserFileError:
        raise
    except Exception as error:  # openpyxl lets out whatever a damaged part makes it trip over.
        raise UserFileError(f"{name} is damaged or cut short, or is no xlsx workbook.") from error
