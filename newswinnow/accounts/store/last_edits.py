"""Who last edited each field of a record."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, insert, select

from newswinnow.moments import now
from newswinnow.storage.database import Connection
from newswinnow.storage.tables import last_edits, users


@dataclass(frozen=True, slots=True)
class LastEdit:
    editor: str
    at: datetime
    value: Any


def by_field(connection: Connection, record: str) -> dict[str, LastEdit]:
    """Return the last edit that a user made to each field of the record."""
    edit = last_edits.c
    query = select(edit.field, users.c.name, edit.at, edit.value).join(users).where(edit.record == record)
    return {field: LastEdit(*rest) for field, *rest in connection.execute(query)}


def note(connection: Connection, record: str, values: Mapping[str, Any], user_id: int | None) -> None:
    """Keep who set these values. An edit without a user only clears the name of the one before."""
    edit = last_edits.c
    connection.execute(delete(last_edits).where(edit.record == record, edit.field.in_(values)))
    if user_id and values:
        shared = {"record": record, "user_id": user_id, "at": now()}
        rows = [{"field": field, "value": value, **shared} for field, value in values.items()]
        connection.execute(insert(last_edits), rows)
