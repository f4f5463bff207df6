"""What is spreading, queries over time, and an outlet's profile."""

from dataclasses import asdict, fields
from typing import Any

from apiflask import APIBlueprint
from flask import Response

from admin_frontend import comparing
from admin_frontend.api.document import file_answer
from admin_frontend.api.schemas import Article, Paging, cursor_field, like, page_of
from admin_frontend.current import database, installation
from admin_frontend.inputs import hints_for
from admin_frontend.trends import ProfilePeriod, SpreadingRequest
from newswinnow.reports import profile
from newswinnow.reports.comparison import QueryComparison
from newswinnow.reports.spreading import Trend
from newswinnow.stories.origin import Origin

api = APIBlueprint("api_trends", __name__, tag="Trends")

TrendItem = like(Trend, article=Article, origin=str, first=Origin, gained=int, crossed=bool)


class SpreadingPage(SpreadingRequest, Paging):
    cursor: str | None = cursor_field(int)


class CopiesPage(ProfilePeriod, Paging):
    cursor: str | None = cursor_field(int)


@api.get("/compare")
@api.input(comparing.CompareRequest, "query", "wanted")
@api.output(like(QueryComparison, hints=list[str]))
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


@api.get("/spreading")
@api.input(SpreadingPage, "query", "wanted")
@api.output(page_of("Spreading", TrendItem, hints=list[str]))
def list_spreading(wanted: SpreadingPage) -> Any:
    """Rank stories or claims by the outlets that they gained

    `outlets` counts them all, and `gained` those that took it up in the period. `origin` names the source
    that published it first, and `first` has that article's dates and why they are in doubt, if they are.
    """
    found = wanted.trends(wanted.limit, wanted.cursor)
    return {"items": list(map(_item, found.items)), "cursor": found.cursor, "hints": hints_for(wanted.q)}


@api.get("/sources/<int:source_id>/profile")
@api.input(ProfilePeriod, "query", "period")
@api.output(like(profile.OutletProfile))
def get_profile(source_id: int, period: ProfilePeriod) -> Any:
    """Read an outlet's output, flags and reviews by month, whom it copies, and where it links to"""
    return profile.of_source(installation().finder, source_id, period.months)


@api.get("/sources/<int:source_id>/copies/<int:origin_id>")
@api.input(CopiesPage, "query", "wanted")
@api.output(page_of("Copies", like(profile.CopiedArticle, article=Article, original=Article)))
def list_copies(source_id: int, origin_id: int, wanted: CopiesPage) -> Any:
    """List the articles that one source published after another, each with its original"""
    return profile.copied_articles(database, source_id, origin_id, wanted.months, wanted.limit, wanted.cursor)


def _item(trend: Trend) -> dict[str, Any]:
    return {field.name: getattr(trend, field.name) for field in fields(trend)} | {
        "origin": trend.origin.source,
        "first": trend.origin,
        "gained": len(trend.newcomers),
        "crossed": bool(trend.crossed_from),
    }
