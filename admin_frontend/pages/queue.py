"""The review queue, and what the desk has done."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from admin_frontend import files
from admin_frontend.current import database
from admin_frontend.errors import render
from admin_frontend.inputs import Id, Input, QueueFilter, read
from newswinnow.accounts import users
from newswinnow.reviews import actions as reviews
from newswinnow.reviews import queue
from newswinnow.sources import overview

page = Blueprint("queue", __name__)
_ACTIONS_SHOWN = 50


class _Earlier(Input):
    cursor: Id | None = None


@page.get("/", defaults={"state": queue.State.OPEN})
@page.get("/reviewed", endpoint="reviewed", defaults={"state": queue.State.REVIEWED})
def show(state: queue.State) -> ResponseReturnValue:
    wanted = read(QueueFilter)
    found = queue.page(database, state=state, cursor=request.args.get("cursor"), **wanted.arguments())
    return render(
        "queue.html",
        state=state,
        found=found,
        filters=wanted.model_dump(exclude_defaults=True),
        reviewers=users.reviewers(database),
        has_sources=bool(found.rows or overview.page(database, limit=1).total),
    )


@page.get("/activity")
def activity() -> ResponseReturnValue:
    actions = reviews.recent(database, _ACTIONS_SHOWN, read(_Earlier).cursor)
    cursor = actions[-1].id if len(actions) == _ACTIONS_SHOWN else None
    return render("activity.html", actions=actions, cursor=cursor)


@page.get("/reviews/export")
def export() -> Response:
    return files.reviews()
