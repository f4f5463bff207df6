"""Importing a list of sources, with a report for each column and each row."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby
from typing import IO, Any

from newswinnow import deadline
from newswinnow.accounts.edits import OPERATOR, Author, changed_since
from newswinnow.errors import InvalidInput, StaleWrite
from newswinnow.inputs import printable
from newswinnow.sources import dependents, manage
from newswinnow.sources.files.columns import ColumnUse
from newswinnow.sources.files.entries import Entry, SourceList, read_list
from newswinnow.sources.spec import FIELDS, SourceSpec, read_settings
from newswinnow.sources.store.lists import folded
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Database
from newswinnow.storage.keys import digest, source_key
from userfiles import UserFileError
from userfiles.rows import place

MAX_BYTES = 10_000_000


class Result(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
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
    name: str | None = None
    list_name: str | None = None
    differences: str | None = None  # between the row and the source that was there

    @property
    def place(self) -> str:
        return place(self.sheet, self.line)


@dataclass(frozen=True, slots=True)
class ImportReport:
    """`warnings` name the saved searches that an update leaves, or would leave, without sources."""

    columns: list[ColumnUse]
    items: list[RowReport]
    warnings: list[str]

    @property
    def counts(self) -> Counter[Result]:
        return Counter(row.result for row in self.items)

    @property
    def column_notes(self) -> list[str]:
        """A sentence for each table's columns that were read, and one for those that were ignored."""
        notes = []
        for sheet, uses in groupby(self.columns, lambda use: use.sheet):
            table, where = list(uses), f' of the sheet "{sheet}"' if sheet else ""
            if table[0].heading is None:
                notes.append(f"No header{where} was found, so only addresses were read.")
                continue
            read = ", ".join(f'"{use.heading}" as {use.field}' for use in table if use.field)
            notes.append(f"Columns{where} read: {read}.")
            if ignored := ", ".join(f'"{use.heading}"' for use in table if not use.field):
                notes.append(f"Columns{where} ignored: {ignored}.")
        return notes

    @property
    def updatable(self) -> int:
        """The number of sources that were left as they are, though their rows differ from them."""
        return sum(row.result is Result.KNOWN and bool(row.differences) for row in self.items)

    @property
    def basis(self) -> dict[str, str]:
        """What an update that is agreed to on seeing this report is based on."""
        return {"differences": digest(*(row.differences or "" for row in self.items))}


def import_sources(
    database: Database,
    file: IO[bytes],
    name: str,
    list_name: str | None = None,
    *,
    update: bool = False,
    preview: bool = False,
    author: Author = OPERATOR,
) -> ImportReport:
    """Add the sources of a file, and return what came of each row. A bad row loses no good one.

    Errors call the file `name`, and `list_name` is for the rows that name no list. With `update`, a source
    that is there already takes the cells that its row fills in. A `preview` changes nothing.
    """
    found = _read(file, name)
    plan = _Plan(manage.every(database), read_settings({"list_name": list_name} if list_name else {}), update)
    rows = [plan.take(entry) for entry in deadline.checked(found.entries)]
    warnings = dependents.emptied_by(database, plan.differences, plan.additions) if update or preview else []
    report = ImportReport(found.columns, rows, warnings)
    if preview:
        return report
    if update and (newer := changed_since(author.seen, report.basis)):
        raise StaleWrite("Some of these sources have been changed since the preview.", newer)
    added = iter(manage.add(database, plan.additions))
    manage.edit_many(database, plan.differences if update else {}, Author(author.user_id))
    return replace(report, items=list(_as_it_went(report.items, added)))


class _Plan:
    """Decides what each row does to the sources as they stand."""

    def __init__(self, sources: list[StoredSource], defaults: dict[str, Any], update: bool) -> None:
        self._stored = {source_key(source.url): source for source in sources}
        self._defaults, self._update = defaults, update
        self._listed: set[str] = set()
        self.additions: list[SourceSpec] = []
        self.differences: dict[int, dict[str, Any]] = {}

    def take(self, entry: Entry) -> RowReport:
        result = Result.SKIPPED if entry.skipped else Result.REJECTED
        row = RowReport(entry.sheet, entry.line, printable(entry.values["url"][:200]), result, entry.problem)
        try:
            return row if entry.problem else self._take(row, self._defaults | read_settings(entry.values))
        except InvalidInput as error:
            return replace(row, problem=str(error))

    def _take(self, row: RowReport, settings: dict[str, Any]) -> RowReport:
        spec = SourceSpec(**settings)
        row = replace(row, url=spec.url, name=spec.name, list_name=spec.list_name, result=Result.KNOWN)
        if (key := source_key(spec.url)) in self._listed:
            return row
        self._listed.add(key)
        if (source := self._stored.get(key)) is None:
            self.additions.append(spec)
            return replace(row, result=Result.ADDED)
        changes = {name: value for name, value in settings.items() if _differs(source, name, value)}
        if changes:
            self.differences[source.id] = changes
            row = replace(row, result=Result.UPDATED if self._update else Result.KNOWN)
        return replace(row, differences=_in_words(source, changes))


def _differs(source: StoredSource, name: str, value: Any) -> bool:
    if name == "list_name":
        return folded(value or "") != folded(source.list_name or "")
    return name != "url" and value != getattr(source, name)


def _in_words(source: StoredSource, changes: dict[str, Any]) -> str | None:
    sentences = (
        f"{field.public_name}: {field.text(getattr(source, name)) or 'none'} → {field.text(changes[name])}"
        for name, field in FIELDS.items()
        if name in changes
    )
    return "; ".join(sentences) or None


def _as_it_went(planned: list[RowReport], added: Iterator[manage.AddedSource]) -> Iterator[RowReport]:
    """Yield the planned rows, corrected for the sources that someone else added meanwhile."""
    for row in planned:
        yield replace(row, result=Result.KNOWN) if row.result is Result.ADDED and not next(added).new else row


def _read(file: IO[bytes], name: str) -> SourceList:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InvalidInput(f"A list of sources can be at most {MAX_BYTES // 1_000_000} MB; split it.")
    try:
        found = read_list(name, content)
    except UserFileError as error:
        raise InvalidInput(str(error)) from error
    if all(entry.skipped for entry in found.entries):
        reasons = (entry.problem or "" for entry in found.entries[:10])
        raise InvalidInput(" ".join(["The list holds no address.", *reasons]))
    return found
