"""Saved searches, and the destinations of their alerts."""

from dataclasses import asdict
from typing import Annotated, Any

from apiflask import APIBlueprint
from flask import request
from pydantic import Field, StrictBool

from admin_frontend.access import owned, owns, requires
from admin_frontend.api.schemas import Name, Nothing, Number, Removal, Whole, Write, changes, like, many
from admin_frontend.current import database, installation, user
from admin_frontend.inputs import EXAMPLE_QUERY, Input, Text
from newswinnow.accounts.users import Role
from newswinnow.alerts import destinations, feeds, searches
from newswinnow.alerts.store import search_records
from newswinnow.search.parser import MAX_LENGTH

api = APIBlueprint("api_alerts", __name__, tag="Alerts")

SavedSearch = like(
    search_records.SavedSearch, without=["token"], member_ids=list[int], feed=str | None, warnings=list[str]
)
Destination = like(destinations.Destination)


class NewSearch(Input):
    name: Name
    query: Text = Field(max_length=MAX_LENGTH, examples=[EXAMPLE_QUERY])
    destination_id: Number | None = Field(None, description="Whom to notify; null is nobody.")
    cadence: searches.Cadence = searches.Cadence.AT_ONCE
    min_outlets: Annotated[int, Field(ge=1, le=searches.MAX_OUTLETS), Whole] = Field(
        1, description="A story alerts once it is in this many outlets."
    )
    member_ids: list[Number] = Field([], max_length=1000, description="With members, the search is a beat.")


class NewDestination(Input):
    name: Name
    url: Text = Field(
        description="An Apprise URL. It is never given back.", examples=["jsons://chat.example/hook"]
    )
    watches_sources: StrictBool = Field(False, description="Tell it when a source fails or goes quiet.")


def _shown(search: search_records.SavedSearch) -> dict[str, Any]:
    feed = feeds.address(installation(), search, request.url_root) if owns(search) else None
    warnings = searches.warnings(database, search)
    return asdict(search) | {"member_ids": search.member_ids, "feed": feed, "warnings": warnings}


@api.get("/searches")
@api.output(many("SavedSearches", SavedSearch))
def list_searches() -> Any:
    """List the saved searches

    Only a search's owner, its members and administrators are given its `feed`, and may change it.
    """
    return {"items": [_shown(search) for search in searches.every(database)]}


@api.post("/searches")
@api.input(NewSearch, arg_name="given")
@api.output(SavedSearch, 201)
def save_search(given: NewSearch) -> Any:
    """Save a search"""
    return _shown(searches.save(installation(), user.id, **dict(given)))


@api.get("/searches/<int:search_id>")
@api.output(SavedSearch)
def get_search(search_id: int) -> Any:
    """Read a saved search"""
    return _shown(searches.get(database, search_id))


@api.patch("/searches/<int:search_id>")
@api.input(changes("SearchChange", NewSearch), arg_name="given")
@api.output(SavedSearch)
def change_search(search_id: int, given: Write) -> Any:
    """Change the given fields of a saved search"""
    owned(searches.get(database, search_id))
    return _shown(searches.edit(installation(), search_id, given.author(), **given.wanted()))


@api.post("/searches/<int:search_id>/renew")
@api.input(Write, arg_name="given")
@api.output(SavedSearch)
def renew_feed(search_id: int, given: Write) -> Any:
    """Give a saved search's feed a new address"""
    return _shown(searches.renew_token(database, owned(searches.get(database, search_id)).id, given.author()))


@api.delete("/searches/<int:search_id>")
@api.input(Removal, "query", "removal")
@api.input(Write, arg_name="given")
@api.output(Nothing, 204)
def delete_search(search_id: int, given: Write, removal: Removal) -> Any:
    """Delete a saved search"""
    owned(searches.get(database, search_id))
    searches.delete(database, search_id, given.author(), removal.is_forced)
    return {}


@api.get("/destinations")
@requires(Role.ANALYST)
@api.output(many("Destinations", Destination))
def list_destinations() -> Any:
    """List the destinations that a saved search can notify"""
    return {"items": destinations.every(database)}


@api.post("/destinations")
@requires(Role.ADMINISTRATOR)
@api.input(NewDestination, arg_name="given")
@api.output(Destination, 201)
def add_destination(given: NewDestination) -> Any:
    """Add a destination"""
    return destinations.add(database, **dict(given))


@api.patch("/destinations/<int:destination_id>")
@requires(Role.ADMINISTRATOR)
@api.input(changes("DestinationChange", NewDestination), arg_name="given")
@api.output(Destination)
def change_destination(destination_id: int, given: Write) -> Any:
    """Change the given fields of a destination"""
    return destinations.edit(database, destination_id, given.author(), **given.wanted())


@api.post("/destinations/<int:destination_id>/test")
@requires(Role.ADMINISTRATOR)
@api.output(Destination)
def test_destination(destination_id: int) -> Any:
    """Send a test message, and wait

    The answer's `problem` is null if every recipient took the message, and else says which did not.
    """
    destinations.send_test(database, destination_id)
    return destinations.get(database, destination_id)


@api.delete("/destinations/<int:destination_id>")
@requires(Role.ADMINISTRATOR)
@api.input(Removal, "query", "removal")
@api.input(Write, arg_name="given")
@api.output(Nothing, 204)
def delete_destination(destination_id: int, given: Write, removal: Removal) -> Any:
    """Delete a destination"""
    destinations.delete(database, destination_id, given.author(), removal.is_forced)
    return {}
