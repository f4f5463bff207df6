"""Reading an article, and reviewing it."""

from textwrap import shorten
from typing import Any

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend.current import database, user
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import Id, Input, QueueFilter, read
from admin_frontend.pages.navigation import done
from newswinnow.accounts import users
from newswinnow.labels import Label
from newswinnow.reviews import actions, dossier, queue

page = Blueprint("articles", __name__, url_prefix="/articles/<int:article_id>")


class _Review(Input):
    label: Label
    note: str = ""
    version: Id | None = None


class _Assignment(Input):
    assignee: Id | None = None


def _filters() -> dict[str, Any]:
    return read(QueueFilter, from_address=True).model_dump(exclude_defaults=True)


def _round() -> dict[str, Any]:
    """For an article opened from the queue, the parameters that keep its filters from page to page."""
    return {"queue": 1, **_filters()} if "queue" in request.args else {}


def _address(article_id: int) -> str:
    return url_for(".show", article_id=article_id, **_round())


@page.get("")
def show(article_id: int) -> ResponseReturnValue:
    return render(
        "article.html",
        details=dossier.get(database, article_id),
        reviewers=users.reviewers(database),
        round=_round(),
        labels=Label,
        max_note=actions.MAX_NOTE,
    )


@page.get("/versions/<int:version>")
def changes(article_id: int, version: int) -> ResponseReturnValue:
    diff = dossier.diff(database, article_id, version)
    return render("changes.html", details=dossier.get(database, article_id), diff=diff)


@page.get("/next")
def following(article_id: int) -> ResponseReturnValue:
    if next_id := queue.following(database, article_id, **read(QueueFilter, from_address=True).arguments()):
        return redirect(_address(next_id), 303)
    return redirect(url_for("queue.show", **_filters()), 303)


@page.post("/review")
def review(article_id: int) -> ResponseReturnValue:
    with form_errors():
        action = actions.record(database, article_id, user.id, **dict(read(_Review)))
        title = shorten(action.title or "", 70, placeholder="…")
        message = f"You marked {f'“{title}”' if title else 'the story'} {action.label}."
        flash(message, category=url_for(".undo", article_id=article_id, **_round()))
        return following(article_id) if _round() else redirect(_address(article_id), 303)
    return show(article_id)


@page.post("/undo")
def undo(article_id: int) -> ResponseReturnValue:
    with form_errors():
        actions.undo(database, article_id, user.id)
        return done("The review is taken back.", _address(article_id))
    return show(article_id)


@page.post("/assign")
def assign(article_id: int) -> ResponseReturnValue:
    with form_errors():
        assignee = actions.assign(database, article_id, user.id, read(_Assignment).assignee).assignee
        return done(f"Assigned to {assignee.name if assignee else 'nobody'}.", _address(article_id))
    return show(article_id)


@page.post("/separate")
def separate(article_id: int) -> ResponseReturnValue:
    with form_errors():
        actions.separate(database, article_id, user.id)
        return done("This article is now a story of its own.", _address(article_id))
    return show(article_id)
