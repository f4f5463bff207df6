"""Lists of sources as files that `importing` reads back."""

from collections.abc import Sequence
from enum import StrEnum
from io import BytesIO

from newswinnow.sources.files.opml import as_opml
from newswinnow.sources.spec import FIELDS
from newswinnow.sources.store.sources import StoredSource
from newswinnow.spreadsheet import csv_lines, guarded

_HEADER = [field.public_name for field in FIELDS.values()]


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    OPML = "opml"
    TEXT = "text"


def export(sources: Sequence[StoredSource], file_format: Format = Format.CSV) -> bytes:
    match file_format:
        case Format.CSV:
            return "".join(csv_lines(_HEADER, map(_row, sources))).encode()
        case Format.XLSX:
            return _workbook(sources)
        case Format.OPML:
            return as_opml(sources).encode()
        case Format.TEXT:
            return "".join(f"{source.url}\n" for source in sources).encode()


def _row(source: StoredSource) -> list[object]:
    record = source.to_json()
    return [record[name] for name in _HEADER]


def _workbook(sources: Sequence[StoredSource]) -> bytes:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Sources")
    sheet.append(_HEADER)
    for row in map(_row, sources):
        sheet.append([guarded(cell) for cell in row])
    workbook.save(content := BytesIO())
    return content.getvalue()
