"""CSV and workbooks that a spreadsheet opens safely and whole."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from newswinnow.inputs import printable

Rows = Iterable[Iterable[object]]

MAX_CELL = 32_767  # Excel's limit, in UTF-16 code units
CUT_MARK = " […cut to fit Excel]"
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_ESCAPE_START = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # in a workbook, `_x0041_` stands for `A`
_CHUNK_BYTES = 1 << 20


class _Echo:
    def write(self, line: str) -> str:
        return line


def csv_lines(header: Sequence[str], rows: Rows) -> Iterator[str]:
    writer = csv.writer(_Echo())
    return (writer.writerow(map(guarded, row)) for row in chain([header], rows))


def excel_csv_lines(header: Sequence[str], rows: Rows) -> Iterator[str]:
    """Yield CSV as Excel needs it: a byte-order mark says that it is UTF-8, and each cell fits."""
    return chain(["\ufeff"], csv_lines(header, ([_fitted(guarded(value)) for value in row] for row in rows)))


def workbook_chunks(title: str, header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """Yield an xlsx file of one sheet. Text is stored as text, so it needs no apostrophe."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: object) -> Any:
        if not isinstance(value, str | dict | list):
            return value
        text = WriteOnlyCell(sheet, _fitted(_ESCAPE_START.sub("_x005F_", printable(str(_flattened(value))))))
        text.data_type = "s"  # openpyxl would take `=1+1` for a formula
        return text

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "A2"
    with TemporaryFile() as file:
        try:
            for row in chain([header], rows):
                sheet.append([cell(value) for value in row])
        finally:
            workbook.save(file)  # which also deletes the rows that openpyxl has put in a file of its own
        file.seek(0)
        yield from iter(lambda: file.read(_CHUNK_BYTES), b"")


def unguard(cell: str) -> str:
    """Return a cell without the apostrophe that `guarded` gave it."""
    return cell[1:] if cell.startswith("'") and _looks_like_formula(cell[1:]) else cell


def guarded(value: object) -> object:
    """Return a value as a cell of CSV. Text that would run as a formula gets an apostrophe in front."""
    value = _flattened(value)
    return f"'{value}" if isinstance(value, str) and _looks_like_formula(value) else value


def _flattened(value: object) -> object:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, bool | dict | list) else value


def _fitted(value: object) -> Any:
    if not isinstance(value, str) or len(units := value.encode("utf-16-le")) <= 2 * MAX_CELL:
        return value
    return units[: 2 * (MAX_CELL - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK


def _looks_like_formula(text: str) -> bool:
    return text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
