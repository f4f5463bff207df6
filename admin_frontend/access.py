"""Who may call what. Unless a view says otherwise, reading takes a viewer and writing an analyst."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Flask, abort, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from admin_frontend import drafts
from admin_frontend.current import database, user
from newswinnow.accounts import sessions, setup, tokens
from newswinnow.accounts.users import Role, User
from newswinnow.alerts.store.search_records import SavedSearch

API = "/api/v1"
_ALWAYS_OPEN = ("static", "openapi.spec")

View = TypeVar("View", bound=Callable[..., Any])


def requires(role: Role | None) -> Callable[[View], View]:
    def mark(view: View) -> View:
        vars(view)["role"] = role
        return view

    return mark


public = requires(None)


def role_for(endpoint: str, method: str) -> Role | None:
    if endpoint in _ALWAYS_OPEN:
        return None
    usual = Role.VIEWER if method in ("GET", "HEAD", "OPTIONS") else Role.ANALYST
    return getattr(current_app.view_functions[endpoint], "role", usual)


def for_programs() -> bool:
    """Return whether the request is one that takes a token, never a cookie, and is answered in JSON."""
    return request.path.startswith((f"{API}/", "/metrics", "/health/"))


def owns(search: SavedSearch) -> bool:
    """Return whether the user may change a saved search, and see its feed's private address."""
    is_theirs = user.id in (search.owner.id, *search.member_ids)
    return user.has(Role.ADMINISTRATOR) or (user.has(Role.ANALYST) and is_theirs)


def owned(search: SavedSearch) -> SavedSearch:
    if not owns(search):
        members = ", its members" if search.members else ""
        abort(403, f"Only {search.owner.name}{members} or an administrator can change this saved search.")
    return search


def sign_in(who: User) -> None:
    session.clear()  # nothing from before, not even the CSRF token, carries over
    session.permanent = True
    session["token"] = sessions.start(database, who)


def sign_out() -> None:
    sessions.end(database, session["token"])
    session.clear()


def session_user() -> User | None:
    return sessions.user_of(database, session["token"]) if "token" in session else None


def install(app: Flask) -> None:
    app.before_request(_admit)
    app.jinja_env.globals["owns"] = owns


def _admit() -> ResponseReturnValue | None:
    role = role_for(request.endpoint, request.method) if request.endpoint else Role.VIEWER
    if role is None:
        return None
    g.user = _token_user() if for_programs() else session_user()
    if request.endpoint is None:  # Flask answers 404 or 405
        return None
    if g.user is None:
        if setup.is_needed(database):
            return redirect(url_for("entrance.set_up"))
        if request.endpoint != "entrance.sign_out" and (draft := drafts.posted()):
            drafts.carry(draft)
            return render_template("sign_in.html"), 401
        wanted = request.full_path.rstrip("?") if request.method == "GET" and request.path != "/" else None
        return redirect(url_for("entrance.sign_in", next=wanted))
    if not user.has(role):
        abort(403, f"This takes the role of {role}, and yours is {user.role}.")
    return None


def _token_user() -> User:
    given = request.authorization
    if given and given.type == "bearer" and given.token and (found := tokens.user_of(database, given.token)):
        return found
    raise Unauthorized(
        "Send a valid API token as `Authorization: Bearer TOKEN`.", www_authenticate=WWWAuthenticate("Bearer")
    )
