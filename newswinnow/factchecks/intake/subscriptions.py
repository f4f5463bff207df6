"""Addresses whose fact-checks are imported every day."""

from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING

from newswinnow.errors import InvalidInput
from newswinnow.factchecks.intake.addresses import import_address, read_address
from newswinnow.factchecks.intake.importing import FactCheckImport, FactCheckTally
from newswinnow.factchecks.store import subscriptions as store
from newswinnow.factchecks.store.subscriptions import Subscription
from newswinnow.moments import now
from newswinnow.storage.database import Database

if TYPE_CHECKING:
    from harvester import Harvester

MAX_SUBSCRIPTIONS = 200
_INTERVAL, _FIRST_RETRY = timedelta(days=1), timedelta(hours=1)


def every(database: Database) -> list[Subscription]:
    with database.read() as connection:
        return store.every(connection)


def subscribe(
    database: Database, address: str, key: str | None = None, read: FactCheckTally | None = None
) -> Subscription:
    """Keep an address in step, from now or from tomorrow if it was just `read`. A repeat renews the key."""
    url = read_address(address, key)
    with database.write() as connection:
        subscription = store.add(connection, url)
        if len(store.every(connection)) > MAX_SUBSCRIPTIONS:
            raise InvalidInput(f"At most {MAX_SUBSCRIPTIONS} addresses can be kept in step.")
        if read:
            store.note_reading(connection, subscription, read.in_words, _problem(read), now() + _INTERVAL)
        else:
            store.request_reading(connection, subscription)
        return store.require(connection, subscription)


def read_now(database: Database, subscription_id: int) -> Subscription:
    with database.write() as connection:
        store.request_reading(connection, store.require(connection, subscription_id).id)
        return store.require(connection, subscription_id)


def unsubscribe(database: Database, subscription_id: int) -> Subscription:
    """Stop reading an address, and forget its key. Its fact-checks stay."""
    with database.write() as connection:
        subscription = store.require(connection, subscription_id)
        store.remove(connection, subscription_id)
        return subscription


def carry_out(
    database: Database, harvester: "Harvester", subscription_id: int, on_batch: Callable[[int], object]
) -> None:
    """Import from the address. It is read next in a day, or in an hour after a first failure."""
    with database.read() as connection:
        url = store.secret_url(connection, subscription_id)
        failed_before = url and store.require(connection, subscription_id).problem
    if url:
        run = FactCheckImport(database, on_batch=on_batch)
        import_address(run, harvester, url)
        due = now() + (_FIRST_RETRY if run.tally.failure and not failed_before else _INTERVAL)
        with database.write() as connection:
            store.note_reading(connection, subscription_id, run.tally.in_words, _problem(run.tally), due)


def _problem(tally: FactCheckTally) -> str | None:
    if tally.rejected and not (tally.failure or tally.added or tally.updated or tally.unchanged):
        return f"Every row was rejected, as was {tally.problems[0]}"
    return tally.failure
