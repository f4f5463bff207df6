"""Every failure as one sentence: beside its form, on a page of its own, or in the API's one shape."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from apiflask import HTTPError
from flask import Flask, g, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import BadRequest, BadRequestKeyError, HTTPException, RequestEntityTooLarge

from admin_frontend import drafts
from admin_frontend.access import for_programs
from admin_frontend.forms import typed_text
from newswinnow.accounts.attempts import WINDOW, TooManyAttempts
from newswinnow.errors import Conflict, InvalidInput, NewswinnowError, NotFound, QueryError, StaleWrite
from newswinnow.sources.files.importing import MAX_BYTES

logger = logging.getLogger(__name__)

CODES = {
    400: "invalid_input",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    503: "unavailable",
}
_STATUSES = {Conflict: 409, InvalidInput: 400, NotFound: 404, TooManyAttempts: 429}
_PLAINER = {
    BadRequest: "The body must be a JSON object, sent with `Content-Type: application/json`.",
    BadRequestKeyError: "A field of the form is missing.",
    CSRFError: "This form is out of date. Go back, reload the page and send it again.",
    RequestEntityTooLarge: f"A request can be at most {MAX_BYTES // 1_000_000} MB; split it.",
}


@contextmanager
def form_errors(*also: type[NewswinnowError]) -> Iterator[None]:
    """Keep what was wrong for `render`, which shows the form again as it was filled in."""
    kept: tuple[type[NewswinnowError], ...] = (InvalidInput, TooManyAttempts, *also)
    try:
        yield
    except kept as error:
        g.problem = error


def render(template: str, **values: Any) -> ResponseReturnValue:
    page = render_template(template, **values)
    return (page, _status(g.problem), _headers(g.problem)) if "problem" in g else page


def install(app: Flask) -> None:
    app.register_error_handler(NewswinnowError, _of_platform)
    app.register_error_handler(HTTPError, _of_schema)
    app.register_error_handler(HTTPException, _of_http)


def _status(error: NewswinnowError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503)


def _headers(error: NewswinnowError) -> dict[str, str]:
    return {"Retry-After": str(WINDOW.seconds)} if isinstance(error, TooManyAttempts) else {}


def _of_platform(error: NewswinnowError) -> ResponseReturnValue:
    status = _status(error)
    if status == 503:  # by its rule, since a path can hold a feed's token
        logger.warning("%s %s got no answer. %s", request.method, request.url_rule, error)
    if status == 503 and not g.get("user"):  # the reason can name hosts and paths
        return _answer(status, "newswinnow cannot reach its database. Try again in a moment.", {})
    return _answer(status, str(error), _headers(error), **_details(error))


def _details(error: NewswinnowError) -> dict[str, Any]:
    if isinstance(error, QueryError):
        return {"position": error.position}
    return {"current": error.current} if isinstance(error, StaleWrite) else {}


def _of_schema(error: HTTPError) -> ResponseReturnValue:
    if "json" in error.detail and not request.data:
        return _of_http(BadRequest())
    [faults] = error.detail.values()
    field, reasons = next(iter(faults.items()))
    reason = "send the one that the page before gave" if field == "cursor" else reasons[0]
    return _answer(400, f"`{field}` is not valid: {reason.removeprefix('Value error, ')}.", {})


def _of_http(error: HTTPException) -> ResponseReturnValue:
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    return _answer(error.code or 500, _PLAINER.get(type(error), error.description or ""), headers)


def _answer(status: int, message: str, headers: dict[str, str], **more: Any) -> ResponseReturnValue:
    if for_programs():
        return {"error": {"code": CODES.get(status, "failed"), "message": message, **more}}, status, headers
    # A record may go, a role change or the database fail while a form is open.
    typed = typed_text() if status in (403, 404, 409, 503) and drafts.posted() else {}
    page = render_template("error.html", heading=HTTPStatus(status).phrase, message=message, typed=typed)
    return page, status, headers
