"""Importing a list of sources, after a preview."""

import zlib
from base64 import b64decode, b64encode
from io import BytesIO

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from admin_frontend import files
from admin_frontend.access import requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.forms import author
from newswinnow.accounts.users import Role
from newswinnow.errors import InvalidInput
from newswinnow.sources import lists
from newswinnow.sources.files.entries import MAX_ROWS
from newswinnow.sources.files.importing import MAX_BYTES, ImportReport, import_sources

page = Blueprint("importing", __name__)


@page.route("/sources/import", methods=["GET", "POST"])
@requires(Role.ANALYST)
def show() -> ResponseReturnValue:
    if request.method == "POST" or "previewed" in request.form:  # a preview outlasts its sign-in
        with form_errors():
            return _answer(*_sent())
    return render("import.html", lists=lists.every(database), max_rows=MAX_ROWS, max_bytes=MAX_BYTES)


def _answer(name: str, content: bytes) -> ResponseReturnValue:
    if request.method == "POST" and request.form.get("step") != "preview":
        with form_errors():  # an update on a preview that is out of date gets a new preview
            report = _import(name, content, update="update" in request.form)
            return render("import_report.html", report=report, previewed=None)
    # The preview's form carries the file, so that it need be neither chosen again nor kept here.
    packed = b64encode(zlib.compress(content)).decode()
    return render("import_report.html", report=_import(name, content, preview=True), previewed=packed)


def _import(name: str, content: bytes, **options: bool) -> ImportReport:
    list_name = request.form.get("list_name") or None
    return import_sources(database, BytesIO(content), name, list_name, author=author(), **options)


def _sent() -> tuple[str, bytes]:
    """Return the name and the content of the list that was pasted, chosen or previewed."""
    upload, text = request.files.get("file"), request.form.get("text", "")
    if upload and text.strip():
        raise InvalidInput("Paste addresses or choose a file, one at a time.")
    if upload:
        return files.upload_name(upload), upload.read()
    if packed := request.form.get("previewed"):
        try:
            return "The list", zlib.decompressobj().decompress(b64decode(packed), MAX_BYTES + 1)
        except (ValueError, zlib.error):
            raise InvalidInput("The list did not arrive whole. Choose it again.") from None
    return "The text", text.encode()
