"""What is spreading, queries over time, and an outlet's profile."""

from dataclasses import asdict
from typing import Any

from apiflask import APIBlueprint
from flask import Response

from admin_frontend import comparing
from admin_frontend.api.document import file_answer
from admin_frontend.api.schemas import like
from newswinnow.reports.comparison import Comparison

api = APIBlueprint("api_trends", __name__, tag="Trends")


@api.get("/compare")
@api.input(comparing.CompareRequest, "query", "wanted")
@api.output(like(Comparison, hints=list[str]))
def compare_queries(wanted: comparing.CompareRequest) -> Any:
    """Count up to five queries by date of publication

    `counts`, `shares` and `coverage` have a value for each of the `periods`.
    """
    return asdict(wanted.comparison()) | {"hints": wanted.hints()}


@api.get("/compare/export")
@api.input(comparing.CompareFile, "query", "wanted")
@api.doc(responses=file_answer("csv", "svg"))
def export_comparison(wanted: comparing.CompareFile) -> Response:
    """Download a comparison as a table or a drawing"""
    return comparing.as_file(wanted)
