"""What is spreading."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from admin_frontend.current import database
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import read
from admin_frontend.trends import SpreadingRequest
from newswinnow.deadline import Stopped
from newswinnow.reports.status import holdings
from newswinnow.search.hints import unknown_names

page = Blueprint("spreading", __name__)
_ROWS = 25


@page.get("/spreading")
def show() -> ResponseReturnValue:
    wanted = read(SpreadingRequest)
    with form_errors(Stopped):
        found, hints = wanted.trends(_ROWS, request.args.get("cursor")), unknown_names(database, wanted.q)
        is_new = not found.items and holdings(database).is_empty
        return render("spreading.html", wanted=wanted, found=found, hints=hints, is_new=is_new)
    return render("spreading.html", wanted=wanted, found=None, hints=[], is_new=False)
