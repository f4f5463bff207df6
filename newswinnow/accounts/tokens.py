"""API tokens. Each acts as its user, in whatever role the user has at the time."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from newswinnow.accounts import passwords, users
from newswinnow.accounts.store import credentials
from newswinnow.accounts.users import User
from newswinnow.errors import Conflict, NotFound
from newswinnow.moments import now
from newswinnow.storage.database import Database

_PREFIX = "nw_"  # lets people and secret scanners tell what a stray token is for
_USE_NOTED_EVERY = timedelta(hours=1)  # so that reading through the API is not also writing


@dataclass(frozen=True, slots=True)
class ApiToken:
    id: int
    name: str
    created_at: datetime
    used_at: datetime | None


def create(database: Database, user: User, name: str, *, unique_name: bool = False) -> str:
    """Return a new token, which cannot be read again."""
    token, name = _PREFIX + secrets.token_urlsafe(32), users.valid_name(name)
    with database.write() as connection:
        if unique_name and any(each.name == name for each in credentials.tokens_of(connection, user.id)):
            raise Conflict(
                f"You have a token for “{name}” already, and it is never shown again. "
                "If you did not copy it, revoke it and create another."
            )
        credentials.add_token(connection, passwords.digest(token), user.id, name)
    return token


def of_user(database: Database, user: User) -> list[ApiToken]:
    with database.read() as connection:
        return [ApiToken(*row) for row in credentials.tokens_of(connection, user.id)]


def revoke(database: Database, user: User, token_id: int) -> None:
    with database.write() as connection:
        if not credentials.delete_token(connection, user.id, token_id):
            raise NotFound(f"{user.name} has no token {token_id}.")


def user_of(database: Database, token: str) -> User | None:
    digest = passwords.digest(token)
    with database.read() as connection:
        row = credentials.token_user(connection, digest)
    if row is None:
        return None
    *user, used_at = row
    if used_at is None or used_at < now() - _USE_NOTED_EVERY:
        with database.write() as connection:
            credentials.note_token_use(connection, digest)
    return User(*user)
