"""Users, their roles and their API tokens."""

from dataclasses import replace

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from admin_frontend import access
from admin_frontend.access import requires
from admin_frontend.current import database, user
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author, forced
from admin_frontend.inputs import Input, read
from admin_frontend.pages.navigation import done
from newswinnow.accounts import edits, tokens, users
from newswinnow.accounts.users import Role, User
from newswinnow.alerts import dependents
from newswinnow.errors import InUse

page = Blueprint("users", __name__, url_prefix="/users")


class _UserForm(Input):
    role: Role
    password: str | None = None
    disabled: bool = False


@page.route("", methods=["GET", "POST"])
@requires(Role.ADMINISTRATOR)
def show() -> ResponseReturnValue:
    if request.method == "POST":
        with form_errors():
            added = users.add(database, request.form["name"], request.form["password"], read(_UserForm).role)
            return done(f"{added.name} can sign in now.", url_for(".show"))
    return render("users.html", users=users.every(database))


@page.route("/<int:user_id>", methods=["GET", "POST"])
@requires(Role.ADMINISTRATOR)
def edit(user_id: int) -> ResponseReturnValue:
    account = users.get(database, user_id)
    if request.method == "POST":
        with form_errors():
            given = read(_UserForm)
            intended = replace(account, **edits.edited(author().seen, given.model_dump(exclude={"password"})))
            if not forced() and (lost := dependents.consequences(database, account, intended)):
                raise InUse(" ".join([f"Others depend on {account.name}.", *lost]))
            saved = users.change(database, user_id, author(), **dict(given))
            if saved.id == user.id:
                return _after_own_change(saved, given)
            return done(
                f"Saved {saved.name} ({saved.role}{', disabled' * saved.disabled}).", url_for(".show")
            )
    return render("user.html", account=account, tokens=tokens.of_user(database, account))


@page.post("/<int:user_id>/tokens/<int:token_id>/revoke")
@requires(Role.ADMINISTRATOR)
def revoke_token(user_id: int, token_id: int) -> ResponseReturnValue:
    tokens.revoke(database, users.get(database, user_id), token_id)
    return done("The token is revoked.", url_for(".edit", user_id=user_id))


def _after_own_change(me: User, given: _UserForm) -> Response:
    """Lead an administrator who changed their own account to a page that they may still see."""
    if me.disabled:
        access.sign_out()
        return done("Your account is disabled, and you are signed out.", url_for("entrance.sign_in"))
    if given.password:  # which has ended every session, this one too
        access.sign_in(me)
    following = ".show" if me.has(Role.ADMINISTRATOR) else "account.show"
    return done(f"Saved your own account. Your role is {me.role}.", url_for(following))
