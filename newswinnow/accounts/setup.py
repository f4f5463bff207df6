"""A new installation's secrets, and its first administrator."""

import secrets

from sqlalchemy import delete, select

from newswinnow.accounts import passwords, users
from newswinnow.accounts.users import IS_ADMINISTRATOR, Role, User
from newswinnow.errors import InvalidInput
from newswinnow.storage.database import Database, upsert
from newswinnow.storage.tables import generated_secrets

_SETUP = "setup_token"


def session_secret(database: Database) -> str:
    """The key that signs cookies, the same for every web process."""
    return _generated(database, "session_secret")


def is_needed(database: Database) -> bool:
    with database.read() as connection:
        return not users.find(connection, IS_ADMINISTRATOR)


def setup_token(database: Database) -> str | None:
    """The one-time token that makes the first administrator; None once there is one."""
    return _generated(database, _SETUP) if is_needed(database) else None


def create_administrator(database: Database, token: str, name: str, password: str) -> User:
    wrong = InvalidInput("That is not the set-up token that newswinnow printed when it started.")
    expected = setup_token(database)
    if not expected or not secrets.compare_digest(expected.encode(), token.strip().encode()):
        raise wrong
    password_hash = passwords.hashed(password)
    spend = delete(generated_secrets).where(
        generated_secrets.c.name == _SETUP, generated_secrets.c.value == expected
    )
    with database.write() as connection:
        if not connection.execute(spend).rowcount:  # someone else spent it in the same instant
            raise wrong
        return users.insert(connection, name, password_hash, Role.ADMINISTRATOR)


def _generated(database: Database, name: str) -> str:
    with database.write() as connection:
        connection.execute(
            upsert(connection, generated_secrets), {"name": name, "value": secrets.token_urlsafe(32)}
        )
        stored = select(generated_secrets.c.value).where(generated_secrets.c.name == name)
        return connection.execute(stored).scalar_one()
