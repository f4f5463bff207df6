"""Reviews and assignments. Each is made on one article, holds for its whole story, and is kept for good."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, select, update

from newswinnow.desk import given
from newswinnow.desk.given import Conflict, Record
from newswinnow.desk.stories import request_matching, sum_up, take_turn, update_for
from newswinnow.errors import InvalidInput
from newswinnow.moments import now
from newswinnow.storage import articles, tables
from newswinnow.storage.account_tables import users
from newswinnow.storage.database import Database
from newswinnow.storage.desk_tables import actions, matches, stories

MAX_NOTE = 2000


class Label(StrEnum):
    MISLEADING = "misleading"
    CREDIBLE = "credible"
    SATIRE = "satire"
    UNSURE = "unsure"


class Deed(StrEnum):
    REVIEW = "review"
    UNDO = "undo"
    ASSIGN = "assign"
    SEPARATE = "separate"


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str


@dataclass(frozen=True, slots=True)
class Action:
    """`label` is the one given by a review, or taken back by an undo."""

    id: int
    at: datetime
    user: Person
    kind: str
    article_id: int
    version: int
    label: str | None
    note: str
    assignee: Person | None
    undone: bool


_assignees = users.alias()
_ACTIONS = (
    select(actions, users.c.name, _assignees.c.name.label("assignee"))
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
    label, note = given.choice(Label, label), given.printable(note).strip()
    if len(note) > MAX_NOTE:
        raise InvalidInput(f"A note takes at most {MAX_NOTE} characters.")
    with _acting(database, article_id) as (connection, subject):
        if version is not None and not 1 <= version <= subject.version:
            raise Conflict(f"Article {article_id} has no version {version}.")
        values = {"label": label, "note": note, "version": version or subject.version}
        action = _log(connection, subject, user_id, Deed.REVIEW, **values)
        _let_stand(connection, subject.story_id)
        return action


def undo(database: Database, article_id: int, user_id: int) -> Action:
    """Take back the story's review. The one before it, if there is one, stands again."""
    with _acting(database, article_id) as (connection, subject):
        standing = _latest(connection, subject.story_id, Deed.REVIEW)
        if not standing:
            raise Conflict("This story has no review to undo.")
        connection.execute(update(actions).where(actions.c.id == standing.id).values(undone=True))
        _let_stand(connection, subject.story_id)
        return _log(connection, subject, user_id, Deed.UNDO, label=standing.label)


def assign(database: Database, article_id: int, user_id: int, assignee_id: int | None) -> Action:
    """An assigned story waits in the queue, even if it is not flagged."""
    with _acting(database, article_id) as (connection, subject):
        if assignee_id is not None:
            assignee = given.one(connection, select(users), users, assignee_id, "user")
            if assignee.disabled or assignee.role == "viewer":
                raise Conflict(f"{assignee.name} cannot review, so nothing can be assigned to them.")
        action = _log(connection, subject, user_id, Deed.ASSIGN, assignee_id=assignee_id)
        _hand_over(connection, subject.story_id)
        return action


def separate(database: Database, article_id: int, user_id: int) -> Action:
    """Make the article a story of its own. Each review, assignment and alert goes with its article."""
    with _acting(database, article_id) as (connection, subject):
        others = [each for each in _members(connection, subject.story_id) if each != article_id]
        if not others:
            raise Conflict("This article is a story of its own already.")
        # A story has the id of one of its articles, so from that article it is the others that leave.
        leaving = others if subject.story_id == article_id else [article_id]
        old, new = subject.story_id, min(leaving)
        articles.change(connection, leaving, story_id=new)
        sum_up(connection, [old, new])
        for table in (actions, matches):
            theirs = update(table).where(table.c.story_id == old, table.c.article_id.in_(leaving))
            connection.execute(theirs.values(story_id=new))
        for story_id in (old, new):
            _let_stand(connection, story_id)
            _hand_over(connection, story_id)
        return _log(connection, _subject(connection, article_id), user_id, Deed.SEPARATE)


def recent(database: Database, limit: int = 50, before: int | None = None) -> list[Action]:
    """What the whole desk did, newest first. `before` is the id of an action."""
    if before is not None and not given.is_id(before):
        raise InvalidInput("That cursor did not come from a page of reviews.")
    with database.read() as connection:
        return find(connection, *([actions.c.id < before] if before else []), limit=given.page_size(limit))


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
    return given.one(connection, _SUBJECT, tables.articles, article_id, "article")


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


def _members(connection: Connection, story_id: int) -> Sequence[int]:
    return connection.scalars(
        select(tables.articles.c.id).where(tables.articles.c.story_id == story_id)
    ).all()


def _latest(connection: Connection, story_id: int, kind: Deed) -> Action | None:
    found = find(
        connection, actions.c.story_id == story_id, actions.c.kind == kind, ~actions.c.undone, limit=1
    )
    return found[0] if found else None


def _hand_over(connection: Connection, story_id: int) -> None:
    assignment = _latest(connection, story_id, Deed.ASSIGN)
    assignee_id = assignment.assignee.id if assignment and assignment.assignee else None
    connection.execute(update(stories).where(stories.c.id == story_id).values(assignee_id=assignee_id))


def _let_stand(connection: Connection, story_id: int) -> None:
    review, members = _latest(connection, story_id, Deed.REVIEW), _members(connection, story_id)
    connection.execute(update(stories).where(stories.c.id == story_id).values(review_id=review and review.id))
    articles.change(connection, members, review=review and review.label)
    request_matching(connection, members)  # a saved search can ask for `review:`
