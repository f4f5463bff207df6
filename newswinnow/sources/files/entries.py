"""Reading lists of sources as people keep them: pasted lines, text, CSV, xlsx or OPML."""

import re
from collections.abc import Iterable, Iterator
from io import BufferedReader, BytesIO, StringIO
from typing import NamedTuple

from newswinnow.errors import InvalidInput
from newswinnow.sources.files.opml import read_opml
from newswinnow.sources.spec import FIELDS
from newswinnow.spreadsheet import unguard
from userfiles import MissingColumn, TableRow, read_rows, workbook
from userfiles.reading import GZIP_MAGIC

MAX_WORKBOOK_BYTES = 50_000_000  # unpacked: twice an export of 50,000 sources

# Where a row fills in several of these, the first counts.
_URL_COLUMNS = (
    *("url", "urls", "feed", "feed url", "rss", "rss url", "address", "link"),
    *("website", "homepage", "site", "domain"),
)
_COLUMNS = {name: (name, name.replace("_", " ")) for name in FIELDS} | {
    "url": _URL_COLUMNS,
    "list_name": ("list",),
    "tags": ("tags", "tag"),
}
# A comma before a digit is taken for a part of an address, as in `/story,123` or `?ids=1,2`.
_BETWEEN_WORDS = re.compile(r"[,;]?\s+|[,;](?!\d(?![\w.-]{0,255}\.[a-z]))")
_ADDRESS = re.compile(r"(?i)[a-z]+://|(?:[\w-]+\.){1,127}[^\W\d]{2,}(?:[:/?]|$)|(?:\d+\.){3}\d+|localhost\b")
_COMMENT = re.compile(r"(?:^|\s)#.*")


class Entry(NamedTuple):
    """What a row says of a source. One that is `skipped` stands for a sheet that was not read."""

    line: int
    values: dict[str, str]
    problem: str | None = None
    sheet: str | None = None
    skipped: bool = False


def read_entries(name: str, content: bytes) -> Iterator[Entry]:
    if content.startswith(GZIP_MAGIC):
        raise InvalidInput(f"{name} is compressed: unpack it first.")
    if b"<opml" in content[:2000].lower():
        yield from (Entry(number, *feed) for number, feed in enumerate(read_opml(content), 1))
    elif not content.startswith(workbook.MAGIC) and _opens_with_address(content):
        yield from _addresses(_lines(content))
    else:
        try:
            yield from _table(name, content)
        except MissingColumn:
            yield from _headless(name, content)


def _table(name: str, content: bytes) -> Iterator[Entry]:
    skipped: list[Entry] = []
    for row in read_rows(
        name,
        BufferedReader(BytesIO(content)),
        [_URL_COLUMNS],
        passed_over=lambda sheet, why: skipped.append(Entry(1, {"url": ""}, why, sheet, skipped=True)),
        max_workbook_bytes=MAX_WORKBOOK_BYTES,
    ):
        cells = {field: unguard(_first_filled(row, names)) for field, names in _COLUMNS.items()}
        if (row.problem or any(row.values.values())) and not cells["url"].startswith("#"):
            filled = {field: cell for field, cell in cells.items() if cell or field == "url"}
            yield Entry(row.line, filled, row.problem, row.sheet)
    yield from skipped


def _first_filled(row: TableRow, names: Iterable[str]) -> str:
    return next(filter(None, (row.values.get(name, "").strip() for name in names)), "")


def _headless(name: str, content: bytes) -> Iterator[Entry]:
    if not content.startswith(workbook.MAGIC):
        yield from _addresses(_lines(content))
        return
    for sheet, hidden, records in workbook.sheets(name, BytesIO(content), MAX_WORKBOOK_BYTES):
        if not hidden:
            yield from _addresses(((number, "\t".join(cells)) for number, cells, _ in records), sheet)


def _lines(content: bytes) -> Iterator[tuple[int, str]]:
    lines = enumerate(StringIO(content.decode("utf-8-sig", "replace"), newline=None), 1)
    return ((number, line) for number, line in lines if line.strip())


def _opens_with_address(content: bytes) -> bool:
    """Then it has no header, and a later line that says `RSS` or `Website` is only a heading."""
    lines = (_COMMENT.sub("", line).strip() for _, line in _lines(content[:2000]))
    first = next(filter(None, lines), "")
    return " " not in first and _ADDRESS.match(first) is not None


def _addresses(lines: Iterable[tuple[int, str]], sheet: str | None = None) -> Iterator[Entry]:
    """Whatever looks like an address on each line. A line with none is kept whole, to be rejected."""
    for number, text in lines:
        line = _COMMENT.sub("", text).strip(" \t\n,;")
        words = (word.strip("\"'“”‘’<>()") for word in _BETWEEN_WORDS.split(line))
        for address in [word for word in words if _ADDRESS.match(word)] or filter(None, [line]):
            yield Entry(number, {"url": address}, sheet=sheet)
