"""The table of addresses that are kept in step. Only `secret_url` gives out an address with its key."""

from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, delete, select, update

from newswinnow.logs import redact
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.keys import digest
from newswinnow.storage.records import Record, row_by_id
from newswinnow.storage.tables import subscriptions

_SAFETY_NET = timedelta(days=1)  # a reading whose job died is asked for again after this


@dataclass(frozen=True, slots=True)
class Subscription:
    id: int
    url: str  # with its key hidden
    waiting: bool  # for a reading that has been asked for
    due_at: datetime
    read_at: datetime | None
    summary: str | None  # of the last reading
    problem: str | None


_EVERY = select(*(subscriptions.c[field.name] for field in fields(Subscription))).order_by(subscriptions.c.id)


def every(connection: Connection) -> list[Subscription]:
    return list(map(_shown, connection.execute(_EVERY)))


def require(connection: Connection, subscription_id: int) -> Subscription:
    return _shown(row_by_id(connection, _EVERY, subscriptions, subscription_id, "subscription"))


def secret_url(connection: Connection, subscription_id: int) -> str | None:
    return connection.scalar(select(subscriptions.c.url).where(subscriptions.c.id == subscription_id))


def add(connection: Connection, url: str) -> int:
    """Return the id of the address's row. One that differs only in its key takes the new key."""
    row = {"key": digest(redact(url)), "url": url, "waiting": False, "due_at": now()}
    return connection.execute(upsert(connection, subscriptions, _with_new_key), row).scalar_one()


def remove(connection: Connection, subscription_id: int) -> None:
    connection.execute(delete(subscriptions).where(subscriptions.c.id == subscription_id))


def request_reading(connection: Connection, subscription_id: int) -> None:
    _request(connection, subscriptions.c.id == subscription_id)


def request_due_readings(connection: Connection) -> None:
    _request(connection, subscriptions.c.due_at <= now())


def note_reading(
    connection: Connection, subscription_id: int, summary: str, problem: str | None, due_at: datetime
) -> None:
    values = {"waiting": False, "read_at": now(), "summary": summary, "problem": problem, "due_at": due_at}
    connection.execute(update(subscriptions).where(subscriptions.c.id == subscription_id).values(values))


def _request(connection: Connection, which: ColumnElement[bool]) -> None:
    asked = update(subscriptions).where(which).values(waiting=True, due_at=now() + _SAFETY_NET)
    announce(
        connection, Event.SUBSCRIPTION_DUE, connection.scalars(asked.returning(subscriptions.c.id)).all()
    )


def _with_new_key(insert: Upsert) -> Upsert:
    renewing = insert.on_conflict_do_update(index_elements=["key"], set_={"url": insert.excluded.url})
    return renewing.returning(subscriptions.c.id)  # type: ignore[return-value]


def _shown(row: Record) -> Subscription:
    return replace(Subscription(**row._asdict()), url=redact(row.url))
