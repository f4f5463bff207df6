"""Backing up, restoring and moving a one-machine installation."""

from pathlib import Path

from sqlalchemy import URL

from newswinnow.errors import InvalidInput
from newswinnow.settings import Settings
from newswinnow.storage.copies import Progress, copy_file, copy_tables
from newswinnow.storage.database import Database, database_url
from newswinnow.storage.migrate import migrate


def back_up(settings: Settings, target: Path, progress: Progress) -> None:
    copy_file(_database_file(settings), target, progress)


def restore(settings: Settings, backup: Path, progress: Progress) -> None:
    file = _database_file(settings)
    if file.with_name(f"{file.name}-wal").exists() and not file.exists():
        raise InvalidInput(
            f"{file}-wal belongs to another database, and would damage this one: move it away first."
        )
    copy_file(backup, file, progress)


def move(settings: Settings, target: Database, progress: Progress) -> None:
    """Fill a PostgreSQL database from the SQLite file in the data folder."""
    if target.is_sqlite:
        raise InvalidInput(
            "Set NEWSWINNOW_DATABASE_URL and NEWSWINNOW_SEARCH_URL to the servers to move into."
        )
    origin = _database_file(settings.model_copy(update={"database_url": None}))
    if not origin.is_file():
        raise InvalidInput(f"There is no database at {origin}.")
    source = Database(URL.create("sqlite", database=str(origin)))
    migrate(source)
    copy_tables(source, target, progress)
    source.close()


def _database_file(settings: Settings) -> Path:
    database = Database(database_url(settings))
    if not database.is_sqlite:
        raise InvalidInput("This works on one machine's SQLite; a cluster uses pg_dump and pg_restore.")
    return Path(database.url.database or "")
