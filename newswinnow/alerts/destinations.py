"""Where alerts go. Administrators set the URLs, and everyone else knows a destination by its name."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from newswinnow import inputs
from newswinnow.accounts import edits
from newswinnow.accounts.edits import OPERATOR, Author
from newswinnow.alerts import messages, sending
from newswinnow.alerts.sending import Recipient, Undelivered, Unreachable
from newswinnow.alerts.store import destination_records, search_records, trouble_records
from newswinnow.errors import InUse
from newswinnow.moments import now
from newswinnow.storage.database import Connection, Database
from newswinnow.storage.records import Record

RETRY = timedelta(minutes=15)  # once a job's own attempts are spent
_IN_WORDS = {"url_version": "a new address"}


@dataclass(frozen=True, slots=True)
class Destination:
    """`hint` is the URL's scheme alone, since some services keep their token where the host would be."""

    id: int
    name: str
    hint: str
    url_version: int
    watches_sources: bool
    searches: list[str]  # the names of those that notify it
    problem: str | None
    failing_since: datetime | None
    waiting: int  # alerts and warnings whose time has come
    next_try_at: datetime | None
    delivered_at: datetime | None


@dataclass(frozen=True, slots=True)
class Attempt:
    """How it went to send something to each recipient of a destination."""

    recipients: list[str]  # their keys
    served: int  # how many of them lack nothing
    problems: list[str]

    @property
    def problem(self) -> str | None:
        return " ".join(self.problems) or None


def every(database: Database) -> list[Destination]:
    with database.read() as connection:
        return [_shown(connection, row) for row in destination_records.every(connection)]


def get(database: Database, destination_id: int) -> Destination:
    with database.read() as connection:
        return _shown(connection, destination_records.require(connection, destination_id))


def editable(destination: Destination | Record) -> dict[str, Any]:
    """Return the fields that `edit` can change, with `url_version` in place of the secret URL."""
    return {name: getattr(destination, name) for name in ("name", "url_version", "watches_sources")}


def add(database: Database, name: str, url: str, watches_sources: bool = False) -> Destination:
    values = {"url": sending.check(url), "watches_sources": watches_sources}
    with database.write() as connection:
        values["name"] = destination_records.available_name(connection, name)
        return _shown(connection, destination_records.add(connection, values))


def edit(
    database: Database,
    destination_id: int,
    author: Author = OPERATOR,
    *,
    name: str | None = None,
    url: str | None = None,
    watches_sources: bool | None = None,
) -> Destination:
    """Change what is given, and return the destination. What could not be delivered goes to a new URL."""
    given = {
        "name": None if name is None else inputs.name(name),
        "url": sending.check(url) if url else None,
        "watches_sources": watches_sources,
    }
    wanted: dict[str, Any] = {field: value for field, value in given.items() if value is not None}
    with database.write() as connection:
        old = destination_records.require(connection, destination_id, lock=True)
        if url:
            wanted["url_version"] = old.url_version + 1
        values = edits.accept(connection, f"destination {old.id}", editable(old), wanted, author, _IN_WORDS)
        if "name" in values:
            destination_records.available_name(connection, values["name"], destination_id)
        destination_records.change(connection, destination_id, values)
        if url:
            destination_records.note_problem(connection, destination_id, None)
        if values.get("watches_sources") is False:
            trouble_records.forget(connection, destination_id)
    return get(database, destination_id)


def delete(
    database: Database, destination_id: int, author: Author = OPERATOR, force: bool = False
) -> Destination:
    """Delete a destination, and return it. Without `force`, raise `InUse` while searches notify it.

    Those searches stay, and their waiting alerts go to the destination that they are given next.
    """
    with database.write() as connection:
        old = _shown(connection, destination_records.require(connection, destination_id, lock=True))
        edits.require_unchanged(connection, f"destination {old.id}", editable(old), author, _IN_WORDS)
        if old.searches and not force:
            raise InUse(f"Without {old.name}, these searches would notify nobody: {', '.join(old.searches)}.")
        destination_records.delete(connection, destination_id)
    return old


def send_test(database: Database, destination_id: int) -> Attempt:
    return try_each_recipient(database, destination_id, lambda recipient: recipient.send(messages.trial()))


def try_each_recipient(database: Database, destination_id: int, send: Callable[[Recipient], None]) -> Attempt:
    """Call `send` for each recipient, and keep how it went."""
    with database.read() as connection:
        recipients = sending.recipients(destination_records.require(connection, destination_id).url)
    problems, served = [], 0
    for recipient in recipients:
        try:
            send(recipient)
            served += 1
        except Undelivered as error:
            problems.append(str(error))
            if isinstance(error, Unreachable):
                break
    delivered = any(recipient.taken for recipient in recipients)
    attempt = Attempt([recipient.key for recipient in recipients], served, problems)
    with database.write() as connection:
        if delivered or problems:
            destination_records.note_problem(connection, destination_id, attempt.problem)
        if delivered:
            destination_records.change(connection, destination_id, {"delivered_at": now()})
    return attempt


def _shown(connection: Connection, row: Record) -> Destination:
    waiting = destination_records.count_due(connection, row.id)
    next_try_at = None
    if row.failed_at and waiting:
        next_try_at = destination_records.queued_at(connection, row.id) or row.failed_at + RETRY
    return Destination(
        id=row.id,
        hint=f"{row.url.partition(':')[0]}://…",
        searches=[search.name for search in search_records.notifying(connection, row.id)],
        problem=row.problem,
        failing_since=row.failing_since,
        waiting=waiting,
        next_try_at=next_try_at,
        delivered_at=row.delivered_at,
        **editable(row),
    )
