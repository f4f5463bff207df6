"""The queues, deciding on many of their stories at once, and what the desk has done."""

from typing import Any, Literal, NamedTuple

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import AwareDatetime, Field

from admin_frontend import files, forms
from admin_frontend.current import database, installation, user
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import Id, IdOrNone, Input, QueueFilter, Switch, read
from admin_frontend.pages.navigation import done
from admin_frontend.pages.reviews import outcomes, rounds
from newswinnow.accounts import users
from newswinnow.alerts import searches
from newswinnow.errors import InvalidInput, NewswinnowError
from newswinnow.labels import Label, SourceRole
from newswinnow.moments import now
from newswinnow.reviews import actions, undo
from newswinnow.reviews.actions import Decision
from newswinnow.reviews.queues import queue
from newswinnow.reviews.queues.queue import QueueCount
from newswinnow.reviews.queues.scope import SET_ASIDE, QueueState
from newswinnow.search.hints import unknown_names
from newswinnow.sources import overview

page = Blueprint("queue", __name__)
_ACTIONS_SHOWN = 50


class QueueTab(NamedTuple):
    name: str
    address: str
    size: QueueCount | None
    is_current: bool


class _Earlier(Input):
    cursor: Id | None = None


class _Decisions(Input):
    id: list[Id] = Field(default_factory=list)
    decision: Label | Literal["dismiss", "assign"]
    assignee: IdOrNone | None = None
    note: str = ""
    all_matching: Switch = "false"
    read_at: AwareDatetime | None = None

    def to_decision(self) -> Decision:
        if self.decision == "assign" and self.assignee is None:
            raise InvalidInput("Choose whom to assign them to.")
        label = self.decision if isinstance(self.decision, Label) else None
        assignee_id = ... if self.assignee is None else self.assignee or None
        return Decision(label, self.decision == "dismiss", assignee_id, self.note, read_at=self.read_at)


class _Undoing(Input):
    action: Id


@page.get("/", defaults={"state": QueueState.OPEN})
@page.get("/reviewed", endpoint="reviewed", defaults={"state": QueueState.REVIEWED})
def show(state: QueueState) -> ResponseReturnValue:
    scope, read_at, found, hints = read(QueueFilter, from_address=True).scope(state), now(), None, []
    with form_errors():
        found = queue.page(installation(), scope, cursor=request.args.get("cursor"))
        hints = unknown_names(database, scope.q) if scope.q else []
    return render(
        "queue.html",
        scope=scope,
        found=found,
        hints=hints,
        read_at=read_at,
        filters=rounds.filters(),
        tabs=_tabs(state),
        reviewers=users.reviewers(database),
        labels=Label,
        most=actions.MAX_STORIES,
        has_sources=bool((found and found.rows) or overview.page(database, limit=1).total),
    )


@page.post("/decide")
def decide() -> ResponseReturnValue:
    with form_errors():
        given, scope = read(_Decisions), read(QueueFilter, from_address=True).scope()
        article_ids = given.id
        if given.all_matching == "true":
            article_ids = queue.leads(installation(), scope, actions.MAX_STORIES, given.read_at)
        if not article_ids:
            raise InvalidInput("Select some stories first.")
        made = actions.decide(database, article_ids, forms.author(), given.to_decision())
        address = url_for(".show", **rounds.filters())
        outcomes.report(made, ".take_back", next=address)
        return redirect(address, 303)
    return show(QueueState.OPEN)


@page.post("/undo")
def take_back() -> ResponseReturnValue:
    with form_errors():
        undos = undo.take_back(database, read(_Undoing, from_address=True).action, forms.author())
        outcomes.report(undos, ".take_back", next=request.args.get("next"))
        return done(None, url_for(".activity"))
    return activity()


@page.get("/activity")
def activity() -> ResponseReturnValue:
    batches = actions.recent_batches(database, _ACTIONS_SHOWN, read(_Earlier).cursor)
    cursor = batches[-1][0].id if len(batches) == _ACTIONS_SHOWN else None
    return render("activity.html", batches=batches, cursor=cursor, tabs=_tabs(None))


@page.get("/reviews/export")
def export() -> Response:
    return files.reviews()


def _tabs(state: QueueState | None) -> list[QueueTab]:
    """Return the queues that hold something or are the user's own, and the two records of what was done."""
    filters = rounds.filters()
    showing = {name: filters[name] for name in ("q", "role") if name in filters}

    def tab(name: str, size: QueueCount | None, **which: Any) -> QueueTab:
        return QueueTab(name, url_for(".show", **which), size, state is QueueState.OPEN and which == showing)

    waiting = {role: QueueCount(total, True) for role, total in queue.count_by_role(database).items()}
    aside = [tab(f"{role.title()} sources", waiting[role], role=role) for role in SET_ASIDE]
    beats = searches.beats_of(database, user.id)
    return [
        tab("To review", waiting[SourceRole.ORDINARY]),
        *(each for each in aside if each.is_current or (each.size and each.size.total)),
        *(tab(beat.name, _size_of(beat.query), q=beat.query) for beat in beats),
        QueueTab("Reviewed", url_for(".reviewed", **filters), None, state is QueueState.REVIEWED),
        QueueTab("Activity", url_for(".activity"), None, state is None),
    ]


def _size_of(query: str) -> QueueCount | None:
    try:
        return queue.count(installation(), query)
    except NewswinnowError:  # the main queue needs no index, and works while that is out of reach
        return None
