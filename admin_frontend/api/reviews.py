"""The queues, and what analysts do to their stories."""

from typing import Annotated, Any

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field, StrictBool

from admin_frontend import files
from admin_frontend.api.document import file_answer
from admin_frontend.api.schemas import (
    Article,
    Number,
    Paging,
    Whole,
    answer,
    cursor_field,
    like,
    many,
    page_of,
)
from admin_frontend.current import database, installation, user
from admin_frontend.inputs import IdOrNone, Input, QueueFilter, Switch, Text, hints_for
from newswinnow.accounts.edits import Author
from newswinnow.labels import Label
from newswinnow.reviews import actions, history, undo
from newswinnow.reviews.actions import Decision
from newswinnow.reviews.queues import queue, rounds
from newswinnow.reviews.queues.scope import QueueState
from newswinnow.reviews.queues.walk import CURSOR_PATTERN

api = APIBlueprint("api_reviews", __name__, tag="Review desk")

Action = like(history.Action)
Actions = many("ActionBatch", Action)
QueueRow = like(queue.QueueRow, without=["cursor"], article=Article)


class Round(QueueFilter):
    cursor: str | None = Field(None, pattern=f"^({CURSOR_PATTERN})?$", description="From the answer before.")


class QueueSearch(Round, Paging):
    state: QueueState = QueueState.OPEN


class ActionPaging(Paging):
    cursor: str | None = cursor_field(int)


class Undoing(Input):
    alone: Switch = Field("false", description="Leave the other actions that were made with it.")


class StoriesSeen(Input):
    last_action: Annotated[IdOrNone, Whole] | None = Field(
        default=None, description="From the queue or dossier."
    )


class StoryWrite(Input):
    seen: StoriesSeen = Field(
        default_factory=StoriesSeen,
        description="If anything has been done to the story since, the answer is 409.",
    )

    def author(self) -> Author:
        return Author(user.id, dict(self.seen))

    def decision(self) -> Decision:
        return Decision(**self.model_dump(exclude_unset=True, exclude={"seen", "article_ids"}))


class Noted(StoryWrite):
    note: Text = Field("", max_length=actions.MAX_NOTE)


class Review(Noted):
    label: Label
    version: Number | None = Field(None, description="The version that was read; null is the current one.")


class Assignment(Noted):
    assignee_id: Number | None


class Joining(StoryWrite):
    other_id: Number = Field(description="An article of the other story.")


class Decisions(Noted):
    article_ids: list[Number] = Field(min_length=1, max_length=actions.MAX_STORIES)
    label: Label | None = None
    dismiss: StrictBool = False
    assignee_id: Number | None = Field(None, description="Null is nobody. Leave it out to change nothing.")


@api.get("/queue")
@api.input(QueueSearch, "query", "wanted")
@api.output(page_of("Queue", QueueRow, total=int, total_is_exact=bool, last_action=int, hints=list[str]))
def get_queue(wanted: QueueSearch) -> Any:
    """Read a queue, one row for each story"""
    found = queue.page(installation(), wanted.scope(wanted.state), wanted.limit, wanted.cursor)
    facts = ("cursor", "total", "total_is_exact", "last_action")
    return {
        "items": found.rows,
        "hints": hints_for(wanted.q),
        **{name: getattr(found, name) for name in facts},
    }


@api.post("/queue/next")
@api.input(Round, "query", "wanted")
@api.output(answer("Handout", article_id=int | None, cursor=str | None))
def take_next(wanted: Round) -> Any:
    """Take the next story that nobody else has

    Others then see that you have it open. `article_id` is null at the end of the queue.
    """
    if step := rounds.hand_out(installation(), user.id, wanted.scope(), wanted.cursor):
        return {"article_id": step.entry.article_id, "cursor": str(step.cursor)}
    return {"article_id": None, "cursor": None}


@api.post("/queue/actions")
@api.input(Decisions, arg_name="given")
@api.output(Actions, 201)
def decide(given: Decisions) -> Any:
    """Review, dismiss, assign or annotate many stories at once

    One undo takes it all back. Dismissing is no review, and teaches the model nothing.
    """
    return {"items": actions.decide(database, given.article_ids, given.author(), given.decision())}


@api.post("/articles/<int:article_id>/reviews")
@api.input(Review, arg_name="given")
@api.output(Action, 201)
def review(article_id: int, given: Review) -> Any:
    """Mark an article, and with it its reprints"""
    return actions.decide(database, [article_id], given.author(), given.decision())[0]


@api.post("/articles/<int:article_id>/reviews/undo")
@api.input(StoryWrite, arg_name="given")
@api.output(Action)
def undo_review(article_id: int, given: StoryWrite) -> Any:
    """Take back your last review of a story, or else the standing one"""
    return undo.take_back_review(database, article_id, given.author())


@api.put("/articles/<int:article_id>/assignee")
@api.input(Assignment, arg_name="given")
@api.output(Action)
def assign(article_id: int, given: Assignment) -> Any:
    """Assign an article's story to an analyst, or to nobody"""
    return actions.decide(database, [article_id], given.author(), given.decision())[0]


@api.post("/articles/<int:article_id>/separate")
@api.input(StoryWrite, arg_name="given")
@api.output(Action)
def separate(article_id: int, given: StoryWrite) -> Any:
    """Take an article out of its story

    Each review and assignment goes with the article that it was made on.
    """
    return actions.separate(database, article_id, given.author())


@api.post("/articles/<int:article_id>/join")
@api.input(Joining, arg_name="given")
@api.output(Action)
def join(article_id: int, given: Joining) -> Any:
    """Make two articles' stories one

    A review of either text then holds for both.
    """
    return actions.join(database, article_id, given.other_id, given.author())


@api.get("/reviews")
@api.input(ActionPaging, "query", "wanted")
@api.output(page_of("Actions", Action))
def list_actions(wanted: ActionPaging) -> Any:
    """List who did what, newest first"""
    found = actions.recent(database, wanted.limit, int(wanted.cursor) if wanted.cursor else None)
    return {"items": found, "cursor": str(found[-1].id) if len(found) == wanted.limit else None}


@api.post("/reviews/<int:action_id>/undo")
@api.input(Undoing, "query", "wanted")
@api.input(StoryWrite, arg_name="given")
@api.output(Actions)
def undo_action(action_id: int, wanted: Undoing, given: StoryWrite) -> Any:
    """Take back an action, with those that were made with it"""
    return {"items": undo.take_back(database, action_id, given.author(), alone=wanted.alone == "true")}


@api.get("/reviews/export")
@api.doc(responses=file_answer("jsonl"))
def export_reviews() -> Response:
    """Export the reviews as a corpus"""
    return files.reviews()
