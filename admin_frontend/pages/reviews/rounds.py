"""A round through a queue. Its filters and its place travel in the address from page to page."""

from typing import Any

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.access import requires
from admin_frontend.current import installation, user
from admin_frontend.inputs import QueueFilter, read
from newswinnow.accounts.users import Role
from newswinnow.reviews.queues.rounds import hand_out

page = Blueprint("rounds", __name__)


def filters() -> dict[str, Any]:
    return read(QueueFilter, from_address=True).model_dump(exclude_defaults=True)


def parameters() -> dict[str, Any]:
    """Return the parameters that keep the round going, if there is one."""
    return {"queue": 1, **filters(), "at": request.args.get("at")} if "queue" in request.args else {}


@page.get("/next")
@requires(Role.ANALYST)
def following() -> ResponseReturnValue:
    scope, cursor = read(QueueFilter, from_address=True).scope(), request.args.get("at")
    if step := hand_out(installation(), user.id, scope, cursor):
        where = {"article_id": step.entry.article_id, "queue": 1, **filters(), "at": str(step.cursor)}
        return redirect(url_for("articles.show", **where), 303)
    if "queue" in request.args:
        flash("That was the last story of your round.")
    else:
        flash("No story here is free: any that waits is open or assigned to someone else.")
    return redirect(url_for("queue.show", **filters()), 303)
