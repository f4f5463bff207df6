"""Reading lists of sources as people keep them: pasted lines, text, CSV, xlsx or OPML."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from detector.errors import DetectorError
from detector.tables import MissingColumn, Row, read_table
from newswinnow.errors import InvalidInput
from newswinnow.sources import manage
from newswinnow.sources.opml import read_opml
from newswinnow.sources.spec import SourceSpec, validate
from newswinnow.spreadsheet import unguard
from newswinnow.storage.database import Database

MAX_ROWS = 50_000
MAX_BYTES = 10_000_000

_URL_COLUMNS = (
    "url",
    "urls",
    "feed",
    "feed url",
    "rss",
    "rss url",
    "address",
    "link",
    "website",
    "site",
    "domain",
)
_COLUMNS = {name: (name, name.replace("_", " ")) for name in SourceSpec.model_fields} | {
    "url": _URL_COLUMNS,
    "list_name": ("list",),
    "tags": ("tags", "tag"),
}
# A comma before a digit is taken for a part of an address, as in `/story,123` or `?ids=1,2`.
_BETWEEN_WORDS = re.compile(r"[,;]?\s+|[,;](?!\d+(?![\w.-]*\.[a-z]))")
_ADDRESS = re.compile(r"(?i)[a-z]+://|(?:[\w-]+\.)+[^\W\d]{2,}(?:[:/?]|$)|(?:\d+\.){3}\d+|localhost\b")
_Entry = tuple[int, dict[str, Any]]


class Result(StrEnum):
    ADDED = "added"
    KNOWN = "known"  # there already, or repeated in this list
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class RowReport:
    line: int
    url: str
    result: Result
    problem: str | None = None


def import_text(database: Database, text: str, list_name: str | None = None) -> list[RowReport]:
    """Add the addresses in pasted text. `list_name` is for the rows that name no list."""
    _check_size(len(text))
    return _import(database, _addresses(text), list_name)


def import_file(database: Database, path: Path, list_name: str | None = None) -> list[RowReport]:
    """Add the sources in a file, whose format is told from its content. A bad row loses no good one."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        _check_size(len(content))
        with NamedTemporaryFile() as copy:  # of a pipe, which can be read only once
            if not path.is_file():
                (path := Path(copy.name)).write_bytes(content)
            return _import(database, _entries(path, content), list_name)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from error
    except DetectorError as error:
        raise InvalidInput(str(error)) from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InvalidInput(f"A list of sources can be at most {MAX_BYTES // 1_000_000} MB; split it.")


def _entries(path: Path, content: bytes) -> Iterator[_Entry]:
    if b"<opml" in content[:2000].lower():
        yield from enumerate(read_opml(content), 1)
        return
    try:
        for row in read_table(path, [_URL_COLUMNS], keep_going=True):
            cells = {field: unguard(_first_filled(row, names)) for field, names in _COLUMNS.items()}
            yield row.line, {"problem": row.problem} | {field: cell for field, cell in cells.items() if cell}
    except MissingColumn:
        if content.startswith((b"PK\x03\x04", b"\x1f\x8b")):
            raise
        yield from _addresses(content.decode("utf-8-sig", "replace"))


def _first_filled(row: Row, names: Iterable[str]) -> str:
    return next(filter(None, (row.values.get(name, "").strip() for name in names)), "")


def _addresses(text: str) -> Iterator[_Entry]:
    """Whatever looks like an address on each line. A line with none is kept whole, to be rejected."""
    for number, line in enumerate(text.splitlines(), 1):
        line = re.sub(r"(?:^|\s)#.*", "", line).strip(" \t,;")
        words = (word.strip("\"'<>()") for word in _BETWEEN_WORDS.split(line))
        for address in [word for word in words if _ADDRESS.match(word)] or filter(None, [line]):
            yield number, {"url": address}


def _import(database: Database, entries: Iterable[_Entry], list_name: str | None) -> list[RowReport]:
    rows = list(islice(entries, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise InvalidInput(f"A list of sources can have at most {MAX_ROWS:,} rows; split it.")
    if not rows:
        raise InvalidInput("The list holds no address.")
    reports, valid = [], []
    for line, values in rows:
        try:
            if problem := values.pop("problem", None):
                raise InvalidInput(problem)
            valid.append((line, validate(**{"url": "", "list_name": list_name, **values})))
        except InvalidInput as error:
            reports.append(RowReport(line, values.get("url", "")[:200], Result.REJECTED, str(error)))
    answers = manage.add(database, [spec for _, spec in valid])
    for (line, spec), added in zip(valid, answers, strict=True):
        reports.append(RowReport(line, spec.url, Result.ADDED if added.new else Result.KNOWN))
    return sorted(reports, key=lambda report: report.line)
