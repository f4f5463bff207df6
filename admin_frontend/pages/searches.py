"""Saved searches, with their alerts and feeds."""

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.access import owned, public, requires
from admin_frontend.current import database, installation, user
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import Id, Input, read
from admin_frontend.pages.navigation import done
from newswinnow.accounts.users import Role
from newswinnow.alerts import destinations, feeds, searches

page = Blueprint("searches", __name__)


class _Saved(Input):
    name: str = ""
    query: str = ""
    destination_id: Id | None = None
    cadence: searches.Cadence = searches.Cadence.AT_ONCE


@page.app_template_global()
def feed_address(search: searches.SavedSearch) -> str:
    base = installation().settings.public_url or request.url_root
    return base.rstrip("/") + url_for("searches.feed", token=search.token)


@page.get("/searches")
def show() -> ResponseReturnValue:
    return render("searches.html", searches=searches.every(database))


@page.route("/searches/new", methods=["GET", "POST"])
@requires(Role.ANALYST)
def add() -> ResponseReturnValue:
    if request.method == "POST":
        with form_errors():
            saved = searches.save(installation(), user.id, **dict(read(_Saved)))
            return done(f"Saved {saved.name}.", url_for(".show"))
    return render("saved_search.html", search=None, destinations=destinations.every(database))


@page.route("/searches/<int:search_id>", methods=["GET", "POST"])
@requires(Role.ANALYST)
def edit(search_id: int) -> ResponseReturnValue:
    search = owned(searches.get(database, search_id))
    if request.method == "POST":
        with form_errors():
            saved = searches.edit(installation(), search_id, **dict(read(_Saved)))
            return done(f"Saved {saved.name}.", url_for(".show"))
    return render("saved_search.html", search=search, destinations=destinations.every(database))


@page.post("/searches/<int:search_id>/renew")
def renew(search_id: int) -> ResponseReturnValue:
    searches.renew_token(database, owned(searches.get(database, search_id)).id)
    return done("The feed has a new address; the old one has stopped.", url_for(".edit", search_id=search_id))


@page.post("/searches/<int:search_id>/delete")
def delete(search_id: int) -> ResponseReturnValue:
    searches.delete(database, owned(searches.get(database, search_id)).id)
    return done("The saved search is deleted.", url_for(".show"))


@page.get("/feeds/<token>")
@public
def feed(token: str) -> Response:
    return Response(feeds.atom(installation(), token, request.url_root), mimetype="application/atom+xml")
