"""What the rows of every format share: a header, named cells, and a place to point at."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from userfiles.errors import UserFileError

HEADER_SEARCH_ROWS = 30
MAX_ROW_CHARACTERS = 16_000_000
UNDECODABLE = 'not text in the encoding that the file starts with. Save the file as "CSV UTF-8" or as xlsx.'

# For each column, the lower-case names that it may have.
Required = Sequence[Collection[str]]


class RawRow(NamedTuple):
    """A row before its cells have names. `links` has what a workbook's cells link to, by their position."""

    line: int
    cells: list[str]
    problem: str | None = None
    links: Mapping[int, str] = {}


class MissingColumn(UserFileError):
    """No header names all the required columns."""

    def __init__(self, name: str, required: Required, opening: str = "") -> None:
        found = f" It starts with {opening.strip()[:100]!r}." if opening else ""
        super().__init__(f"{name} needs a header with {described(required)}.{found}")


@dataclass(frozen=True, slots=True)
class TableRow:
    """The cells that start on `line`, under their trimmed, lower-case column names."""

    line: int
    values: dict[str, str]
    problem: str | None = None
    sheet: str | None = None
    links: dict[str, str] = field(default_factory=dict)  # what a workbook's cells link to

    @property
    def place(self) -> str:
        return place(self.sheet, self.line)

    def first(self, names: Iterable[str]) -> str:
        """Return the cell of the first of `names` that is a column here, or an empty string."""
        return next((self.values[name] for name in names if name in self.values), "")


def place(sheet: str | None, line: int) -> str:
    return f'sheet "{sheet}", line {line}' if sheet else f"line {line}"


def named_rows(
    name: str, header: Sequence[str], records: Iterable[RawRow], required: Required, sheet: str | None = None
) -> Iterator[TableRow]:
    columns = [column_name(cell) for cell in header]
    unfilled = {column: "" for column in chain.from_iterable(required) if column in columns}
    for column in unfilled:
        if columns.count(column) > 1:
            raise UserFileError(f'{name} has two columns named "{column}". Rename one.')
    for number, raw, problem, links in records:
        cells = [valid_unicode(cell) for cell in raw]
        if cells != raw:
            problem = UNDECODABLE
        elif not problem and not sheet and any(cell.strip() for cell in cells[len(columns) :]):
            problem = (
                f"{len(cells)} cells under a header of {len(columns)}. "
                "A cell that holds the separator needs quotation marks around it."
            )
        linked = {columns[at]: link for at, link in links.items() if at < len(columns)}
        yield TableRow(number, unfilled | dict(zip(columns, cells, strict=False)), problem, sheet, linked)


def is_header(cells: Iterable[str], required: Required) -> bool:
    names = {column_name(cell) for cell in cells} - {""}
    return bool(names) and all(not names.isdisjoint(accepted) for accepted in required)


def described(required: Required) -> str:
    return " and ".join(f"a column named {' or '.join(accepted)}" for accepted in required)


def column_name(cell: str) -> str:
    return " ".join(cell.split()).lower()


def as_text(value: object) -> str:
    if isinstance(value, bool | list):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def list_as_typed(cell: str) -> str:
    """Return a cell that holds a JSON list as one would type it, with semicolons between its items."""
    if cell.startswith("["):
        with suppress(ValueError, RecursionError):
            return "; ".join(as_text(item) for item in json.loads(cell) if not isinstance(item, dict))
    return cell


def valid_unicode(text: str) -> str:
    """Return the text with "?" for undecoded bytes and lone surrogates, which would stop a tokenizer."""
    return text if text.isascii() else text.encode(errors="replace").decode()
