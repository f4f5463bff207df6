"""The first administrator, signing in and signing out."""

from flask import Blueprint, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError

from admin_frontend import access, drafts
from admin_frontend.access import public, requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.pages.navigation import done
from newswinnow.accounts import sessions, setup, users
from newswinnow.accounts.users import Role, User
from newswinnow.errors import InvalidInput

page = Blueprint("entrance", __name__)


@page.route("/setup", methods=["GET", "POST"])
@public
def set_up() -> ResponseReturnValue:
    if not setup.is_needed(database):
        return redirect(url_for(".sign_in"))
    if request.method == "POST":
        form = request.form
        with form_errors():
            access.sign_in(setup.create_administrator(database, form["code"], form["name"], form["password"]))
            return done("You are the administrator.", url_for("queue.show"))
    return render("setup.html")


@page.route("/sign-in", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    if setup.is_needed(database):
        return redirect(url_for(".set_up"))
    if request.method == "POST":
        name, password, client = request.form["name"], request.form["password"], request.remote_addr or ""
        with form_errors():
            who = sessions.authenticate(database, name, password, client)
            access.sign_in(who)
            return _onward(who)
    return render("sign_in.html")


@page.get("/visit/<name>/<code>")
@public
def visit(name: str, code: str) -> ResponseReturnValue:
    access.sign_in(setup.visitor(database, name, code))
    return done("These outlets are invented. Their articles are being harvested now.", url_for("queue.show"))


@page.post("/sign-out")
@requires(Role.VIEWER)
def sign_out() -> ResponseReturnValue:
    access.sign_out()
    return done("You are signed out.", url_for(".sign_in"))


@page.errorhandler(CSRFError)
def out_of_date(_: CSRFError) -> ResponseReturnValue:
    """Answer a form from before its browser signed in or out in another tab."""
    who = access.session_user()
    if who and users.name_key(request.form.get("name", "")) == users.name_key(who.name):
        return _onward(who)
    g.problem = InvalidInput("This form was out of date. Send it again.")
    return render("setup.html" if setup.is_needed(database) else "sign_in.html")


def _onward(who: User) -> ResponseReturnValue:
    return drafts.resume(drafts.carried(), who) or done(None, url_for("queue.show"))
