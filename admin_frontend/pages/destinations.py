"""Where alerts go."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.access import requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import Input, read
from admin_frontend.pages.navigation import done
from newswinnow.accounts.users import Role
from newswinnow.alerts import destinations
from newswinnow.errors import InvalidInput

page = Blueprint("destinations", __name__, url_prefix="/destinations")


class _Destination(Input):
    name: str = ""
    url: str | None = None
    watches_sources: bool = False


@page.get("")
@requires(Role.ADMINISTRATOR)
def show() -> ResponseReturnValue:
    return render("destinations.html", destinations=destinations.every(database))


@page.post("")
@requires(Role.ADMINISTRATOR)
def add() -> ResponseReturnValue:
    with form_errors():
        given = read(_Destination)
        added = destinations.add(database, given.name, given.url or "", given.watches_sources)
        return done(f"Added {added.name}. Send it a test.", url_for(".show"))
    return show()


@page.route("/<int:destination_id>", methods=["GET", "POST"])
@requires(Role.ADMINISTRATOR)
def edit(destination_id: int) -> ResponseReturnValue:
    destination = destinations.get(database, destination_id)
    if request.method == "POST":
        with form_errors():
            saved = destinations.edit(database, destination_id, **dict(read(_Destination)))
            return done(f"Saved {saved.name}.", url_for(".show"))
    return render("destination.html", destination=destination)


@page.post("/<int:destination_id>/test")
@requires(Role.ADMINISTRATOR)
def test(destination_id: int) -> ResponseReturnValue:
    with form_errors():
        if destinations.send_test(database, destination_id).problem:
            raise InvalidInput("The test message was not delivered.")
        return done("The test message was delivered.", url_for(".show"))
    return show()


@page.post("/<int:destination_id>/delete")
@requires(Role.ADMINISTRATOR)
def delete(destination_id: int) -> ResponseReturnValue:
    destinations.delete(database, destination_id)
    return done("The destination is deleted.", url_for(".show"))
