"""Importing a list of sources."""

from collections import Counter
from io import BytesIO

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from admin_frontend import files
from admin_frontend.access import requires
from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from newswinnow.accounts.users import Role
from newswinnow.errors import InvalidInput
from newswinnow.sources import lists
from newswinnow.sources.files import importing

page = Blueprint("importing", __name__)


@page.route("/sources/import", methods=["GET", "POST"])
@requires(Role.ANALYST)
def show() -> ResponseReturnValue:
    if request.method == "POST":
        with form_errors():
            rows = _import()
            return render("import_report.html", rows=rows, counts=Counter(row.result for row in rows))
    return render("import.html", lists=lists.every(database), limits=importing)


def _import() -> list[importing.RowReport]:
    upload, text = request.files.get("file"), request.form.get("text", "")
    list_name = request.form.get("list_name") or None
    if upload and text.strip():
        raise InvalidInput("Paste addresses or choose a file, one at a time.")
    if upload:
        return files.import_upload(upload, list_name)
    return importing.import_sources(database, BytesIO(text.encode()), "The text", list_name)
