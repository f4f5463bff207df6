"""The limits on guessing a password. They are counted in SQL, so they hold across web processes."""

from datetime import timedelta
from ipaddress import ip_network

from sqlalchemy import delete, func, insert, select

from newswinnow.accounts.passwords import digest
from newswinnow.errors import NewswinnowError
from newswinnow.moments import now
from newswinnow.storage.database import Database
from newswinnow.storage.tables import sign_in_attempts as attempts

WINDOW = timedelta(minutes=15)
# The tightest limit binds one address alone, so that a stranger cannot lock a user out with a few tries.
FOR_NAME_FROM_CLIENT = 5
FROM_CLIENT = 30
FOR_NAME = 100


class TooManyAttempts(NewswinnowError):
    """Too many wrong passwords within the window."""


def begin(database: Database, account: str, client: str) -> None:
    """Count an attempt before its password is checked, so that many sent at once are limited too."""
    row = {"account": digest(account), "client": _network(client), "at": now()}
    same_name, same_client = attempts.c.account == row["account"], attempts.c.client == row["client"]
    count = func.count().filter
    counts = select(count(same_name & same_client), count(same_client), count(same_name))
    with database.write() as connection:
        connection.execute(delete(attempts).where(attempts.c.at < now() - WINDOW))
        both, from_client, for_name = connection.execute(counts.where(same_name | same_client)).one()
        if both >= FOR_NAME_FROM_CLIENT or from_client >= FROM_CLIENT or for_name >= FOR_NAME:
            raise TooManyAttempts(f"Too many wrong passwords. Try again in {WINDOW.seconds // 60} minutes.")
        connection.execute(insert(attempts), row)


def forgive(database: Database, account: str, client: str) -> None:
    with database.write() as connection:
        connection.execute(
            delete(attempts).where(
                attempts.c.account == digest(account), attempts.c.client == _network(client)
            )
        )


def _network(client: str) -> str:
    """An IPv6 client has a whole /64 of addresses to choose from."""
    try:
        network = ip_network(client)
    except ValueError:
        return client
    return str(network.supernet(new_prefix=64)) if network.version == 6 and "." not in client else client
