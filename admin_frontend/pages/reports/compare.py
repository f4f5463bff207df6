"""Comparing queries over time."""

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue
from pydantic import Field

from admin_frontend import comparing
from admin_frontend.comparing import CompareFile, CompareView
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import read
from newswinnow.deadline import Stopped
from newswinnow.reports.comparison import MAX_GROUPS, MAX_QUERIES

page = Blueprint("compare", __name__, url_prefix="/compare")


class _CompareForm(CompareView):
    q: list[str] = Field(max_length=MAX_QUERIES)  # none, before the form is filled in


@page.get("")
def show() -> ResponseReturnValue:
    wanted = read(_CompareForm)
    values = {"wanted": wanted, "MAX_QUERIES": MAX_QUERIES, "MAX_GROUPS": MAX_GROUPS}
    with form_errors(Stopped):
        if wanted.q:
            return render("compare.html", **values, comparison=wanted.comparison(), hints=wanted.hints())
    return render("compare.html", **values, comparison=None, hints=[])


@page.get("/export")
def export() -> Response:
    return comparing.as_file(read(CompareFile))
