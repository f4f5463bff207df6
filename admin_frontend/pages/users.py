"""Users and their roles."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.access import requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author
from admin_frontend.inputs import Input, read
from admin_frontend.pages.navigation import done
from newswinnow.accounts import users
from newswinnow.accounts.users import Role

page = Blueprint("users", __name__, url_prefix="/users")


class _Account(Input):
    role: Role
    password: str | None = None
    disabled: bool = False


@page.route("", methods=["GET", "POST"])
@requires(Role.ADMINISTRATOR)
def show() -> ResponseReturnValue:
    if request.method == "POST":
        with form_errors():
            added = users.add(database, request.form["name"], request.form["password"], read(_Account).role)
            return done(f"{added.name} can sign in now.", url_for(".show"))
    return render("users.html", users=users.every(database))


@page.route("/<int:user_id>", methods=["GET", "POST"])
@requires(Role.ADMINISTRATOR)
def edit(user_id: int) -> ResponseReturnValue:
    account = users.get(database, user_id)
    if request.method == "POST":
        with form_errors():
            users.change(database, user_id, author(), **dict(read(_Account)))
            return done(f"Saved {account.name}.", url_for(".show"))
    return render("user.html", account=account)
