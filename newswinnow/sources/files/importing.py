"""Importing a list of sources, with a report for each row."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import IO

from newswinnow.errors import InvalidInput
from newswinnow.sources import manage
from newswinnow.sources.files.entries import Entry, read_entries
from newswinnow.sources.spec import SourceSpec, validate
from newswinnow.storage.database import Database
from userfiles import UserFileError
from userfiles.rows import place

MAX_ROWS = 50_000
MAX_BYTES = 10_000_000


class Result(StrEnum):
    ADDED = "added"
    KNOWN = "known"  # there already, or repeated in this list
    REJECTED = "rejected"
    SKIPPED = "skipped"  # a whole sheet


@dataclass(frozen=True, slots=True)
class RowReport:
    sheet: str | None
    line: int
    url: str
    result: Result
    problem: str | None = None

    @property
    def place(self) -> str:
        return place(self.sheet, self.line)


def import_sources(
    database: Database, file: IO[bytes], name: str, list_name: str | None = None
) -> list[RowReport]:
    """A bad row loses no good one. Errors call the file `name`; `list_name` is for rows that name no list."""
    entries = _read(file, name)
    checked = [_checked(entry, list_name) for entry in entries]
    answers = iter(manage.add(database, [each for each in checked if isinstance(each, SourceSpec)]))
    reports = []
    for entry, spec in zip(entries, checked, strict=True):
        if isinstance(spec, SourceSpec):
            result = Result.ADDED if next(answers).new else Result.KNOWN
            reports.append(RowReport(entry.sheet, entry.line, spec.url, result))
        else:
            result = Result.SKIPPED if entry.skipped else Result.REJECTED
            reports.append(RowReport(entry.sheet, entry.line, entry.values["url"][:200], result, spec))
    return reports


def _read(file: IO[bytes], name: str) -> list[Entry]:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InvalidInput(f"A list of sources can be at most {MAX_BYTES // 1_000_000} MB; split it.")
    try:
        entries = list(islice(read_entries(name, content), MAX_ROWS + 1))
    except UserFileError as error:
        raise InvalidInput(str(error)) from error
    if len(entries) > MAX_ROWS:
        raise InvalidInput(f"A list of sources can have at most {MAX_ROWS:,} rows; split it.")
    if not entries:
        raise InvalidInput("The list holds no address.")
    return entries


def _checked(entry: Entry, list_name: str | None) -> SourceSpec | str:
    """The source, or what is wrong with it."""
    try:
        return entry.problem or validate(**{"list_name": list_name, **entry.values})
    except InvalidInput as error:
        return str(error)
