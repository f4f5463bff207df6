"""Where alerts go."""

from datetime import datetime

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.access import requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author, forced
from admin_frontend.inputs import Input, read
from admin_frontend.pages.navigation import done
from admin_frontend.wording import counted, roughly
from newswinnow.accounts.users import Role
from newswinnow.alerts import destinations
from newswinnow.errors import InvalidInput
from newswinnow.moments import now

page = Blueprint("destinations", __name__, url_prefix="/destinations")


class _DestinationForm(Input):
    name: str = ""
    url: str | None = None
    watches_sources: bool = False


@page.app_template_global()
def failing_destinations() -> dict[int, destinations.Destination]:
    return {each.id: each for each in destinations.every(database) if each.problem}


@page.app_template_filter()
def soon(moment: datetime) -> str:
    return f"in {roughly(moment - now())}" if moment > now() else "due now"


@page.get("")
@requires(Role.ADMINISTRATOR)
def show() -> ResponseReturnValue:
    return render("destinations.html", destinations=destinations.every(database), basis=destinations.editable)


@page.post("")
@requires(Role.ADMINISTRATOR)
def add() -> ResponseReturnValue:
    with form_errors():
        given = read(_DestinationForm)
        added = destinations.add(database, given.name, given.url or "", given.watches_sources)
        return done(f"Added {added.name}. Send it a test.", url_for(".show"))
    return show()


@page.route("/<int:destination_id>", methods=["GET", "POST"])
@requires(Role.ADMINISTRATOR)
def edit(destination_id: int) -> ResponseReturnValue:
    destination = destinations.get(database, destination_id)
    if request.method == "POST":
        with form_errors():
            saved = destinations.edit(database, destination_id, author(), **dict(read(_DestinationForm)))
            return done(f"Saved {saved.name}.", url_for(".show"))
    return render("destination.html", destination=destination, basis=destinations.editable(destination))


@page.post("/<int:destination_id>/test")
@requires(Role.ADMINISTRATOR)
def test(destination_id: int) -> ResponseReturnValue:
    with form_errors():
        attempt = destinations.send_test(database, destination_id)
        everyone, reached = len(attempt.recipients), attempt.served
        if not reached:
            raise InvalidInput(f"The test message was not delivered. {attempt.problem}")
        if attempt.problem:
            raise InvalidInput(
                f"The test message reached {reached} of {everyone} recipients. {attempt.problem}"
            )
        to_all = f" to all {everyone} recipients" if everyone > 1 else ""
        return done(f"The test message was delivered{to_all}.", url_for(".show"))
    return show()


@page.post("/<int:destination_id>/delete")
@requires(Role.ADMINISTRATOR)
def delete(destination_id: int) -> ResponseReturnValue:
    with form_errors():
        deleted = destinations.delete(database, destination_id, author(), forced())
        message = f"Deleted {deleted.name}."
        if deleted.searches:
            message += f" {counted(len(deleted.searches), 'search notifies', 'searches notify')} nobody now."
        return done(message, url_for(".show"))
    return show()
