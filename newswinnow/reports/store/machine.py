"""Signs of how much more an installation can take."""

from datetime import datetime

from sqlalchemy import Connection, func, select

from newswinnow.jobs.job import Priority
from newswinnow.storage.tables import jobs


def oldest_fresh_job(connection: Connection, kind: str) -> datetime | None:
    """Return since when the job that has waited longest is due, backfills and rescoring apart."""
    fresh = jobs.c.kind == kind, jobs.c.priority < Priority.BACKGROUND, jobs.c.due_at.is_not(None)
    return connection.scalar(select(func.min(jobs.c.due_at)).where(*fresh))


def sqlite_bytes(connection: Connection) -> tuple[int, int]:
    """Return the bytes of SQLite's file that are in use, and those that it can use again."""
    size, pages, free = (
        connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
        for name in ("page_size", "page_count", "freelist_count")
    )
    return size * (pages - free), size * free
