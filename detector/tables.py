"""The one reader of users' tables: delimited text, JSON Lines, gzip of either, and xlsx."""

import csv
import gzip
import io
import json
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from detector.errors import DetectorError

MAX_ROW_CHARACTERS = 16_000_000
MAX_WORKBOOK_BYTES = 500_000_000
HEADER_SEARCH_ROWS = 30
SEPARATORS = ",\t;|"
# A table of one column is not split at all: its commas are punctuation, quoted or not.
_NO_SEPARATOR = "\x1f"
_NOT_UTF8 = 'not UTF-8 text. Save the file as "CSV UTF-8" or as xlsx.'

Required = Sequence[Collection[str]]
_Record = tuple[int, list[str], str | None]  # line, cells, problem


class MissingColumn(DetectorError):
    """No header names all the required columns."""


@dataclass(frozen=True, slots=True)
class Row:
    """The cells that start on `line`, under their trimmed, lower-case column names."""

    line: int
    values: dict[str, str]
    problem: str | None = None

    def first(self, names: Iterable[str]) -> str:
        """The cell of the first of `names` that is a column here, or an empty string."""
        return next((self.values[name] for name in names if name in self.values), "")


def read_table(
    path: Path, required: Required, *, header: Sequence[str] = (), keep_going: bool = False
) -> Iterator[Row]:
    """Stream the rows that are not empty. The format is told from the content, not the file's name.

    Each item of `required` holds the accepted lower-case names of one column. `header` names the columns of
    tab-separated text that has no header and no quoting. With `keep_going`, a row that does not parse is
    yielded with its `problem`, in place of an error.
    """
    for row in _rows(path, required, header):
        if row.problem and not keep_going:
            raise DetectorError(f"{path}, line {row.line}: {row.problem}")
        yield row


