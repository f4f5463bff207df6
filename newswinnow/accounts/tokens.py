"""API tokens. Each acts as its user, in whatever role the user has at the time."""

import secrets
from dataclasses import dataclass, fields
from datetime import datetime, timedelta

from sqlalchemy import delete, insert, select, update

from newswinnow.accounts import passwords, users
from newswinnow.accounts.users import User
from newswinnow.errors import NotFound
from newswinnow.moments import now
from newswinnow.storage import tables
from newswinnow.storage.database import Database
from newswinnow.storage.tables import api_tokens

_PREFIX = "nw_"  # lets people and secret scanners tell what a stray token is for
_USE_NOTED_EVERY = timedelta(hours=1)  # so that reading through the API is not also writing


@dataclass(frozen=True, slots=True)
class Token:
    id: int
    name: str
    created_at: datetime
    used_at: datetime | None


def create(database: Database, user: User, name: str) -> str:
    """Returns the token itself, which cannot be read again."""
    token = _PREFIX + secrets.token_urlsafe(32)
    row = {"digest": passwords.digest(token), "user_id": user.id, "name": users.valid_name(name)}
    with database.write() as connection:
        connection.execute(insert(api_tokens), {**row, "created_at": now()})
    return token


def of_user(database: Database, user: User) -> list[Token]:
    query = select(*(api_tokens.c[field.name] for field in fields(Token))).order_by(api_tokens.c.id)
    with database.read() as connection:
        return [Token(*row) for row in connection.execute(query.where(api_tokens.c.user_id == user.id))]


def revoke(database: Database, user: User, token_id: int) -> None:
    theirs = delete(api_tokens).where(api_tokens.c.id == token_id, api_tokens.c.user_id == user.id)
    with database.write() as connection:
        if not connection.execute(theirs).rowcount:
            raise NotFound(f"{user.name} has no token {token_id}.")


def user_of(database: Database, token: str) -> User | None:
    this = api_tokens.c.digest == passwords.digest(token)
    with database.read() as connection:
        row = connection.execute(select(api_tokens.c.user_id, api_tokens.c.used_at).where(this)).first()
        owners = row and users.find(connection, tables.users.c.id == row.user_id, ~tables.users.c.disabled)
    if not row or not owners:
        return None
    if row.used_at is None or row.used_at < now() - _USE_NOTED_EVERY:
        with database.write() as connection:
            connection.execute(update(api_tokens).where(this).values(used_at=now()))
    return owners[0]
