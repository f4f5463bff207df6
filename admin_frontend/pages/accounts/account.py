"""A user's own password and API tokens."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend import access
from admin_frontend.access import requires
from admin_frontend.current import database, user
from admin_frontend.errors import form_errors, render
from admin_frontend.pages.navigation import done
from newswinnow.accounts import sessions, tokens, users
from newswinnow.accounts.users import Role

page = Blueprint("account", __name__, url_prefix="/account")


@page.get("")
def show(new_token: str | None = None) -> ResponseReturnValue:
    return render("account.html", tokens=tokens.of_user(database, user), new_token=new_token)


@page.post("/password")
@requires(Role.VIEWER)
def change_password() -> ResponseReturnValue:
    with form_errors():
        sessions.authenticate(database, user.name, request.form["current"], request.remote_addr or "")
        access.sign_in(users.change(database, user.id, password=request.form["password"]))
        return done("Your password is changed, and your other sessions have ended.", url_for(".show"))
    return show()


@page.post("/tokens")
@requires(Role.VIEWER)
def create_token() -> ResponseReturnValue:
    """Show the token in this answer alone. Reloading it makes no second one, since the name is taken."""
    with form_errors():
        return show(tokens.create(database, user, request.form["label"], unique_name=True))
    return show()


@page.post("/tokens/<int:token_id>/revoke")
@requires(Role.VIEWER)
def revoke_token(token_id: int) -> ResponseReturnValue:
    tokens.revoke(database, user, token_id)
    return done("The token is revoked.", url_for(".show"))
