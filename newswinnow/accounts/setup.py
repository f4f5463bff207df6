"""A new installation's secrets, and its first administrator."""

import secrets

from newswinnow.accounts import passwords, users
from newswinnow.accounts.store import credentials, user_records
from newswinnow.accounts.users import Role, User
from newswinnow.errors import InvalidInput, NotFound
from newswinnow.storage.database import Database

_SETUP = "setup_token"


def session_secret(database: Database) -> str:
    """Return the key that signs cookies, which is the same for every web process."""
    return _generated(database, "session_secret")


def is_needed(database: Database) -> bool:
    with database.read() as connection:
        return not user_records.any_enabled(connection, Role.ADMINISTRATOR)


def setup_token(database: Database) -> str | None:
    """Return the one-time token that makes the first administrator, or None once there is one."""
    return _generated(database, _SETUP) if is_needed(database) else None


def create_administrator(database: Database, token: str, name: str, password: str) -> User:
    wrong = InvalidInput("That is not the set-up token that newswinnow printed when it started.")
    expected = setup_token(database)
    if not expected or not secrets.compare_digest(expected.encode(), token.strip().encode()):
        raise wrong
    password_hash = passwords.hashed(password)
    with database.write() as connection:
        if not credentials.spend_secret(connection, _SETUP, expected):  # someone else was an instant quicker
            raise wrong
        return users.insert(connection, name, password_hash, Role.ADMINISTRATOR)


def admit_visitor(database: Database, user: User) -> str:
    """Return a code that signs the user in without a password. Only the demo makes one."""
    return _generated(database, _visit(user.name))


def visitor(database: Database, name: str, code: str) -> User:
    with database.read() as connection:
        expected = credentials.secret(connection, _visit(name))
    if not expected or not secrets.compare_digest(expected.encode(), code.encode()):
        raise NotFound("This link is not that of the running demo.")
    return users.named(database, name)


def _visit(name: str) -> str:
    return f"visit {users.name_key(name)}"


def _generated(database: Database, name: str) -> str:
    with database.write() as connection:
        return credentials.keep_secret(connection, name, secrets.token_urlsafe(32))
