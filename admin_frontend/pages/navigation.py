"""Where a browser goes once a form is done."""

import re

from flask import flash, redirect, request
from werkzeug import Response

_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")


def done(message: str | None, otherwise: str) -> Response:
    """Go to the form's `next`, if that is a path on this site."""
    if message:
        flash(message)
    wanted = request.values.get("next", "")
    return redirect(wanted if _LOCAL_PATH.fullmatch(wanted) else otherwise, 303)