def _rows(path: Path, required: Required, header: Sequence[str]) -> Iterator[Row]:
    try:
        with path.open("rb") as file:
            magic = file.peek(4)
            if magic.startswith(b"PK\x03\x04"):
                yield from _workbook_rows(path, file, required)
            else:
                stream = gzip.GzipFile(fileobj=file) if magic.startswith(b"\x1f\x8b") else file
                with io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="") as text:
                    yield from _text_rows(path, _lines(path, text), required, header)
    except (gzip.BadGzipFile, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise DetectorError(f"{path} is damaged or cut short: {error}.") from error
    except OSError as error:
        raise DetectorError(f"{path} cannot be read: {error.strerror or error}.") from error


def _lines(path: Path, text: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_ROW_CHARACTERS:
            raise DetectorError(f"{path}, line {number}: longer than {MAX_ROW_CHARACTERS:,} characters.")
        yield line


def _unicode(text: str) -> str:
    """`text` with "?" for undecoded bytes and halves of surrogate pairs, which would stop a tokenizer."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _text_rows(path: Path, lines: Iterator[str], required: Required, header: Sequence[str]) -> Iterator[Row]:
    if header:
        records = ((number, line.rstrip("\r\n").split("\t"), None) for number, line in enumerate(lines, 1))
        return _named_rows(path, list(header), records, required)
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    opening = "".join(head).lstrip()
    if opening.startswith("{"):
        return _json_rows(path, chain(head, lines), required)
    if re.match(r"\[\s*\{", opening):
        raise DetectorError(f"{path} is one JSON array. Write it as JSON Lines, one object on each line.")
    declared = re.match(r'"?sep=(.)', opening, re.IGNORECASE)
    for number, line in enumerate(head, 1):
        splits = {
            mark: _cells([line], mark, strict=False) for mark in (declared[1] if declared else SEPARATORS)
        }
        headers = {mark: cells for mark, cells in splits.items() if _is_header(cells, required)}
        if headers:
            separator, cells = max(headers.items(), key=lambda item: len(item[1]))
            body = chain(head[number:], lines)
            separator = separator if len(cells) > 1 else _NO_SEPARATOR
            return _named_rows(path, cells, _delimited(path, body, separator, number + 1), required)
    if _unicode(first := opening.partition("\n")[0]) != first:
        raise DetectorError(f"{path} is {_NOT_UTF8}")
    raise _missing_column(path, required, first)


def _cells(lines: Iterable[str], separator: str, *, strict: bool) -> list[str]:
    """The first record of `lines`, which runs on while a quoted cell is open."""
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict))


def _delimited(path: Path, lines: Iterator[str], separator: str, number: int) -> Iterator[_Record]:
    unread: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(unread.popleft() if unread else next(lines, ""))
        return taken[-1]

    while first := take():
        problem = None
        try:
            cells = _cells(chain([first], iter(take, "")), separator, strict=True)
        except csv.Error:
            # Tab-separated text is often written with no quoting, so that a quotation mark is only text.
            if separator not in ("\t", _NO_SEPARATOR):
                problem = "a quoted cell is not closed, or holds a quotation mark that is not doubled."
            cells = first.rstrip("\r\n").split(separator)
            unread.extendleft(reversed(taken[1:]))
            del taken[1:]
        yield number, cells, problem
        number += len(taken)
        taken.clear()


def _workbook_rows(path: Path, file: IO[bytes], required: Required) -> Iterator[Row]:
    """The rows of the first sheet that has the required columns."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    # The sheets are streamed, but the strings that they share are loaded whole.
    parts = zipfile.ZipFile(file).infolist()
    if sum(part.file_size for part in parts if "worksheets/" not in part.filename) > MAX_WORKBOOK_BYTES:
        raise DetectorError(f"{path} unpacks to more than {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
    try:
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some writers declare a wrong size, which would hide rows.
            records = (
                (number, [unescape(_as_text(cell)) for cell in row], None)
                for number, row in enumerate(sheet.values, 1)
            )
            for _, cells, _ in islice(records, HEADER_SEARCH_ROWS):
                if _is_header(cells, required):
                    yield from _named_rows(path, cells, records, required)
                    return
    except (KeyError, ValueError, SyntaxError) as error:
        raise DetectorError(f"{path} is a zip archive, but not a readable xlsx workbook.") from error
    raise _missing_column(path, required, "")


def _named_rows(
    path: Path, header: list[str], records: Iterable[_Record], required: Required
) -> Iterator[Row]:
    names = [_name(cell) for cell in header]
    for name in chain.from_iterable(required):
        if names.count(name) > 1:
            raise DetectorError(f'{path} has two columns named "{name}". Rename one.')
    for number, raw, problem in records:
        cells = [_unicode(cell) for cell in raw]
        if cells != raw:
            problem = _NOT_UTF8
        elif not problem and any(cell.strip() for cell in cells[len(names) :]):
            problem = (
                f"{len(cells)} cells under a header of {len(names)}. "
                "A cell that holds the separator needs quotation marks around it."
            )
        if any(cell.strip() for cell in cells):
            yield Row(number, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False)), problem)


def _json_rows(path: Path, lines: Iterable[str], required: Required) -> Iterator[Row]:
    rows = (_json_row(number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    names = list(dict.fromkeys(name for row in head for name in row.values))
    if not _is_header(names, required):
        if head[0].problem:
            raise DetectorError(f"{path}, line {head[0].line}: {head[0].problem}")
        raise _missing_column(path, required, ", ".join(names))
    # An object that leaves a required key out has an empty cell there.
    wanted = [[name for name in names if name in accepted] for accepted in required]
    for row in chain(head, rows):
        for accepted, present in zip(required, wanted, strict=True):
            if row.values.keys().isdisjoint(accepted):
                row.values[present[0]] = ""
        yield row


def _json_row(number: int, line: str) -> Row:
    if _unicode(line) != line:
        return Row(number, {}, _NOT_UTF8)
    try:
        record = json.loads(line, strict=False)
        if isinstance(record, dict):
            return Row(number, dict(_flatten(record)))
    except (ValueError, RecursionError) as error:
        return Row(
            number, {}, f"not one whole JSON object ({getattr(error, 'msg', 'too deep or too large')})."
        )
    return Row(number, {}, "not a JSON object.")


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested objects become dotted names: `{"a": {"b": 1}}` has the column `a.b`."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{_name(key)}.")
        else:
            yield prefix + _name(key), _unicode(_as_text(value))


def _as_text(value: object) -> str:
    if isinstance(value, bool | list):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _name(cell: str) -> str:
    return cell.strip().lower()


def _is_header(cells: Iterable[str], required: Required) -> bool:
    names = {_name(cell) for cell in cells} - {""}
    return bool(names) and all(not names.isdisjoint(accepted) for accepted in required)


def _missing_column(path: Path, required: Required, opening: str) -> MissingColumn:
    wanted = " and ".join(f"a column named {' or '.join(sorted(accepted))}" for accepted in required)
    found = f" It starts with {opening.strip()[:100]!r}." if opening else ""
    return MissingColumn(f"{path} needs a header with {wanted}.{found}")
