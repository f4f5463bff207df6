"""Reviews and assignments. Each is made on one article, holds for its whole story, and is kept for good."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, select, update

from newswinnow import inputs
from newswinnow.accounts.users import Role
from newswinnow.errors import Conflict, InvalidInput
from newswinnow.labels import Label
from newswinnow.moments import now
from newswinnow.reviews.coverage import Deed, apply_review, hand_over, members, split
from newswinnow.storage import tables
from newswinnow.storage.database import Database
from newswinnow.storage.records import Record, row_by_id
from newswinnow.storage.tables import actions, stories, users
from newswinnow.stories.summaries import take_turn
from newswinnow.stories.upkeep import update_for

MAX_NOTE = 2000


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str


@dataclass(frozen=True, slots=True)
class Action:
    """`label` is the one given by a review, or taken back by an undo. `title` is that of `version`."""

    id: int
    at: datetime
    user: Person
    kind: str
    article_id: int
    version: int
    title: str | None
    label: str | None
    note: str
    assignee: Person | None
    undone: bool


_assignees, _versions = users.alias(), tables.versions
_ACTIONS = (
    select(actions, users.c.name, _assignees.c.name.label("assignee"), _versions.c.title)
    .outerjoin(
        _versions,
        (_versions.c.article_id == actions.c.article_id) & (_versions.c.version == actions.c.version),
    )
    .join(users, actions.c.user_id == users.c.id)
    .outerjoin(_assignees, actions.c.assignee_id == _assignees.c.id)
    .order_by(actions.c.id.desc())
)
_SUBJECT = select(
    tables.articles.c.id,
    tables.articles.c.version,
    tables.articles.c.story_id,
    *stories.c["flagged", "review_id"],
).outerjoin(stories, tables.articles.c.story_id == stories.c.id)


def record(
    database: Database, article_id: int, user_id: int, label: str, note: str = "", version: int | None = None
) -> Action:
    """`version` is the one that the reviewer read, which an edit may since have replaced."""
    label, note = inputs.choice(Label, label), inputs.printable(note).strip()
    if len(note) > MAX_NOTE:
        raise InvalidInput(f"A note takes at most {MAX_NOTE} characters.")
    with _acting(database, article_id) as (connection, subject):
        if version is not None and not 1 <= version <= subject.version:
            raise Conflict(f"Article {article_id} has no version {version}.")
        values = {"label": label, "note": note, "version": version or subject.version}
        action = _log(connection, subject, user_id, Deed.REVIEW, **values)
        apply_review(connection, subject.story_id)
        return action


def undo(database: Database, article_id: int, user_id: int) -> Action:
    """Take back the story's review. The one before it, if there is one, stands again."""
    with _acting(database, article_id) as (connection, subject):
        if not subject.review_id:
            raise Conflict("This story has no review to undo.")
        [standing] = find(connection, actions.c.id == subject.review_id)
        connection.execute(update(actions).where(actions.c.id == standing.id).values(undone=True))
        action = _log(connection, subject, user_id, Deed.UNDO, label=standing.label)
        apply_review(connection, subject.story_id)
        return action


def assign(database: Database, article_id: int, user_id: int, assignee_id: int | None) -> Action:
    """An assigned story waits in the queue, even if it is not flagged."""
    with _acting(database, article_id) as (connection, subject):
        if assignee_id is not None:
            assignee = row_by_id(connection, select(users), users, assignee_id, "user")
            if assignee.disabled or assignee.role == Role.VIEWER:
                raise Conflict(f"{assignee.name} cannot review, so nothing can be assigned to them.")
        action = _log(connection, subject, user_id, Deed.ASSIGN, assignee_id=assignee_id)
        hand_over(connection, subject.story_id)
        return action


def separate(database: Database, article_id: int, user_id: int) -> Action:
    """Make the article a story of its own. Each review, assignment and alert goes with its article."""
    with _acting(database, article_id) as (connection, subject):
        if len(members(connection, subject.story_id)) == 1:
            raise Conflict("This article is a story of its own already.")
        split(connection, subject.story_id, [article_id])
        return _log(connection, _subject(connection, article_id), user_id, Deed.SEPARATE)


def recent(database: Database, limit: int = 50, before: int | None = None) -> list[Action]:
    """What the whole desk did, newest first. `before` is the id of an action."""
    with database.read() as connection:
        return find(connection, *([actions.c.id < before] if before else []), limit=inputs.page_size(limit))


def find(connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Action]:
    return [
        Action(
            **{name: getattr(row, name) for name in Action.__slots__ if name not in ("user", "assignee")},
            user=Person(row.user_id, row.name),
            assignee=row.assignee_id and Person(row.assignee_id, row.assignee),
        )
        for row in connection.execute(_ACTIONS.where(*conditions).limit(limit))
    ]


def _subject(connection: Connection, article_id: int) -> Record:
    return row_by_id(connection, _SUBJECT, tables.articles, article_id, "article")


@contextmanager
def _acting(database: Database, article_id: int) -> Iterator[tuple[Connection, Record]]:
    with database.read() as connection:
        in_story = _subject(connection, article_id).story_id is not None
    if not in_story:  # the reviewer is ahead of the worker
        update_for(database, [article_id])
    with database.write() as connection:
        take_turn(connection)
        yield connection, _subject(connection, article_id)


def _log(connection: Connection, subject: Record, user_id: int, kind: Deed, **values: Any) -> Action:
    row = {
        "story_id": subject.story_id,
        "article_id": subject.id,
        "version": subject.version,
        "flagged": subject.flagged,
        "user_id": user_id,
        "at": now(),
        "kind": kind,
    }
    action_id = connection.scalar(insert(actions).returning(actions.c.id), row | values)
    return find(connection, actions.c.id == action_id)[0]
