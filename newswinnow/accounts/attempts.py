"""The limits on guessing a password. They are counted in SQL, so they hold across web processes."""

from datetime import timedelta
from ipaddress import ip_network

from newswinnow.accounts.passwords import digest
from newswinnow.accounts.store import attempt_records
from newswinnow.errors import NewswinnowError
from newswinnow.moments import now
from newswinnow.storage.database import Connection, Database

WINDOW = timedelta(minutes=15)
# The tightest limit binds one address alone, so that a stranger cannot lock a user out with a few tries.
FOR_NAME_FROM_CLIENT = 5
FROM_CLIENT = 30
FOR_NAME = 100


class TooManyAttempts(NewswinnowError):
    """Too many wrong passwords within the window."""


def begin(database: Database, account: str, client: str) -> None:
    """Count an attempt before its password is checked, so that many sent at once are limited too."""
    account, client = digest(account), _network(client)
    with database.write() as connection:
        attempt_records.forget_before(connection, now() - WINDOW)
        both, from_client, for_name = attempt_records.counts(connection, account, client)
        if both >= FOR_NAME_FROM_CLIENT or from_client >= FROM_CLIENT or for_name >= FOR_NAME:
            raise TooManyAttempts(f"Too many wrong passwords. Try again in {WINDOW.seconds // 60} minutes.")
        attempt_records.add(connection, account, client)


def forgive(database: Database, account: str, client: str) -> None:
    """Stop counting a client's wrong passwords for an account, since it has given the right one."""
    with database.write() as connection:
        attempt_records.forget(connection, digest(account), _network(client))


def unlock(connection: Connection, account: str) -> None:
    """Stop counting anyone's wrong passwords for an account, since it has a new one."""
    attempt_records.forget(connection, digest(account))


def _network(client: str) -> str:
    """Return the client's address, or for IPv6 the /64 from which it can choose any."""
    try:
        network = ip_network(client)
    except ValueError:
        return client
    return str(network.supernet(new_prefix=64)) if network.version == 6 and "." not in client else client
