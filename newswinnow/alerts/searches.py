"""Saved searches. Each is a feed under a private token; with a destination an alert, with members a beat."""

import secrets
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from newswinnow import inputs
from newswinnow.accounts import edits, users
from newswinnow.accounts.edits import OPERATOR, Author
from newswinnow.alerts.store import alert_records, destination_records, happenings, search_records
from newswinnow.alerts.store.search_records import SavedSearch
from newswinnow.errors import Conflict, InUse, InvalidInput
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.search.hints import unknown_names
from newswinnow.sources.dependents import empty_terms
from newswinnow.storage.database import Connection, Database

MAX_OUTLETS = 1000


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


def beats_of(database: Database, user_id: int) -> list[SavedSearch]:
    """Return the saved searches of which the user is a member."""
    return [search for search in every(database) if user_id in search.member_ids]


def get(database: Database, search_id: int) -> SavedSearch:
    with database.read() as connection:
        return search_records.require(connection, search_id)


def count_waiting(database: Database) -> dict[int, int]:
    """Count the alerts that wait for a digest, a destination or a recipient, by search."""
    with database.read() as connection:
        return alert_records.count_waiting(connection)


def warnings(database: Database, search: SavedSearch) -> list[str]:
    """Return a sentence for each list, source or other name in the query that is unknown or empty."""
    unknown = [str(name) for name in unknown_names(database, search.query)]
    return unknown + [f"No source is watched for {term}." for term in empty_terms(database, search.query)]


def editable(search: SavedSearch) -> dict[str, Any]:
    """Return the fields that `edit` can change."""
    names = ("name", "query", "destination_id", "cadence", "min_outlets", "member_ids")
    return {name: getattr(search, name) for name in names}


def save(
    installation: Installation,
    user_id: int,
    name: str,
    query: str,
    destination_id: int | None = None,
    cadence: str = Cadence.AT_ONCE,
    min_outlets: int = 1,
    member_ids: Collection[int] = (),
) -> SavedSearch:
    """Return a new saved search, which alerts on what happens from now on.

    If the user has the very same one, that is returned, so that a second click doubles no alert.
    """
    given = {"name": name, "query": query, "destination_id": destination_id, "cadence": cadence}
    values = _checked(installation, **given, min_outlets=min_outlets, member_ids=member_ids)
    with installation.database.write() as connection:
        users.require(connection, user_id, lock=True)
        for search in search_records.every(connection):
            if search.owner.id == user_id and editable(search) == values:
                return search
        _require_named(connection, values)
        members = values.pop("member_ids")
        values |= {"owner_id": user_id, "token": _token(), "created_at": now(), "alerts_since": now()}
        search_id = search_records.add(connection, values)
        search_records.set_members(connection, search_id, members)
        return search_records.require(connection, search_id)


def edit(
    installation: Installation, search_id: int, author: Author = OPERATOR, **changes: Any
) -> SavedSearch:
    """Change any of the `editable` fields, and return the search. Its waiting alerts stay."""
    wanted = _checked(installation, **changes)
    with installation.database.write() as connection:
        old = search_records.require(connection, search_id, lock=True)
        values = edits.accept(
            connection, f"search {search_id}", editable(old), wanted, author, _in_words(old)
        )
        _require_named(connection, values, old.member_ids)
        if values.keys() & {"query", "min_outlets"} or old.destination_id is None:
            # The archive is no news, but the articles that wait for a score are.
            values["alerts_since"] = happenings.earliest_unchecked(connection, old.alerts_since) or now()
        if "cadence" in values:
            alert_records.make_due(connection, search_id)
        if "member_ids" in values:
            search_records.set_members(connection, search_id, values.pop("member_ids"))
        search_records.change(connection, search_id, values)
        return search_records.require(connection, search_id)


def renew_token(database: Database, search_id: int, author: Author = OPERATOR) -> SavedSearch:
    """Return the search with a new address for its feed. The old address stops working."""
    with database.write() as connection:
        version = search_records.require(connection, search_id, lock=True).feed_version
        current, wanted = {"feed_version": version}, {"feed_version": version + 1, "token": _token()}
        shown = {"feed_version": "a new address"}
        values = edits.accept(connection, f"search {search_id}", current, wanted, author, shown)
        search_records.change(connection, search_id, values)
        return search_records.require(connection, search_id)


def delete(database: Database, search_id: int, author: Author = OPERATOR, force: bool = False) -> None:
    """Delete a search. Without `force`, raise `InUse` while it has alerts to send or other members."""
    with database.write() as connection:
        search = search_records.require(connection, search_id, lock=True)
        edits.require_unchanged(
            connection, f"search {search_id}", editable(search), author, _in_words(search)
        )
        losses = []
        if others := [member.name for member in search.members if member.id != author.user_id]:
            losses.append(f"{search.name} is the beat of {', '.join(others)}.")
        if waiting := alert_records.count_waiting(connection).get(search_id):
            losses.append(f"{search.name} has alerts that would never be sent ({waiting:,} waiting).")
        if losses and not force:
            raise InUse(" ".join(losses))
        search_records.delete(connection, search_id)


def _checked(installation: Installation, **values: Any) -> dict[str, Any]:
    if "name" in values:
        values["name"] = inputs.name(values["name"])
    if "query" in values:
        values["query"] = inputs.one_line(values["query"])
        installation.finder.parse(values["query"])
    if "cadence" in values:
        values["cadence"] = inputs.choice(Cadence, values["cadence"])
    if not 1 <= values.get("min_outlets", 1) <= MAX_OUTLETS:
        raise InvalidInput(f"A search can wait for 1 to {MAX_OUTLETS:,} outlets.")
    if "member_ids" in values:
        values["member_ids"] = sorted(set(values["member_ids"]))
    return values


def _require_named(connection: Connection, values: Mapping[str, Any], members: Collection[int] = ()) -> None:
    """Raise unless the destination exists, and all who join the present `members` can review."""
    if values.get("destination_id") is not None:
        destination_records.require(connection, values["destination_id"])
    for user_id in values.get("member_ids", ()):
        if user_id not in members and not (user := users.require(connection, user_id)).can_review:
            raise Conflict(f"{user.name} cannot review stories, and so cannot join a beat.")


def _in_words(search: SavedSearch) -> dict[str, str]:
    return {
        "destination_id": f"“{search.destination}”" if search.destination else "nobody",
        "member_ids": ", ".join(member.name for member in search.members) or "nobody",
    }


def _token() -> str:
    return secrets.token_urlsafe(24)
