"""Reading an article, and reviewing it."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from admin_frontend import forms
from admin_frontend.current import database, user
from admin_frontend.errors import form_errors, render
from admin_frontend.inputs import Id, Input, Switch, read
from admin_frontend.pages.reviews import outcomes, rounds
from newswinnow.accounts import users
from newswinnow.accounts.users import Role
from newswinnow.labels import Label
from newswinnow.reviews import actions, dossier, history, undo
from newswinnow.reviews.actions import Decision
from newswinnow.reviews.history import Action
from newswinnow.reviews.queues.rounds import note_opening

page = Blueprint("articles", __name__, url_prefix="/articles/<int:article_id>")


class _Decision(Input):
    label: Label | None = None
    dismiss: Switch = "false"
    assignee: Id | None = None
    note: str = ""
    version: Id | None = None


class _Joining(Input):
    other: str = ""


class _Undoing(Input):
    action: Id
    alone: Switch = "false"


@page.get("")
def show(article_id: int) -> ResponseReturnValue:
    details = dossier.get(database, article_id)
    if user.has(Role.ANALYST):
        note_opening(database, user.id, article_id)
    return render(
        "article.html",
        details=details,
        seen={actions.LAST_ACTION: details.last_action},
        note=history.note_taken_back(details.history, user.id),
        reviewers=users.reviewers(database),
        round=rounds.parameters(),
        labels=Label,
        max_note=actions.MAX_NOTE,
    )


@page.get("/versions/<int:version>")
def changes(article_id: int, version: int) -> ResponseReturnValue:
    diff = dossier.diff(database, article_id, version)
    return render("changes.html", article_id=article_id, diff=diff, round=rounds.parameters())


@page.post("/review", defaults={"assigning": False})
@page.post("/assign", endpoint="assign", defaults={"assigning": True})
def review(article_id: int, assigning: bool) -> ResponseReturnValue:
    """Save all that the one form holds, whichever of its buttons was pressed."""
    with form_errors():
        given, author = read(_Decision), forms.author()
        is_chosen = "assignee" in request.form and given.assignee != author.seen.get("assignee")
        assignee_id = given.assignee if assigning or is_chosen else ...
        decision = Decision(given.label, given.dismiss == "true", assignee_id, given.note, given.version)
        done = actions.decide(database, [article_id], author, decision)
        details = dossier.get(database, article_id)
        if given.label and details.article.review != given.label:
            flash("The article was edited while you read it, so your review is of the text that has gone.")
        elif (given.label or decision.dismiss) and rounds.parameters():
            outcomes.report(done, ".take_back", **_here(article_id))
            return rounds.following()
        return _stay(article_id, done)
    return show(article_id)


@page.post("/undo")
def take_back(article_id: int) -> ResponseReturnValue:
    with form_errors():
        wanted = read(_Undoing, from_address=True)
        return _stay(
            article_id, undo.take_back(database, wanted.action, forms.author(), wanted.alone == "true")
        )
    return show(article_id)


@page.post("/separate")
def separate(article_id: int) -> ResponseReturnValue:
    with form_errors():
        return _stay(article_id, [actions.separate(database, article_id, forms.author())])
    return show(article_id)


@page.post("/join")
def join(article_id: int) -> ResponseReturnValue:
    with form_errors():
        other_id = dossier.article_named(database, read(_Joining).other)
        return _stay(article_id, [actions.join(database, article_id, other_id, forms.author())])
    return show(article_id)


def _here(article_id: int) -> dict[str, Any]:
    return {"article_id": article_id, **rounds.parameters()}


def _stay(article_id: int, done: Sequence[Action]) -> ResponseReturnValue:
    outcomes.report(done, ".take_back", **_here(article_id))
    return redirect(url_for(".show", **_here(article_id)), 303)
