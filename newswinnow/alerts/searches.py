"""Saved searches. Each is a feed under a private token, and with a destination an alert too."""

import secrets
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from newswinnow import inputs
from newswinnow.accounts import edits
from newswinnow.accounts.edits import OPERATOR, Author
from newswinnow.alerts.store import alert_records, destination_records, happenings, search_records
from newswinnow.alerts.store.search_records import SavedSearch
from newswinnow.errors import InUse
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.search.hints import unknown_names
from newswinnow.storage.database import Database


class Cadence(StrEnum):
    AT_ONCE = "at_once"
    HOURLY = "hourly"
    DAILY = "daily"


_DIGEST_SECONDS: dict[str, int] = {Cadence.HOURLY: 3600, Cadence.DAILY: 86_400}


def next_sending(cadence: str, moment: datetime) -> datetime:
    """Return when an alert that is found at a moment goes out."""
    period = _DIGEST_SECONDS.get(cadence)
    return datetime.fromtimestamp((moment.timestamp() // period + 1) * period, UTC) if period else moment


def every(database: Database) -> list[SavedSearch]:
    with database.read() as connection:
        return search_records.every(connection)


def get(database: Database, search_id: int) -> SavedSearch:
    with database.read() as connection:
        return search_records.require(connection, search_id)


def count_waiting(database: Database) -> dict[int, int]:
    """Count the alerts that wait for a digest, a destination or a recipient, by search."""
    with database.read() as connection:
        return alert_records.count_waiting(connection)


def warnings(database: Database, search: SavedSearch) -> list[str]:
    """Return a sentence for each list, source or other name in the search's query that does not exist."""
    return [str(name) for name in unknown_names(database, search.query)]


def editable(search: SavedSearch) -> dict[str, Any]:
    """Return the fields that `edit` can change."""
    return {name: getattr(search, name) for name in ("name", "query", "destination_id", "cadence")}


def save(
    installation: Installation,
    user_id: int,
    name: str,
    query: str,
    destination_id: int | None = None,
    cadence: str = Cadence.AT_ONCE,
) -> SavedSearch:
    """Return a new saved search, which alerts on what happens from now on."""
    values = _checked(installation, name=name, query=query, destination_id=destination_id, cadence=cadence)
    values |= {"owner_id": user_id, "token": _token(), "created_at": now(), "alerts_since": now()}
    with installation.database.write() as connection:
        if destination_id is not None:
            destination_records.require(connection, destination_id)
        return search_records.require(connection, search_records.add(connection, values))


def edit(
    installation: Installation, search_id: int, author: Author = OPERATOR, **changes: Any
) -> SavedSearch:
    """Change any of the `editable` fields, and return the search. Its waiting alerts stay."""
    wanted = _checked(installation, **changes)
    with installation.database.write() as connection:
        old = search_records.require(connection, search_id, lock=True)
        shown = {"destination_id": f"“{old.destination}”" if old.destination else "nobody"}
        values = edits.accept(connection, f"search {search_id}", editable(old), wanted, author, shown)
        if values.get("destination_id") is not None:
            destination_records.require(connection, values["destination_id"])
        if old.destination_id is None and "destination_id" in values:
            values["alerts_since"] = now()
        elif "query" in values:  # the archive is no news, but the articles that wait for a score are
            values["alerts_since"] = happenings.earliest_unchecked(connection, old.alerts_since) or now()
        if "cadence" in values:
            alert_records.make_due(connection, search_id)
        search_records.change(connection, search_id, values)
        return search_records.require(connection, search_id)


def renew_token(database: Database, search_id: int) -> SavedSearch:
    """Return the search with a new address for its feed. The old address stops working."""
    with database.write() as connection:
        search_records.require(connection, search_id)
        search_records.change(connection, search_id, {"token": _token()})
        return search_records.require(connection, search_id)


def delete(database: Database, search_id: int, force: bool = False) -> None:
    """Delete a search. Without `force`, raise `InUse` while it has alerts to send."""
    with database.write() as connection:
        search = search_records.require(connection, search_id, lock=True)
        if not force and (waiting := alert_records.count_waiting(connection).get(search_id)):
            raise InUse(f"{search.name} has alerts that would never be sent ({waiting:,} waiting).")
        search_records.delete(connection, search_id)


def _checked(installation: Installation, **values: Any) -> dict[str, Any]:
    if "name" in values:
        values["name"] = inputs.name(values["name"])
    if "query" in values:
        values["query"] = inputs.one_line(values["query"])
        installation.finder.parse(values["query"])
    if "cadence" in values:
        values["cadence"] = inputs.choice(Cadence, values["cadence"])
    return values


def _token() -> str:
    return secrets.token_urlsafe(24)
