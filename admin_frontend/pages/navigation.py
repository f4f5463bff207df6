"""Where a browser goes once a form is done."""

from flask import flash, redirect, request
from werkzeug import Response

from admin_frontend.forms import is_local


def done(message: str | None, otherwise: str) -> Response:
    """Go to the form's `next`, if that is a path on this site."""
    if message:
        flash(message)
    wanted = request.values.get("next", "")
    return redirect(wanted if is_local(wanted) else otherwise, 303)
