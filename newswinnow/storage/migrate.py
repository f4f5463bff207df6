"""Bring a database to this release's schema."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from newswinnow.errors import InvalidInput
from newswinnow.storage.database import Database

SCRIPTS = Path(__file__).with_name("migrations")
_ADVISORY_LOCK = 0x6E657773


def migrate(database: Database) -> None:
    """Apply the missing migrations. Several processes may call this at once."""
    # File names carry the revisions, so an up-to-date database is opened without importing Alembic.
    known = sorted(script.name.partition("_")[0] for script in SCRIPTS.glob("versions/[0-9]*.py"))
    with database.read() as connection:
        current = _revision(connection)
    if current == known[-1]:
        return
    if current and current not in known:
        raise InvalidInput(
            f"The database has schema {current}, from a newer release of newswinnow; "
            f"this one knows schemas up to {known[-1]}, so upgrade it."
        )

    from alembic import command
    from alembic.config import Config

    with database.write() as connection:
        if not database.is_sqlite:  # on SQLite the write transaction is the lock
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _ADVISORY_LOCK})
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
        command.upgrade(config, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))
