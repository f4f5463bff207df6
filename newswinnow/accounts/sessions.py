"""Signing in and out. A session is a row, so ending it ends it for every copy of its cookie."""

import secrets
from datetime import timedelta

from newswinnow.accounts import attempts, passwords, users
from newswinnow.accounts.store import credentials, user_records
from newswinnow.accounts.users import User
from newswinnow.errors import InvalidInput
from newswinnow.moments import now
from newswinnow.storage.database import Database

LIFETIME = timedelta(days=14)

Draft = dict[str, list[str]]  # the fields of a form that was sent and not saved


def authenticate(database: Database, name: str, password: str, client: str) -> User:
    """Return the user with that name and password. `client` is the address that the attempt came from."""
    key = users.name_key(name)
    attempts.begin(database, key, client)
    with database.read() as connection:
        password_hash = user_records.password_hash(connection, key)
    if not passwords.matches(password, password_hash):
        raise InvalidInput("The name or the password is wrong.")
    attempts.forgive(database, key, client)
    return users.named(database, name)


def start(database: Database, user: User) -> str:
    """Return the token of a new session, for the browser to keep."""
    token = secrets.token_urlsafe(32)
    with database.write() as connection:
        credentials.add_session(connection, passwords.digest(token), user.id, now() + LIFETIME)
    return token


def user_of(database: Database, token: str) -> User | None:
    with database.read() as connection:
        row = credentials.session_user(connection, passwords.digest(token))
    return User(*row) if row else None


def keep_draft(database: Database, token: str, draft: Draft) -> None:
    with database.write() as connection:
        credentials.swap_draft(connection, passwords.digest(token), draft)


def take_draft(database: Database, token: str) -> Draft:
    """Return the draft that the session keeps, and forget it."""
    with database.write() as connection:
        return credentials.swap_draft(connection, passwords.digest(token), None) or {}


def end(database: Database, token: str) -> None:
    with database.write() as connection:
        credentials.end_session(connection, passwords.digest(token))
