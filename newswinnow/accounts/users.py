"""Users and their roles. A user is disabled and never deleted, so that their reviews keep their name."""

import unicodedata
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, select, update

from newswinnow.accounts import edits, passwords
from newswinnow.accounts.edits import OPERATOR, Author
from newswinnow.errors import InvalidInput, NotFound
from newswinnow.moments import now
from newswinnow.storage.database import Database, upsert
from newswinnow.storage.tables import sessions, users

MAX_NAME_LENGTH = 64


class Role(StrEnum):
    """Each role may do all that those before it may."""

    VIEWER = "viewer"
    ANALYST = "analyst"
    ADMINISTRATOR = "administrator"


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    role: str
    disabled: bool
    created_at: datetime

    def has(self, role: str) -> bool:
        ranks: list[str] = list(Role)
        return ranks.index(self.role) >= ranks.index(role)


IS_ADMINISTRATOR = (users.c.role == Role.ADMINISTRATOR) & ~users.c.disabled
_USERS = select(*(users.c[field.name] for field in fields(User))).order_by(users.c.key)


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def valid_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InvalidInput(f"A name has from 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def find(connection: Connection, *conditions: ColumnElement[bool]) -> list[User]:
    return [User(*row) for row in connection.execute(_USERS.where(*conditions))]


def every(database: Database) -> list[User]:
    with database.read() as connection:
        return find(connection)


def reviewers(database: Database) -> list[User]:
    """Those to whom an article can be assigned."""
    return [user for user in every(database) if user.has(Role.ANALYST) and not user.disabled]


def get(database: Database, user_id: int) -> User:
    return _one(database, users.c.id == user_id, f"There is no user {user_id}.")


def named(database: Database, name: str) -> User:
    return _one(database, users.c.key == name_key(name), f"No user is named {name}.")


def _one(database: Database, condition: ColumnElement[bool], otherwise: str) -> User:
    with database.read() as connection:
        if found := find(connection, condition):
            return found[0]
    raise NotFound(otherwise)


def add(database: Database, name: str, password: str, role: Role) -> User:
    password_hash = passwords.hashed(password)
    with database.write() as connection:
        return insert(connection, name, password_hash, role)


def insert(connection: Connection, name: str, password_hash: str, role: Role) -> User:
    name = valid_name(name)
    row = {"key": name_key(name), "name": name, "role": role, "password_hash": password_hash}
    same_name = users.c.key == row["key"]
    if find(connection, same_name):
        raise InvalidInput(f"There is already a user named {name}.")
    connection.execute(upsert(connection, users), {**row, "created_at": now()})
    return find(connection, same_name)[0]


def change(
    database: Database,
    user_id: int,
    author: Author = OPERATOR,
    *,
    role: Role | None = None,
    disabled: bool | None = None,
    password: str | None = None,
) -> User:
    """Set what is given. A new password, or being disabled, ends all the user's sessions."""
    password_hash = None if password is None else passwords.hashed(password)
    given: dict[str, Any] = {"role": role, "disabled": disabled, "password_hash": password_hash}
    values = {name: value for name, value in given.items() if value is not None}
    administrators = select(users.c.id).where(IS_ADMINISTRATOR).order_by(users.c.id).with_for_update()
    with database.write() as connection:
        before = connection.scalars(administrators).all()
        current = connection.execute(
            select(users.c.role, users.c.disabled).where(users.c.id == user_id)
        ).first()
        if current and (
            values := edits.accept(connection, f"user {user_id}", current._asdict(), values, author)
        ):
            connection.execute(update(users).where(users.c.id == user_id), values)
        if before and not connection.scalars(administrators).all():
            raise InvalidInput("That would leave no administrator; appoint another one first.")
        if password_hash or values.get("disabled"):
            connection.execute(delete(sessions).where(sessions.c.user_id == user_id))
    return get(database, user_id)
