"""What a form carries besides its fields: the values that it was based on, and the page that it is on."""

import json
import re
from collections.abc import Mapping
from typing import Any

from flask import Flask, g, request
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge

from admin_frontend.current import user
from newswinnow.accounts.edits import Author
from newswinnow.errors import InUse, StaleWrite

PASSWORDS = ("password", "current")  # the fields that are never kept
_PLUMBING = ("csrf_token", "form_page", "form_user", "seen", "boxes", "force", "previewed")
_SEEN = TypeAdapter(dict[str, Any])
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")


def author() -> Author:
    """Return the signed-in user, with the values that their form was based on."""
    return Author(user.id, _posted_seen())


def forced() -> bool:
    """Return whether the user has been told what depends on a record, and wants it gone all the same."""
    return request.form.get("force") == "true"


def is_local(address: str) -> bool:
    return bool(_LOCAL_PATH.fullmatch(address))


def posted_form() -> MultiDict[str, str]:
    """Return the posted fields, or none if they are too large to read. An error's page needs them too."""
    try:
        return request.form
    except RequestEntityTooLarge:
        return MultiDict()


def form_page() -> str:
    """Return the address of the page in hand, or of the page that a posted form was on."""
    address = (
        posted_form().get("form_page", "") if request.method == "POST" else request.full_path.rstrip("?")
    )
    return address if is_local(address) else "/"


def seen_json(values: Mapping[str, Any], refilled: bool) -> str:
    """Return a form's `seen` field. A form that comes back as it was typed keeps the basis that it had."""
    earlier = _seen_so_far() if refilled else {}
    return json.dumps(to_jsonable_python({name: earlier.get(name, value) for name, value in values.items()}))


def insisting() -> list[tuple[str, str]]:
    """Return the fields that send the refused form again to overrule the objection; none if nothing can."""
    match g.get("problem"):
        case StaleWrite():
            overruling = {"seen": json.dumps(_seen_so_far())}
        case InUse():
            overruling = {"force": "true"}
        case _:
            return []
    typed = [(name, value) for name, value in request.form.items(multi=True) if name not in overruling]
    return [*typed, *overruling.items()]


def typed_text() -> dict[str, str]:
    """Return what was entered in the posted form, for a page that cannot show the form again."""
    return {name: text for name, text in request.form.items() if text and name not in PASSWORDS + _PLUMBING}


def install(app: Flask) -> None:
    app.jinja_env.globals |= {"form_page": form_page, "seen_json": seen_json, "insisting": insisting}


def _seen_so_far() -> dict[str, Any]:
    """Return what the posted form was based on, with the newer values that the page now tells its author."""
    problem = g.get("problem")
    return _posted_seen() | (problem.current if isinstance(problem, StaleWrite) else {})


def _posted_seen() -> dict[str, Any]:
    try:
        return _SEEN.validate_json(request.form.get("seen") or "{}")
    except ValidationError:
        return {}
