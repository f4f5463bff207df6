"""How far the import of each archive has come."""

from sqlalchemy import Connection, select

from newswinnow.storage.database import replacing, upsert
from newswinnow.storage.tables import archive_imports


def records_done(connection: Connection, sha256: str) -> int:
    return connection.scalar(select(archive_imports.c.records).where(archive_imports.c.sha256 == sha256)) or 0


def note_progress(connection: Connection, sha256: str, records: int) -> None:
    connection.execute(upsert(connection, archive_imports, replacing), {"sha256": sha256, "records": records})
