"""Storing an archive's articles: in batches, behind live work, and from where an earlier run stopped."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import file_digest
from itertools import islice
from pathlib import Path

from newswinnow.articles.document import Document, Route
from newswinnow.articles.ingest import Intake, ingest
from newswinnow.articles.saved_pages import has_text
from newswinnow.articles.store import imports
from newswinnow.articles.warc import is_warc
from newswinnow.errors import InvalidInput
from newswinnow.jobs.job import Priority
from newswinnow.sources.archives.records import ArchiveRecord
from newswinnow.sources.archives.tables import table_records
from newswinnow.sources.archives.warcs import warc_records
from newswinnow.sources.store.outlets import outlet_id
from newswinnow.storage.database import Connection, Database
from userfiles import UserFileError

_BATCH = 50  # records in one transaction, so that the workers never wait long


@dataclass(slots=True)
class ImportTally:
    """What became of a file's records. `earlier` counts those that an earlier run had dealt with."""

    intakes: Counter[Intake] = field(default_factory=Counter)
    not_articles: int = 0
    problems: int = 0
    earlier: int = 0
    source_ids: set[int] = field(default_factory=set)


def import_archive(
    database: Database, path: Path, tally: ImportTally, note: Callable[[str], object], *, again: bool = False
) -> Iterator[int]:
    """Store the file's articles, yielding how many records are done. `note` hears of each bad one."""
    if not path.is_file():
        raise InvalidInput(f"{path} is not a file.")
    with path.open("rb") as file:
        sha256 = file_digest(file, "sha256").hexdigest()
    with database.read() as connection:
        tally.earlier = 0 if again else imports.records_done(connection, sha256)
    records = warc_records(path, tally.earlier) if is_warc(path) else table_records(path, tally.earlier, note)
    for batch in _batches(records):
        with database.write() as connection:
            for record in batch:
                _store(connection, record, tally)
            imports.note_progress(connection, sha256, batch[-1].done)
        for record in batch:
            if record.problem:
                note(f"{path}, {record.place}: {record.problem}")
        yield batch[-1].done


def _batches(records: Iterator[ArchiveRecord]) -> Iterator[list[ArchiveRecord]]:
    """Yield the records in batches, and those before a fault of the whole file before it is raised."""
    while True:
        batch: list[ArchiveRecord] = []
        try:
            batch.extend(islice(records, _BATCH))
        except UserFileError:
            if batch:
                yield batch
            raise
        if not batch:
            return
        yield batch


def _store(connection: Connection, record: ArchiveRecord, tally: ImportTally) -> None:
    if record.problem:
        tally.problems += 1
    elif record.article is None or not has_text(record.article):
        tally.not_articles += 1
    else:
        url = record.responses[0].url if record.responses else record.article.url
        source_id = outlet_id(connection, url, record.source_name)
        document = Document(
            record.article,
            source_id,
            requested_url=url,
            served_url=url,
            priority=Priority.BACKGROUND,
            responses=record.responses,
            route=Route.IMPORTED,
        )
        tally.intakes[ingest(connection, document).intake] += 1
        tally.source_ids.add(source_id)
