"""Storing the fact-checks of files, in batches, with a count of what became of each row."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from io import BufferedReader

from newswinnow import deadline
from newswinnow.errors import InvalidInput
from newswinnow.factchecks.factcheck import FactCheck, Provenance
from newswinnow.factchecks.intake.reading import Arrival, FactCheckFile
from newswinnow.factchecks.store import factchecks, saving
from newswinnow.inputs import printable
from newswinnow.logs import redact
from newswinnow.storage.database import Database
from userfiles import UserFileError

MAX_FACTCHECKS = 1_000_000  # in use, beyond which nothing is imported
MAX_FILE_BYTES = 2_000_000_000  # unpacked
MAX_UPLOAD_BYTES = 100_000_000  # unpacked, since an upload is imported while its request waits
MAX_REJECTED = 100_000
_BATCH = 1000  # in one transaction, so that the workers never wait long
_PROBLEMS_KEPT = 100


@dataclass(slots=True)
class FactCheckTally:
    """What became of the rows. `problems` has the first bad ones, and `failure` what ended the reading."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failure: str | None = None

    @property
    def in_words(self) -> str:
        return ", ".join(
            f"{getattr(self, name):,} {name}" for name in ("added", "updated", "unchanged", "rejected")
        )


class FactCheckImport:
    """One file, or the pages of one address. What it has stored stays, whatever goes wrong later."""

    def __init__(
        self,
        database: Database,
        on_problem: Callable[[str], object] = lambda sentence: None,
        on_batch: Callable[[int], object] = lambda stored: None,
    ) -> None:
        self.tally = FactCheckTally()
        self._database, self._on_problem, self._on_batch = database, on_problem, on_batch
        self._named: set[int] = set()
        with database.read() as connection:
            self._room = MAX_FACTCHECKS - factchecks.count(connection)

    def read(
        self, name: str, file: BufferedReader, max_bytes: int = MAX_FILE_BYTES, url: str = ""
    ) -> str | None:
        """Store a file's fact-checks, and return the token of the next page if the file names one."""
        rows = FactCheckFile(name, file, max_bytes, self.tally.notes.append, url)
        try:
            self._store(rows)
        except (UserFileError, InvalidInput) as error:
            self.fail(str(error))
            return None
        return rows.next_page_token

    def fail(self, reason: str) -> None:
        self.tally.failure = redact(printable(reason))

    def _store(self, rows: Iterable[Arrival]) -> None:
        batch: list[FactCheck] = []
        try:
            for row in deadline.checked(rows):
                if row.factcheck:
                    batch.append(row.factcheck)
                else:
                    self._reject(f"{row.place}: {row.problem}")
                if len(batch) == _BATCH:
                    full, batch = batch, []
                    self._save(full)
        finally:  # the rows before a damaged part are good
            self._save(batch)

    def _reject(self, sentence: str) -> None:
        tally, sentence = self.tally, redact(printable(sentence))
        tally.rejected += 1
        if tally.rejected <= _PROBLEMS_KEPT:
            tally.problems.append(sentence)
        self._on_problem(sentence)
        if tally.rejected >= MAX_REJECTED:
            raise InvalidInput(f"The reading stopped after {MAX_REJECTED:,} rejected rows.")

    def _save(self, batch: list[FactCheck]) -> None:
        if not batch:
            return
        if self.tally.added >= self._room:
            raise InvalidInput(f"Imports stop at {MAX_FACTCHECKS:,} fact-checks. Withdraw some first.")
        with self._database.write() as connection:
            saved = saving.save(connection, batch, Provenance.IMPORT, self._named)
        self._named.update(saved.ids)
        self.tally.added += len(saved.added)
        self.tally.updated += len(saved.updated)
        self.tally.unchanged += len(batch) - len(saved.added) - len(saved.updated)
        self._on_batch(len(self._named))


def import_upload(database: Database, name: str, file: BufferedReader) -> FactCheckTally:
    """Return what came of an uploaded file, or raise `InvalidInput` if no row of it could be read."""
    run = FactCheckImport(database)
    run.read(name, file, MAX_UPLOAD_BYTES)
    if run.tally == FactCheckTally(failure=run.tally.failure):
        raise InvalidInput(run.tally.failure or f"{name} holds no fact-check.")
    return run.tally
