"""Putting the application together."""

import logging
from datetime import timedelta
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import Any

from apiflask import APIFlask
from flask import Flask
from jinja2 import StrictUndefined
from werkzeug.routing import IntegerConverter

from admin_frontend import (
    access,
    api,
    charts,
    drafts,
    errors,
    fairness,
    forms,
    pages,
    protection,
    sections,
    wording,
)
from newswinnow.accounts import setup
from newswinnow.inputs import ID_PATTERN
from newswinnow.installation import Installation

logger = logging.getLogger(__name__)


class _Id(IntegerConverter):
    regex = ID_PATTERN


def create_app(installation: Installation, address: str) -> Flask:
    """Return the application for a server that listens on the base URL `address`."""
    app = APIFlask(
        __package__,
        title="newswinnow",
        version=version("newswinnow"),
        spec_path=f"{access.API}/openapi.json",
        docs_path=None,
        json_errors=False,
    )
    app.extensions["installation"] = installation
    app.url_map.converters["int"] = _Id
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    # They see a request in this order.
    for part in (fairness, access, protection, errors, forms, drafts, wording, charts, sections, pages, api):
        part.install(app)
    _cache_static_files(app)
    _announce(installation, installation.settings.public_url or address)
    return app


def _cache_static_files(app: Flask) -> None:
    """Browsers keep them for good, under an address that changes with their content."""
    content = b"".join(file.read_bytes() for file in sorted(Path(app.root_path, "static").rglob("*.*")))
    stamp = blake2b(content, digest_size=4).hexdigest()
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = timedelta(days=365)

    @app.url_defaults
    def add_stamp(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint == "static":
            values["v"] = stamp


def _announce(installation: Installation, address: str) -> None:
    logger.info("newswinnow is at %s", address)
    if token := setup.setup_token(installation.database):
        logger.info("Create the first administrator at %s/setup?code=%s", address, token)
