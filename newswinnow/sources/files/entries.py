"""Reading lists of sources as people keep them: pasted lines, text, CSV, xlsx or OPML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from io import BufferedReader, BytesIO
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from newswinnow import deadline
from newswinnow.errors import InvalidInput
from newswinnow.sources.files import columns
from newswinnow.sources.files.columns import ColumnUse
from newswinnow.sources.files.opml import read_opml
from newswinnow.sources.spec import FIELDS
from newswinnow.sources.values import addresses_in
from newswinnow.spreadsheet import unguard
from userfiles import TableRow, delimited, workbook
from userfiles.json_lines import holds_json_rows, json_rows
from userfiles.rows import HEADER_SEARCH_ROWS, RawRow, column_name, list_as_typed, named_rows
from userfiles.text import GZIP_MAGIC, open_text, read_lines

MAX_ROWS = 50_000
MAX_WORKBOOK_BYTES = 50_000_000  # unpacked: twice an export of 50,000 sources

_CELL_ERROR = re.compile(r"#(?:N/A|NV|[A-Z]+(?:/0)?[!?])")  # what a spreadsheet shows for a failed formula
_COMMENT = re.compile(rf"(?:^|\s)(?!{_CELL_ERROR.pattern})#.*")

Row = TypeVar("Row")


class Entry(NamedTuple):
    """What a row says of a source. One that is `skipped` stands for a sheet that was not read."""

    line: int
    values: dict[str, str]
    problem: str | None = None
    sheet: str | None = None
    skipped: bool = False


@dataclass(slots=True)
class SourceList:
    """A file's rows, and what each of its columns was read as."""

    entries: list[Entry] = field(default_factory=list)
    columns: list[ColumnUse] = field(default_factory=list)

    def extend(self, entries: Iterable[Entry]) -> None:
        self.entries += _at_most(MAX_ROWS - len(self.entries), entries)


def read_list(name: str, content: bytes) -> SourceList:
    if content.startswith(GZIP_MAGIC):
        raise InvalidInput(f"{name} is compressed: unpack it first.")
    found = SourceList()
    file: BufferedReader = BufferedReader(BytesIO(content))
    if b"<opml" in content[:2000].lower():
        found.extend(Entry(number, *feed) for number, feed in enumerate(read_opml(content), 1))
    elif workbook.is_workbook(name, file):
        _read_workbook(found, name, file)
    else:
        _read_text(found, name, list(read_lines(name, open_text(name, file))))
    return found


def _read_workbook(found: SourceList, name: str, file: BufferedReader) -> None:
    skipped = []
    for sheet, hidden, rows in workbook.sheets(name, file, MAX_WORKBOOK_BYTES):
        if not (head := list(islice(rows, HEADER_SEARCH_ROWS))):
            continue
        header = columns.find_header(head)
        if not hidden and header and _read_table(found, name, header, chain(head, rows), sheet):
            continue
        if not hidden and not header and any(addresses_in(_as_line(row)) for row in head):
            _read_addresses(found, ((row.line, _as_line(row)) for row in chain(head, rows)), sheet)
            continue
        reason = "it is hidden" if hidden else "it has no column of addresses"
        skipped.append(Entry(1, {"url": ""}, f'The sheet "{sheet}" is not read: {reason}.', sheet, True))
    found.extend(skipped)


def _read_text(found: SourceList, name: str, lines: list[str]) -> None:
    head = lines[:HEADER_SEARCH_ROWS]
    if holds_json_rows(name, head):
        rows = _at_most(MAX_ROWS, json_rows(name, lines, ()))
        _read_rows(found, list(dict.fromkeys(key for row in rows for key in row.values)), rows)
        return
    separator, header = _separator_and_header(head)
    if not (header and _read_table(found, name, header, delimited.raw_rows(iter(lines), separator))):
        _read_addresses(found, enumerate(lines, 1))


def _separator_and_header(head: list[str]) -> tuple[str, RawRow | None]:
    """Return the separator that gives the likeliest header, and that header."""
    splits = [
        (separator, header)
        for separator in delimited.NO_SEPARATOR + delimited.separators(head)
        if (header := columns.find_header(list(delimited.raw_rows(iter(head), separator))))
    ]
    return max(splits, key=lambda split: columns.header_likeness(split[1]), default=("", None))


def _read_table(
    found: SourceList, name: str, header: RawRow, rows: Iterable[RawRow], sheet: str | None = None
) -> bool:
    """Add the rows under the header, and return whether they have a column of addresses."""
    headings = columns.distinct_headings(header.cells[: workbook.MAX_COLUMNS])
    below = (row for row in rows if row.line > header.line)
    return _read_rows(
        found, headings, _at_most(MAX_ROWS, named_rows(name, headings, below, (), sheet)), sheet
    )


def _read_rows(
    found: SourceList, headings: Sequence[str], rows: Sequence[TableRow], sheet: str | None = None
) -> bool:
    filled = {column for row in rows for column, cell in row.values.items() if cell.strip()}
    typed = {column_name(heading): heading for heading in headings[: workbook.MAX_COLUMNS]}
    by_field = columns.columns_by_field(list(typed), rows)
    if not by_field["url"]:
        return False
    for column, heading in typed.items():
        uses: list[str | None] = [FIELDS[name].public_name for name in by_field if column in by_field[name]]
        found.columns += [ColumnUse(sheet, heading, use) for use in uses or [None] if use or column in filled]
    entries = (_entry(row, by_field) for row in rows)
    found.extend(entry for entry in entries if not _COMMENT.match(entry.values["url"]))
    return True


def _entry(row: TableRow, by_field: dict[str, list[str]]) -> Entry:
    cells = {
        name: next(filter(None, (unguard(row.values.get(column, "").strip()) for column in names)), "")
        for name, names in by_field.items()
    }
    cells["url"] = next(
        filter(None, (columns.address_in(row, each) for each in by_field["url"])), cells["url"]
    )
    failed = (
        f"The {FIELDS[name].public_name} is {cell}, the error of a formula."
        for name, cell in cells.items()
        if _CELL_ERROR.fullmatch(cell)
    )
    problem = row.problem or next(failed, None if cells["url"] else "The row has no address.")
    values = {name: cell for name, cell in cells.items() if cell or name == "url"}
    values |= {name: list_as_typed(cell) for name, cell in values.items() if FIELDS[name].type == list[str]}
    return Entry(row.line, values, problem, row.sheet)


def _as_line(row: RawRow) -> str:
    """Return the cells of a row that has no header as a line of text, with a link in place of its words."""
    return "\t".join(
        cell if addresses_in(cell) else row.links.get(at, cell) for at, cell in enumerate(row.cells)
    )


def _read_addresses(found: SourceList, lines: Iterable[tuple[int, str]], sheet: str | None = None) -> None:
    found.columns.append(ColumnUse(sheet, None, "url"))
    found.extend(_addresses(lines, sheet))


def _addresses(lines: Iterable[tuple[int, str]], sheet: str | None) -> Iterator[Entry]:
    """Yield whatever looks like an address on each line. A line with none is kept whole, to be rejected."""
    for number, text in lines:
        line = _COMMENT.sub("", text).strip(" \t\r\n,;")
        for address in addresses_in(line) or filter(None, [line]):
            yield Entry(number, {"url": address}, sheet=sheet)


def _at_most(count: int, rows: Iterable[Row]) -> list[Row]:
    if len(taken := list(islice(deadline.checked(rows), count + 1))) > count:
        raise InvalidInput(f"A list of sources can have at most {MAX_ROWS:,} rows; split it.")
    return taken
