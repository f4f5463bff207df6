"""Saved searches, with their alerts and feeds."""

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field

from admin_frontend.access import owned, public, requires
from admin_frontend.current import database, installation, user
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author, forced
from admin_frontend.inputs import Id, Input, read
from admin_frontend.pages.navigation import done
from newswinnow.accounts import users
from newswinnow.accounts.users import Role
from newswinnow.alerts import destinations, feeds, searches
from newswinnow.alerts.store.search_records import SavedSearch

page = Blueprint("searches", __name__)


class _SearchForm(Input):
    name: str = ""
    query: str = ""
    destination_id: Id | None = None
    cadence: searches.Cadence = searches.Cadence.AT_ONCE
    min_outlets: int = 1
    member_ids: list[Id] = Field(default_factory=list)


@page.app_template_global()
def feed_address(search: SavedSearch) -> str:
    return feeds.address(installation(), search, request.url_root)


@page.get("/searches")
def show() -> ResponseReturnValue:
    saved = searches.every(database)
    warnings = {search.id: searches.warnings(database, search) for search in saved}
    return render(
        "searches.html", searches=saved, warnings=warnings, waiting=searches.count_waiting(database)
    )


@page.route("/searches/new", methods=["GET", "POST"])
@requires(Role.ANALYST)
def add() -> ResponseReturnValue:
    if request.method == "POST":
        with form_errors():
            saved = searches.save(installation(), user.id, **dict(read(_SearchForm)))
            return _saved(saved)
    return _form(None)


@page.route("/searches/<int:search_id>", methods=["GET", "POST"])
@requires(Role.ANALYST)
def edit(search_id: int) -> ResponseReturnValue:
    search = owned(searches.get(database, search_id))
    if request.method == "POST":
        with form_errors():
            saved = searches.edit(installation(), search_id, author(), **dict(read(_SearchForm)))
            return _saved(saved)
    return _form(search)


@page.post("/searches/<int:search_id>/renew")
def renew(search_id: int) -> ResponseReturnValue:
    search = owned(searches.get(database, search_id))
    with form_errors():
        searches.renew_token(database, search_id, author())
        return done(
            "The feed has a new address; the old one has stopped.", url_for(".edit", search_id=search_id)
        )
    return _form(search)


@page.post("/searches/<int:search_id>/delete")
def delete(search_id: int) -> ResponseReturnValue:
    search = owned(searches.get(database, search_id))
    with form_errors():
        searches.delete(database, search_id, author(), forced())
        return done(f"Deleted {search.name}.", url_for(".show"))
    return _form(search)


@page.get("/feeds/<token>")
@public
def feed(token: str) -> Response:
    return Response(feeds.atom(installation(), token, request.url_root), mimetype="application/atom+xml")


def _form(search: SavedSearch | None) -> ResponseReturnValue:
    basis = searches.editable(search) if search else {}
    people = [
        each for each in users.every(database) if each.can_review or each.id in basis.get("member_ids", ())
    ]
    return render(
        "saved_search.html",
        search=search,
        basis=basis,
        destinations=destinations.every(database),
        people=people,
    )


def _saved(search: SavedSearch) -> ResponseReturnValue:
    return done(" ".join([f"Saved {search.name}.", *searches.warnings(database, search)]), url_for(".show"))
