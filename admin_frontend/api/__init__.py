"""The API. APIFlask checks what each view takes and gives, and writes the OpenAPI document from that."""

import re
from typing import Any

from apiflask import APIFlask
from flask import Request, request
from pydantic_core import from_json, to_json

from admin_frontend.access import API
from admin_frontend.api import (
    alerts,
    articles,
    document,
    factcheck_intake,
    factchecks,
    lists,
    matches,
    overview,
    reviews,
    sources,
    trends,
    users,
)
from newswinnow.errors import InvalidInput

MAX_FIELDS = 100  # validation keeps an error, of over a kilobyte, for each unknown one
_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


class _Request(Request):
    def on_json_loading_failed(self, e: ValueError | None) -> Any:
        """Take a request without a body for `{}`, so that one with no required field needs none."""
        has_body = self.content_length or "Transfer-Encoding" in self.headers
        return super().on_json_loading_failed(e) if has_body else {}


def install(app: APIFlask) -> None:
    app.request_class = _Request
    app.json.sort_keys = False  # type: ignore[attr-defined]
    for module in (
        articles,
        sources,
        lists,
        reviews,
        factchecks,
        factcheck_intake,
        matches,
        alerts,
        overview,
        trends,
        users,
    ):
        app.register_blueprint(module.api, url_prefix=API)
    app.before_request(_check_json)
    document.install(app)


def _check_json() -> None:
    """Refuse what Python's parser lets through and a database does not: NaN, half a character, a NUL."""
    if not request.path.startswith(f"{API}/") or not (body := request.get_data(parse_form_data=True)):
        return
    try:
        parsed = from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise InvalidInput(f"The body is not JSON: {error}.") from None
    # `seen` is only compared, so it may hold whatever its schema allows.
    if not isinstance(parsed, dict) or _ESCAPED_NUL.search(to_json(parsed | {"seen": None})):
        raise InvalidInput("The body must be a JSON object, without NUL characters.")
    if len(parsed) > MAX_FIELDS:
        raise InvalidInput(f"The JSON object has more than {MAX_FIELDS} fields.")
