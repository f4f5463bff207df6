"""The rows of sessions, API tokens and the installation's own secrets."""

from datetime import datetime
from typing import Any

from sqlalchemy import delete, insert, select, update

from newswinnow.accounts.store.user_records import ENABLED, USERS
from newswinnow.moments import now
from newswinnow.storage.database import Connection, upsert
from newswinnow.storage.records import Record
from newswinnow.storage.tables import api_tokens, generated_secrets, sessions


def add_session(connection: Connection, digest: str, user_id: int, expires_at: datetime) -> None:
    connection.execute(delete(sessions).where(sessions.c.expires_at < now()))
    connection.execute(insert(sessions), {"digest": digest, "user_id": user_id, "expires_at": expires_at})


def session_user(connection: Connection, digest: str) -> Record | None:
    """Return the enabled user whose session this is, unless it has expired."""
    live = (sessions.c.digest == digest) & (sessions.c.expires_at > now())
    return connection.execute(USERS.join(sessions).where(live, ENABLED)).first()


def swap_draft(connection: Connection, digest: str, draft: Any) -> Any:
    """Put a draft in the session, and return the one that was there."""
    this = sessions.c.digest == digest
    before = connection.scalar(select(sessions.c.draft).where(this))
    connection.execute(update(sessions).where(this).values(draft=draft))
    return before


def end_session(connection: Connection, digest: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.digest == digest))


def end_sessions_of(connection: Connection, user_id: int) -> None:
    connection.execute(delete(sessions).where(sessions.c.user_id == user_id))


def add_token(connection: Connection, digest: str, user_id: int, name: str) -> None:
    row = {"digest": digest, "user_id": user_id, "name": name, "created_at": now()}
    connection.execute(insert(api_tokens), row)


def tokens_of(connection: Connection, user_id: int) -> list[Record]:
    query = select(*api_tokens.c["id", "name", "created_at", "used_at"]).order_by(api_tokens.c.id)
    return list(connection.execute(query.where(api_tokens.c.user_id == user_id)))


def token_user(connection: Connection, digest: str) -> Record | None:
    """Return the enabled user whose token this is, followed by when the token was last used."""
    query = USERS.add_columns(api_tokens.c.used_at).join(api_tokens)
    return connection.execute(query.where(api_tokens.c.digest == digest, ENABLED)).first()


def note_token_use(connection: Connection, digest: str) -> None:
    connection.execute(update(api_tokens).where(api_tokens.c.digest == digest).values(used_at=now()))


def delete_token(connection: Connection, user_id: int, token_id: int) -> bool:
    """Return whether the user had that token."""
    theirs = delete(api_tokens).where(api_tokens.c.id == token_id, api_tokens.c.user_id == user_id)
    return bool(connection.execute(theirs).rowcount)


def secret(connection: Connection, name: str) -> str | None:
    return connection.scalar(select(generated_secrets.c.value).where(generated_secrets.c.name == name))


def keep_secret(connection: Connection, name: str, candidate: str) -> str:
    """Return the secret of that name, which is the candidate if there was none."""
    connection.execute(upsert(connection, generated_secrets), {"name": name, "value": candidate})
    stored = select(generated_secrets.c.value).where(generated_secrets.c.name == name)
    return connection.execute(stored).scalar_one()


def spend_secret(connection: Connection, name: str, value: str) -> bool:
    """Delete a secret, and return whether it was still there."""
    this = (generated_secrets.c.name == name) & (generated_secrets.c.value == value)
    return bool(connection.execute(delete(generated_secrets).where(this)).rowcount)
