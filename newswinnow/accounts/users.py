"""Users and their roles. A user is disabled and never deleted, so that their reviews keep their name."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from newswinnow.accounts import attempts, edits, passwords
from newswinnow.accounts.edits import OPERATOR, Author
from newswinnow.accounts.store import credentials, user_records
from newswinnow.errors import InvalidInput, NotFound
from newswinnow.storage.database import Connection, Database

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

    @property
    def can_review(self) -> bool:
        return self.has(Role.ANALYST) and not self.disabled


@dataclass(frozen=True, slots=True)
class Person:
    """A user, as other records name them."""

    id: int
    name: str


def name_key(name: str) -> str:
    """Return the name in the one spelling that all its letter cases and spacings share."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def valid_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InvalidInput(f"A name has from 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def every(database: Database) -> list[User]:
    with database.read() as connection:
        return [User(*row) for row in user_records.every(connection)]


def reviewers(database: Database) -> list[User]:
    """Return the users to whom a story can be assigned."""
    return [user for user in every(database) if user.can_review]


def get(database: Database, user_id: int) -> User:
    with database.read() as connection:
        return require(connection, user_id)


def named(database: Database, name: str) -> User:
    with database.read() as connection:
        if row := user_records.with_key(connection, name_key(name)):
            return User(*row)
    raise NotFound(f"No user is named {name}.")


def add(database: Database, name: str, password: str, role: Role) -> User:
    password_hash = passwords.hashed(password)
    with database.write() as connection:
        return insert(connection, name, password_hash, role)


def insert(connection: Connection, name: str, password_hash: str, role: Role) -> User:
    name = valid_name(name)
    values = {"key": name_key(name), "name": name, "role": role, "password_hash": password_hash}
    if row := user_records.add(connection, values):
        return User(*row)
    raise InvalidInput(f"There is already a user named {name}.")


def change(
    database: Database,
    user_id: int,
    author: Author = OPERATOR,
    *,
    role: Role | None = None,
    disabled: bool | None = None,
    password: str | None = None,
) -> User:
    """Set what is given, and return the user. A new password, or being disabled, ends their sessions."""
    password_hash = None if password is None else passwords.hashed(password)
    given = {"role": role, "disabled": disabled, "password_hash": password_hash}
    wanted = {name: value for name, value in given.items() if value is not None}
    with database.write() as connection:
        had_administrator = user_records.any_enabled(connection, Role.ADMINISTRATOR, lock=True)
        old = require(connection, user_id, lock=True)
        current = {"role": old.role, "disabled": old.disabled}
        values = edits.accept(connection, f"user {user_id}", current, wanted, author)
        user_records.change(connection, user_id, values)
        if had_administrator and not user_records.any_enabled(connection, Role.ADMINISTRATOR):
            raise InvalidInput("That would leave no administrator; appoint another one first.")
        if password_hash or values.get("disabled"):
            credentials.end_sessions_of(connection, user_id)
        if password_hash:
            attempts.unlock(connection, name_key(old.name))
        return require(connection, user_id)


def require(connection: Connection, user_id: int, lock: bool = False) -> User:
    if row := user_records.with_id(connection, user_id, lock):
        return User(*row)
    raise NotFound(f"There is no user {user_id}.")
