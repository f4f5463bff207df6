"""The log of actions. A row is kept for good; only its story and whether it is undone can change."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, select, update

from newswinnow.accounts.users import Person
from newswinnow.reviews.history import Action, Move
from newswinnow.storage.records import Record
from newswinnow.storage.tables import actions, articles, stories, users, versions

_assignees, _targets = users.alias(), actions.alias()
_ACTIONS = (
    select(
        *(column for column in actions.c if column.name != "move"),
        users.c.name,
        _assignees.c.name.label("assignee"),
        _targets.c.kind.label("target_kind"),
        versions.c.title,
    )
    .select_from(actions)
    .outerjoin(
        versions, (versions.c.article_id == actions.c.article_id) & (versions.c.version == actions.c.version)
    )
    .join(users, actions.c.user_id == users.c.id)
    .outerjoin(_assignees, actions.c.assignee_id == _assignees.c.id)
    .outerjoin(_targets, actions.c.target_id == _targets.c.id)
    .order_by(actions.c.id.desc())
)
_OF_STORIES = _ACTIONS.where(actions.c.story_id.in_(bindparam("ids", expanding=True)))
_BY_ID = _ACTIONS.where(actions.c.id.in_(bindparam("ids", expanding=True)))
_SUBJECT = (
    select(articles.c.id.label("article_id"), articles.c.version, articles.c.story_id, stories.c.flagged)
    .join_from(articles, stories, articles.c.story_id == stories.c.id)
    .where(articles.c.id == bindparam("article"))
)
_ADD = insert(actions).returning(actions.c.id)


def add(connection: Connection, article_id: int, values: Mapping[str, Any]) -> int:
    """Store an action on a grouped article, and return its id."""
    subject = connection.execute(_SUBJECT, {"article": article_id}).mappings().one()
    move = {"move": asdict(values["move"])} if values.get("move") else {}
    return connection.execute(_ADD, {**subject, **values, **move}).scalar_one()


def load(connection: Connection, action_ids: Collection[int]) -> list[Action]:
    """Return the actions that exist, newest first, as every list here is."""
    return [_action(row) for row in connection.execute(_BY_ID, {"ids": list(action_ids)})]


def by_story(connection: Connection, story_ids: Collection[int]) -> defaultdict[int, list[Action]]:
    found = defaultdict(list)
    for row in connection.execute(_OF_STORIES, {"ids": list(story_ids)}):
        found[row.story_id].append(_action(row))
    return found


def of_story(connection: Connection, story_id: int) -> list[Action]:
    return by_story(connection, [story_id])[story_id]


def touching(connection: Connection, story_ids: Collection[int], after_id: int = 0) -> list[Action]:
    """Return the stories' own actions, and those of other stories that name one of their articles."""
    members = select(articles.c.id).where(articles.c.story_id.in_(story_ids))
    named = select(actions.c.id).where(actions.c.story_id.in_(story_ids))
    ids = named.union(
        *(
            select(actions.c.id).where(actions.c[name].in_(members))
            for name in ("article_id", "other_article_id")
        )
    )
    return _find(connection, actions.c.id.in_(ids), actions.c.id > after_id)


def of_batch(connection: Connection, batch_id: int) -> list[Action]:
    return _find(connection, (actions.c.id == batch_id) | (actions.c.batch_id == batch_id))


def recent(connection: Connection, limit: int, before_id: int | None, first_of_batches: bool) -> list[Action]:
    conditions = [actions.c.id < before_id] if before_id else []
    return _find(connection, *conditions, *[actions.c.batch_id.is_(None)] * first_of_batches, limit=limit)


def stories_in_batches(connection: Connection, batch_ids: Collection[int]) -> dict[int, int]:
    """Return how many stories each batch was made on."""
    batch = func.coalesce(actions.c.batch_id, actions.c.id)
    counted = select(batch, func.count(actions.c.story_id.distinct())).group_by(batch)
    theirs = actions.c.id.in_(batch_ids) | actions.c.batch_id.in_(batch_ids)
    return dict(connection.execute(counted.where(theirs, actions.c.move.is_(None))).all())


def last_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(actions.c.id))) or 0


def move_of(connection: Connection, action_id: int) -> Move | None:
    recorded = connection.scalar(select(actions.c.move).where(actions.c.id == action_id))
    return Move(**recorded) if recorded else None


def set_undone(connection: Connection, action_id: int, undone: bool) -> None:
    connection.execute(update(actions).where(actions.c.id == action_id).values(undone=undone))


def move(connection: Connection, action_ids: Collection[int], story_id: int) -> None:
    connection.execute(update(actions).where(actions.c.id.in_(action_ids)).values(story_id=story_id))


def return_to_their_articles(connection: Connection, story_ids: Collection[int]) -> None:
    """Give the actions of stories that are about to go to the stories that their articles are in."""
    own_story = select(articles.c.story_id).where(articles.c.id == actions.c.article_id).scalar_subquery()
    connection.execute(update(actions).where(actions.c.story_id.in_(story_ids)).values(story_id=own_story))


def _find(connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Action]:
    return [_action(row) for row in connection.execute(_ACTIONS.where(*conditions).limit(limit))]


def _action(row: Record) -> Action:
    derived = {
        "user": Person(row.user_id, row.name),
        "assignee": Person(row.assignee_id, row.assignee) if row.assignee_id else None,
        "batch_id": row.batch_id or row.id,
    }
    return Action(**{name: getattr(row, name) for name in Action.__slots__ if name not in derived} | derived)
