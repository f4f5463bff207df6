"""Lists of sources as files that `importing` reads back."""

from collections.abc import Sequence
from enum import StrEnum

from newswinnow.sources.files.opml import as_opml
from newswinnow.sources.spec import FIELDS
from newswinnow.sources.store.sources import StoredSource
from newswinnow.spreadsheet import csv_lines, excel_csv_lines, workbook_chunks

_HEADER = [field.public_name for field in FIELDS.values()]


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    OPML = "opml"
    TEXT = "text"


def export(
    sources: Sequence[StoredSource], file_format: Format = Format.CSV, *, for_excel: bool = False
) -> bytes:
    match file_format:
        case Format.CSV:
            return "".join(
                (excel_csv_lines if for_excel else csv_lines)(_HEADER, map(_row, sources))
            ).encode()
        case Format.XLSX:
            return b"".join(workbook_chunks("Sources", _HEADER, map(_row, sources)))
        case Format.OPML:
            return as_opml(sources).encode()
        case Format.TEXT:
            return "".join(f"{source.url}\n" for source in sources).encode()


def _row(source: StoredSource) -> list[object]:
    record = source.to_json()
    return [record[name] for name in _HEADER]
