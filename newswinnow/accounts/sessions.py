"""Signing in and out. A session is a row, so ending it ends it for every copy of its cookie."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, insert, select

from newswinnow.accounts import attempts, passwords, users
from newswinnow.accounts.users import User
from newswinnow.errors import InvalidInput
from newswinnow.moments import now
from newswinnow.storage import tables
from newswinnow.storage.database import Database
from newswinnow.storage.tables import sessions

LIFETIME = timedelta(days=14)


def authenticate(database: Database, name: str, password: str, client: str) -> User:
    """The user with that name and password. `client` is the address that the attempt came from."""
    key = users.name_key(name)
    attempts.begin(database, key, client)
    enabled = (tables.users.c.key == key) & ~tables.users.c.disabled
    with database.read() as connection:
        password_hash = connection.scalar(select(tables.users.c.password_hash).where(enabled))
    if not passwords.matches(password, password_hash):
        raise InvalidInput("The name or the password is wrong.")
    attempts.forgive(database, key, client)
    return users.named(database, name)


def start(database: Database, user: User) -> str:
    """Returns the token for the browser to keep."""
    token = secrets.token_urlsafe(32)
    row = {"digest": passwords.digest(token), "user_id": user.id, "expires_at": now() + LIFETIME}
    with database.write() as connection:
        connection.execute(delete(sessions).where(sessions.c.expires_at < now()))
        connection.execute(insert(sessions), row)
    return token


def user_of(database: Database, token: str) -> User | None:
    owner = select(sessions.c.user_id).where(
        sessions.c.digest == passwords.digest(token), sessions.c.expires_at > now()
    )
    with database.read() as connection:
        return next(
            iter(users.find(connection, tables.users.c.id.in_(owner), ~tables.users.c.disabled)), None
        )


def end(database: Database, token: str) -> None:
    with database.write() as connection:
        connection.execute(delete(sessions).where(sessions.c.digest == passwords.digest(token)))
