"""xlsx: every sheet that has the columns is a part of the table."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import IO, Any

from userfiles.errors import UserFileError
from userfiles.rows import (
    HEADER_SEARCH_ROWS,
    MissingColumn,
    RawRow,
    Required,
    TableRow,
    as_text,
    described,
    is_header,
    named_rows,
)
from userfiles.workbook_parts import SurveyedArchive

_MAGIC, _OLD_EXCEL_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 500_000_000
_MOST_GROWTH, _ANY_GROWTH_BYTES = 200, 5_000_000  # a real workbook unpacks to some 10 or 20 times its size
# openpyxl fills in the cells and rows before any that a file names, so their numbers need bounds too.
MAX_COLUMNS = 256
_LAST_ROW = 2**20  # Excel's own


def is_workbook(name: str, file: io.BufferedReader) -> bool:
    magic = file.peek(4)
    if magic.startswith(_OLD_EXCEL_MAGIC):
        raise UserFileError(f"{name} is an xls workbook, or has a password. Save it as plain xlsx or CSV.")
    return magic.startswith(_MAGIC)


def workbook_rows(
    name: str, file: IO[bytes], required: Required, max_bytes: int, passed_over: Callable[[str, str], object]
) -> Iterator[TableRow]:
    """Yield the rows of the sheets that are read. `passed_over` is told each other's title, and why."""
    unread, found = {}, False
    for title, hidden, records in sheets(name, file, max_bytes):
        head = list(islice(records, 1 if hidden else HEADER_SEARCH_ROWS))
        start = next((at for at, row in enumerate(head) if is_header(row.cells, required)), None)
        if hidden and head:
            unread[title] = "it is hidden"
        elif start is not None:
            found = True
            for part in (head[start + 1 :], records):
                yield from named_rows(name, head[start].cells, part, required, title)
        elif head:
            unread[title] = f"it has no header with {described(required)}"
    if not found:
        raise MissingColumn(name, required)
    for title, reason in unread.items():
        passed_over(title, f'The sheet "{title}" is not read: {reason}.')


def sheets(name: str, file: IO[bytes], max_bytes: int) -> Iterator[tuple[str, bool, Iterator[RawRow]]]:
    """Yield each sheet's title, whether it is hidden, and its rows that are not empty."""
    from openpyxl.reader.excel import ExcelReader

    with _readable(name):
        reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        reader.archive = archive = SurveyedArchive(name, file)
        limit = min(max_bytes, max(_ANY_GROWTH_BYTES, _MOST_GROWTH * file.seek(0, io.SEEK_END)))
        if sum(part.file_size for part in archive.infolist()) > limit:
            raise UserFileError(f"{name} unpacks to more than {limit // 10**6} MB. Save it as CSV.")
        reader.read()
        parts = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    for sheet in reader.wb.worksheets:
        yield sheet.title, sheet.sheet_state != "visible", _raw_rows(name, sheet, archive, parts[sheet.title])


def _raw_rows(name: str, sheet: Any, archive: SurveyedArchive, part: str) -> Iterator[RawRow]:
    with _readable(name):
        merged, links = _merged_cells(archive, part), _links(archive, part)
        above: dict[int, tuple[int, str]] = {}  # by column, the last line of a merged cell and its text
        for line, cells in _filled_rows(sheet):
            for at, (last_line, text) in above.items():
                if line <= last_line:
                    cells += [""] * (at + 1 - len(cells))
                    cells[at] = text
            above |= {at: (last, cells[at]) for at, last in merged.get(line, {}).items() if at < len(cells)}
            yield RawRow(line, cells, links=links.get(line, {}))


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some writers declare a wrong size, which would hide rows.
    empty = (None,) * MAX_COLUMNS
    for line, row in enumerate(islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), _LAST_ROW), 1):
        if row != empty:
            last = max(at for at, cell in enumerate(row) if cell is not None)
            cells = [unescape(_cell_text(cell)) for cell in row[: last + 1]]
            if any(map(str.strip, cells)):
                yield line, cells


def _cell_text(cell: object) -> str:
    """Return a cell as text. A workbook stores a day as its midnight, which is no time that anyone typed."""
    return as_text(cell.date() if isinstance(cell, datetime) and cell.time() == time.min else cell)


def _merged_cells(archive: SurveyedArchive, part: str) -> dict[int, dict[int, int]]:
    """Return the last line of each merged cell, by its first line and its column."""
    from openpyxl.utils import range_boundaries

    merged: dict[int, dict[int, int]] = {}
    for column, line, _, last_line in map(range_boundaries, archive.surveys[part].merged):
        merged.setdefault(line, {})[column - 1] = last_line
    return merged


def _links(archive: SurveyedArchive, part: str) -> dict[int, dict[int, str]]:
    """Return what each cell links to, by its line and its column."""
    from openpyxl.packaging.relationship import get_dependents, get_rels_path
    from openpyxl.utils import range_boundaries

    survey = archive.surveys[part]
    relations = get_dependents(archive, get_rels_path(part)) if survey.link_ids else []
    targets = {relation.id: relation.target for relation in relations}
    inserted = {cells: targets[link_id] for cells, link_id in survey.link_ids.items() if link_id in targets}
    links: dict[int, dict[int, str]] = {}
    for cells, target in (survey.formula_links | inserted).items():
        column, line, _, _ = range_boundaries(cells)
        links.setdefault(line, {})[column - 1] = target
    return links


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except UserFileError:
        raise
    except Exception as error:  # openpyxl lets out whatever a damaged part makes it trip over.
        raise UserFileError(f"{name} is damaged or cut short, or is no xlsx workbook.") from error
