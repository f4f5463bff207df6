"""What the pages and the API both read from a request."""

from typing import Annotated, Any, Literal, TypeVar, get_origin

from flask import request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from admin_frontend.current import database
from newswinnow.errors import InvalidInput
from newswinnow.inputs import MAX_ID
from newswinnow.labels import SourceRole
from newswinnow.moments import parse_duration
from newswinnow.reviews.queues.scope import SET_ASIDE, QueueScope, QueueState
from newswinnow.search.hints import unknown_names
from newswinnow.search.index import Order
from newswinnow.search.parser import MAX_LENGTH
from newswinnow.sources import overview
from newswinnow.sources.state import STATES

EXAMPLE_QUERY = "vaccin* flagged:true seen:7d"
Id = Annotated[int, Field(ge=1, le=MAX_ID)]
IdOrNone = Annotated[int, Field(ge=0, le=MAX_ID)]  # 0 stands for none
AsideRole: Any = Literal[*map(str, SET_ASIDE)]
SourceState: Any = Literal[*STATES]
Switch = Literal["true", "false"]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Search(Input):
    q: str = Field(
        "",
        description=f"A query, of at most {MAX_LENGTH:,} characters; empty matches everything.",
        examples=[EXAMPLE_QUERY],
    )
    sort: Order = Order.NEWEST


class SourceFilter(Input):
    text: Text = Field("", max_length=200, description="A part of the name or the address.")
    state: SourceState | None = None
    role: SourceRole | None = None
    list_id: IdOrNone | None = Field(None, description="0 finds the sources that are in no list.")
    yielding: overview.Yield | None = Field(None, description="Whether it gave articles in the last 7 days.")


class SourceView(SourceFilter):
    sort: overview.SourceOrder = overview.SourceOrder.NAME
    reverse: Switch = "false"

    def arguments(self) -> dict[str, Any]:
        return dict(self) | {"reverse": self.reverse == "true"}


class QueueFilter(Input):
    q: str = Field(
        "",
        description="A query. The queue then holds every unreviewed story that matches, flagged or not.",
        examples=[EXAMPLE_QUERY],
    )
    role: AsideRole | None = Field(None, description="The queue of the sources in that role.")
    age: str | None = Field(None, pattern=r"^[1-9][0-9]{0,2}[hdw]$", description="As in 24h, 7d or 4w.")
    assignee_id: IdOrNone | None = Field(None, description="0 finds what is assigned to nobody.")
    sample: Switch = Field(
        "false", description="Mix a random sample of unflagged stories into the main queue."
    )

    def scope(self, state: QueueState = QueueState.OPEN) -> QueueScope:
        role, age = self.role and SourceRole(self.role), parse_duration(self.age or "")
        return QueueScope(state, self.q.strip(), role, age, self.assignee_id, self.sample == "true")


class Period(Input):
    days: int = Field(30, ge=1, le=90)


def hints_for(*queries: str) -> list[str]:
    """Return a sentence for each list, source or other name in the queries that is unknown."""
    return [str(hint) for query in queries for hint in unknown_names(database, query)]


Model = TypeVar("Model", bound=Input)


def read(model: type[Model], *, from_address: bool = False) -> Model:
    """Return the request's fields as the model. An empty field counts as not given.

    A form is read without the address's parameters, so that no link can fill in a field unseen.
    """
    sent = request.form if request.method == "POST" and not from_address else request.args
    given = {
        name: sent.getlist(name) if get_origin(field.annotation) is list else sent[name]
        for name, field in model.model_fields.items()
        if sent.get(name)
    }
    try:
        return model(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0]).removesuffix("_id").replace("_", " ")
        raise InvalidInput(f"The {field} is not valid: {fault['msg']}.") from None
