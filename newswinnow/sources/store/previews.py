"""The table of previews: what was asked, and what a harvest worker found."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from newswinnow.moments import now
from newswinnow.storage.records import row_by_id
from newswinnow.storage.tables import previews

_KEPT = timedelta(hours=1)


class StoredPreview(NamedTuple):
    asked_at: datetime
    source: dict[str, Any]
    findings: dict[str, Any] | None


def add(connection: Connection, source: dict[str, Any]) -> int:
    added = insert(previews).values(asked_at=now(), source=source).returning(previews.c.id)
    return connection.execute(added).scalar_one()


def require(connection: Connection, preview_id: int) -> StoredPreview:
    query = select(*previews.c[StoredPreview._fields])
    return StoredPreview(*row_by_id(connection, query, previews, preview_id, "preview"))


def source_asked_since(connection: Connection, preview_id: int, moment: datetime) -> dict[str, Any] | None:
    asked = select(previews.c.source).where(previews.c.id == preview_id, previews.c.asked_at > moment)
    return connection.scalar(asked)


def save_findings(connection: Connection, preview_id: int, findings: dict[str, Any]) -> None:
    connection.execute(update(previews).where(previews.c.id == preview_id).values(findings=findings))


def forget_old(connection: Connection) -> None:
    connection.execute(delete(previews).where(previews.c.asked_at < now() - _KEPT))
