"""The rows of users."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select, update

from newswinnow.moments import now
from newswinnow.storage.database import Connection, upsert
from newswinnow.storage.records import Record
from newswinnow.storage.tables import users

USERS = select(*users.c["id", "name", "role", "disabled", "created_at"]).order_by(users.c.key)
ENABLED = ~users.c.disabled


def every(connection: Connection) -> list[Record]:
    return list(connection.execute(USERS))


def with_id(connection: Connection, user_id: int, lock: bool = False) -> Record | None:
    query = USERS.where(users.c.id == user_id)
    return connection.execute(query.with_for_update(key_share=True) if lock else query).first()


def with_key(connection: Connection, key: str) -> Record | None:
    return connection.execute(USERS.where(users.c.key == key)).first()


def any_enabled(connection: Connection, role: str, lock: bool = False) -> bool:
    """Return whether an enabled user has the role. With `lock`, none of them can change meanwhile."""
    query = select(users.c.id).where(users.c.role == role, ENABLED).order_by(users.c.id)
    return bool(connection.scalars(query.with_for_update(key_share=True) if lock else query).all())


def password_hash(connection: Connection, key: str) -> str | None:
    """Return the hash of an enabled user's password."""
    return connection.scalar(select(users.c.password_hash).where(users.c.key == key, ENABLED))


def add(connection: Connection, values: Mapping[str, Any]) -> Record | None:
    """Return the new user, or None if another has the same key."""
    if with_key(connection, values["key"]):
        return None
    connection.execute(upsert(connection, users), {**values, "created_at": now()})
    return with_key(connection, values["key"])


def change(connection: Connection, user_id: int, values: Mapping[str, Any]) -> None:
    if values:
        connection.execute(update(users).where(users.c.id == user_id), values)
