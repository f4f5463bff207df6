"""The review queue, reviews and assignments."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

from admin_frontend import files
from admin_frontend.api.document import file_answer
from admin_frontend.api.schemas import Article, Number, Paging, cursor_field, like, page_of
from admin_frontend.current import database, user
from admin_frontend.inputs import Input, QueueFilter, Text
from newswinnow.labels import Label
from newswinnow.reviews import actions as reviews
from newswinnow.reviews import queue

api = APIBlueprint("api_reviews", __name__, tag="Review desk")

Action = like(reviews.Action)


class QueueSearch(QueueFilter, Paging):
    state: queue.State = queue.State.OPEN
    cursor: str | None = cursor_field(float, int, float)


class ActionPaging(Paging):
    cursor: str | None = cursor_field(int)


class Review(Input):
    label: Label
    note: Text = Field("", max_length=reviews.MAX_NOTE)
    version: Number | None = Field(None, description="The version that was read; null is the current one.")


class Assignment(Input):
    assignee_id: Number | None


@api.get("/queue")
@api.input(QueueSearch, "query", "wanted")
@api.output(page_of("Queue", like(queue.Row, "QueueRow", article=Article), total=int))
def get_queue(wanted: QueueSearch) -> Any:
    """Read the queue, one row for each story"""
    found = queue.page(database, **wanted.arguments())
    return {"items": found.rows, "cursor": found.cursor, "total": found.total}


@api.post("/articles/<int:article_id>/reviews")
@api.input(Review, arg_name="given")
@api.output(Action, 201)
def review(article_id: int, given: Review) -> Any:
    """Mark an article, and with it its story"""
    return reviews.record(database, article_id, user.id, **dict(given))


@api.post("/articles/<int:article_id>/reviews/undo")
@api.output(Action)
def undo_review(article_id: int) -> Any:
    """Take back the standing review"""
    return reviews.undo(database, article_id, user.id)


@api.put("/articles/<int:article_id>/assignee")
@api.input(Assignment, arg_name="given")
@api.output(Action)
def assign(article_id: int, given: Assignment) -> Any:
    """Assign an article's story to an analyst, or to nobody"""
    return reviews.assign(database, article_id, user.id, given.assignee_id)


@api.post("/articles/<int:article_id>/separate")
@api.output(Action)
def separate(article_id: int) -> Any:
    """Take an article out of its story

    Each review and assignment goes with the article that it was made on.
    """
    return reviews.separate(database, article_id, user.id)


@api.get("/reviews")
@api.input(ActionPaging, "query", "wanted")
@api.output(page_of("Actions", Action))
def list_actions(wanted: ActionPaging) -> Any:
    """List who did what, newest first"""
    actions = reviews.recent(database, wanted.limit, int(wanted.cursor) if wanted.cursor else None)
    return {"items": actions, "cursor": str(actions[-1].id) if len(actions) == wanted.limit else None}


@api.get("/reviews/export")
@api.doc(responses=file_answer("jsonl"))
def export_reviews() -> Response:
    """Export the reviews as a corpus"""
    return files.reviews()
