"""The rows of recent attempts to sign in."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select

from newswinnow.moments import now
from newswinnow.storage.database import Connection
from newswinnow.storage.tables import sign_in_attempts

_attempt = sign_in_attempts.c


class AttemptCounts(NamedTuple):
    for_name_from_client: int
    from_client: int
    for_name: int


def counts(connection: Connection, account: str, client: str) -> AttemptCounts:
    same_name, same_client = _attempt.account == account, _attempt.client == client
    count = func.count().filter
    query = select(count(same_name & same_client), count(same_client), count(same_name))
    return AttemptCounts(*connection.execute(query.where(same_name | same_client)).one())


def add(connection: Connection, account: str, client: str) -> None:
    connection.execute(insert(sign_in_attempts), {"account": account, "client": client, "at": now()})


def forget_before(connection: Connection, moment: datetime) -> None:
    connection.execute(delete(sign_in_attempts).where(_attempt.at < moment))


def forget(connection: Connection, account: str, client: str | None = None) -> None:
    """Delete the attempts on an account: those from one client, or all of them."""
    theirs = delete(sign_in_attempts).where(_attempt.account == account)
    connection.execute(theirs if client is None else theirs.where(_attempt.client == client))
