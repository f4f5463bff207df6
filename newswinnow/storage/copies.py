"""Whole copies of a one-machine database: to a backup, back from one, and into PostgreSQL."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, delete, func, insert, select

from newswinnow.errors import InvalidInput
from newswinnow.jobs.store import workers
from newswinnow.storage.database import Database
from newswinnow.storage.tables import metadata, sources, users

Progress = Callable[[int, int], None]  # done, total


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """Yield a private file that becomes `target` when the block ends, and so appears whole or never."""
    _refuse_to_replace(target)
    try:
        with TemporaryDirectory(dir=target.parent, prefix=target.name, suffix=".partial") as folder:
            partial = Path(folder, target.name)
            partial.touch(0o600)
            yield partial
            _refuse_to_replace(target)  # which may have appeared meanwhile
            partial.rename(target)
    except OSError as error:
        raise InvalidInput(f"{target} cannot be written: {error.strerror}.") from error


def copy_file(origin: Path, target: Path, progress: Progress) -> None:
    """Copy a SQLite database as of one moment, even while it is in use."""
    try:
        with (
            new_file(target) as partial,
            closing(sqlite3.connect(f"{origin.absolute().as_uri()}?mode=ro", uri=True)) as source,
        ):
            # An open transaction pins the snapshot; without one, each write would restart the copy.
            source.executescript("BEGIN; SELECT version_num FROM alembic_version")
            with closing(sqlite3.connect(partial)) as copy:
                source.backup(copy, pages=4096, progress=lambda _, left, total: progress(total - left, total))
                copy.execute("PRAGMA journal_mode=DELETE")  # one file, which opens on read-only media too
    except sqlite3.Error as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
            raise InvalidInput(f"{target} cannot be written: {error}.") from error
        raise InvalidInput(f"{origin} cannot be copied as a newswinnow database: {error}.") from error


def _refuse_to_replace(target: Path) -> None:
    if target.exists():
        raise InvalidInput(f"{target} exists, and is never replaced: move it away first.")


def copy_tables(origin: Database, target: Database, progress: Progress) -> None:
    """Copy every row into an unused PostgreSQL database, in one transaction. `origin` is left as it is."""
    with origin.read() as source, target.write() as destination:
        if workers.present(source):
            raise InvalidInput(
                "The installation to be moved is still running: stop it, so that nothing is left behind."
            )
        if _count(destination, sources) or _count(destination, users):
            raise InvalidInput(
                "The PostgreSQL database already has sources or users, and is never overwritten."
            )
        for table in reversed(metadata.sorted_tables):  # what a first start of the cluster left
            destination.execute(delete(table))
        done, total = 0, sum(_count(source, table) for table in metadata.sorted_tables)
        for table in metadata.sorted_tables:
            for rows in (
                source.execute(select(table).order_by(*table.primary_key)).mappings().partitions(1000)
            ):
                destination.execute(insert(table), [dict(row) for row in rows])
                done += len(rows)
                progress(done, total)
            if (key := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, key.name)
                destination.execute(select(func.setval(sequence, func.max(key))))


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
