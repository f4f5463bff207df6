"""Which review and assignment stand for a story, and which of its articles they stand for."""

from collections.abc import Collection, Sequence
from enum import StrEnum

from sqlalchemy import Connection, exists, select, update

from newswinnow.articles.store import articles
from newswinnow.pipeline.events import Event, announce
from newswinnow.reviews import new_text
from newswinnow.storage import tables
from newswinnow.storage.records import Record
from newswinnow.storage.tables import actions, searches, stories
from newswinnow.stories.summaries import sum_up

ALERTING = searches.c.destination_id.is_not(None)
_ANY_ALERT = select(exists().where(ALERTING))


class Deed(StrEnum):
    REVIEW = "review"
    UNDO = "undo"
    ASSIGN = "assign"
    SEPARATE = "separate"


def members(connection: Connection, story_id: int) -> Sequence[int]:
    article = tables.articles.c
    return connection.scalars(select(article.id).where(article.story_id == story_id)).all()


def apply_review(connection: Connection, story_id: int) -> None:
    """Give the story its latest review, apart from the reprints that are flagged for unread text."""
    _let_stand(connection, story_id)
    release_unread(connection, members(connection, story_id))


def _let_stand(connection: Connection, story_id: int) -> None:
    review, ids = _latest(connection, story_id, Deed.REVIEW), members(connection, story_id)
    connection.execute(update(stories).where(stories.c.id == story_id).values(review_id=review and review.id))
    articles.change(connection, ids, review=review and review.label)
    request_matching(connection, ids)  # a saved search can ask for `review:`


def hand_over(connection: Connection, story_id: int) -> None:
    assignment = _latest(connection, story_id, Deed.ASSIGN)
    assignee_id = assignment and assignment.assignee_id
    connection.execute(update(stories).where(stories.c.id == story_id).values(assignee_id=assignee_id))


def split(connection: Connection, story_id: int, leaving: Collection[int]) -> None:
    """Part some articles from the rest. Each review, assignment and alert goes with its article."""
    if story_id in leaving:  # a story has the id of one of its articles, so it is the others that leave
        leaving = set(members(connection, story_id)) - set(leaving)
    new_id = min(leaving)
    articles.change(connection, leaving, story_id=new_id)
    sum_up(connection, [story_id, new_id])
    theirs = update(actions).where(actions.c.story_id == story_id, actions.c.article_id.in_(leaving))
    connection.execute(theirs.values(story_id=new_id))
    for each in (story_id, new_id):
        _let_stand(connection, each)
        hand_over(connection, each)


def release_unread(connection: Connection, article_ids: Collection[int]) -> None:
    """Send back to the queue those of the articles that are flagged for text that no reviewer read."""
    for story_id, leaving in new_text.among(connection, article_ids).items():
        split(connection, story_id, leaving)


def request_matching(connection: Connection, article_ids: Collection[int]) -> None:
    """Have the alerts, if there are any, look at articles that changed."""
    if article_ids and connection.scalar(_ANY_ALERT):
        announce(connection, Event.ARTICLE_JUDGED, article_ids)


def _latest(connection: Connection, story_id: int, kind: Deed) -> Record | None:
    deeds = select(actions).where(actions.c.story_id == story_id, actions.c.kind == kind, ~actions.c.undone)
    return connection.execute(deeds.order_by(actions.c.id.desc()).limit(1)).first()
