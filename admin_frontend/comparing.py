"""A comparison as the pages and the API both ask for it and send it."""

from datetime import date
from typing import Any, Literal

from flask import Response, render_template, request
from pydantic import Field, model_validator

from admin_frontend.current import installation
from admin_frontend.files import download
from admin_frontend.inputs import Input, hints_for
from newswinnow.inputs import printable
from newswinnow.moments import now
from newswinnow.reports import comparison, periods
from newswinnow.reports.comparison import (
    MAX_GROUPS,
    MAX_QUERIES,
    USUAL_DAYS,
    USUAL_GROUPS,
    QueryComparison,
    SplitBy,
)


class CompareRequest(Input):
    q: list[str] = Field(min_length=1, max_length=MAX_QUERIES, description="Repeat it for each query.")
    start: date | None = Field(None, description=f"The first day; by default there are {USUAL_DAYS}.")
    end: date | None = Field(None, description="The last day; by default today.")
    step: periods.Step | None = Field(None, description="By default it suits the number of days.")
    split: SplitBy | None = None
    groups: int = Field(USUAL_GROUPS, ge=1, le=MAX_GROUPS, description="How many, of those with most hits.")

    @model_validator(mode="before")
    @classmethod
    def _with_every_query(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Parameters are read one value each, and `q` has several."""
        return given | {"q": [text for text in request.args.getlist("q") if text.strip()]}

    def comparison(self) -> QueryComparison:
        span = periods.span_until(self.end or now().date(), self.start, USUAL_DAYS)
        return comparison.compare(installation().finder, self.q, span, self.step, self.split, self.groups)

    def hints(self) -> list[str]:
        return hints_for(*self.q)


class CompareView(CompareRequest):
    measure: Literal["count", "share"] = Field("count", description="What is drawn.")


class CompareFile(CompareView):
    format: Literal["csv", "svg"] = "csv"


def as_file(wanted: CompareFile) -> Response:
    found = wanted.comparison()
    if wanted.format == "csv":
        return download("comparison", "csv", "".join(comparison.as_csv(found)).encode())
    drawing = render_template("comparison.svg", comparison=found, wanted=wanted)
    return download("comparison", "svg", printable(drawing).encode())
