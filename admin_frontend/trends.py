"""What the pages and the API both read from a request for Spreading or for a profile."""

from typing import Literal

from pydantic import Field

from admin_frontend.current import installation
from admin_frontend.inputs import Input, Switch
from newswinnow.reports import spreading
from newswinnow.reports.profile import MAX_MONTHS, USUAL_MONTHS
from newswinnow.search.ranges import start_of_period


class SpreadingRequest(Input):
    kind: Literal["stories", "claims"] = "stories"
    since: str = Field("7d", max_length=40, description="An age such as 24h or 7d, a date, or a time.")
    q: str = Field("", description="A query that one of its articles must match.")
    hide_agency: Switch = Field("false", description="Leave out what no unreliable or satire source carries.")

    def trends(self, limit: int, cursor: str | None) -> spreading.Trends:
        scope = spreading.SpreadingScope(start_of_period(self.since), self.q, self.hide_agency == "true")
        rank = spreading.of_stories if self.kind == "stories" else spreading.of_claims
        return rank(installation().finder, scope, limit, cursor)


class ProfilePeriod(Input):
    months: int = Field(USUAL_MONTHS, ge=1, le=MAX_MONTHS, description="Of publication, up to this one.")
