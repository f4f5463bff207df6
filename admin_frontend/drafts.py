"""A form that is sent after its sign-in has ended comes back to its author as it was typed.

Nothing is saved until they send it again. The form names its user with a signature, so that another site
cannot have one filled in, and nobody else who signs in at that browser is shown it.
"""

import json

from flask import Flask, current_app, flash, g, redirect, request, session
from itsdangerous import BadSignature, Signer
from pydantic import TypeAdapter, ValidationError
from werkzeug import Response
from werkzeug.datastructures import ImmutableMultiDict

from admin_frontend.current import database
from admin_frontend.forms import PASSWORDS, form_page, is_local, posted_form
from newswinnow.accounts import sessions
from newswinnow.accounts.sessions import Draft
from newswinnow.accounts.users import User
from newswinnow.storage.keys import digest

_DRAFT = TypeAdapter(Draft)


def form_user() -> str:
    """Return the signed id of the user who is shown a form."""
    return _signer().sign(str(g.user.id)).decode() if g.get("user") else ""


def posted() -> Draft:
    """Return the posted form without its passwords, or nothing unless it was shown to a signed-in user."""
    draft = {name: values for name, values in posted_form().lists() if name not in PASSWORDS}
    return draft if _user_id(draft) else {}


def carry(draft: Draft) -> None:
    """Have the sign-in form that answers this request hold the draft in a hidden field."""
    request.form = ImmutableMultiDict({"draft": json.dumps(draft, ensure_ascii=False)})


def carried() -> Draft:
    """Return the draft that the posted sign-in form held."""
    try:
        return _DRAFT.validate_json(request.form.get("draft", "{}"))
    except ValidationError:
        return {}


def resume(draft: Draft, who: User) -> Response | None:
    """Return the way back to the draft's page, or None unless the draft is this user's."""
    page = "".join(draft.get("form_page", ()))
    if _user_id(draft) != who.id or not is_local(page):
        return None
    sessions.keep_draft(database, session["token"], draft)
    session["draft_for"] = digest(page)
    flash("Your sign-in had ended, so nothing was saved. The form is as you typed it: send it again.")
    return redirect(page, 303)


def install(app: Flask) -> None:
    app.before_request(_refill)
    app.jinja_env.globals["form_user"] = form_user


def _refill() -> None:
    """Give the draft to its page as if it were posted, since fields show what was posted."""
    if request.method == "GET" and g.get("user") and session.get("draft_for") == digest(form_page()):
        del session["draft_for"]
        request.form = ImmutableMultiDict(sessions.take_draft(database, session["token"]))


def _user_id(draft: Draft) -> int | None:
    try:
        return int(_signer().unsign("".join(draft.get("form_user", ()))))
    except BadSignature:
        return None


def _signer() -> Signer:
    return Signer(current_app.config["SECRET_KEY"], salt="form_user")
