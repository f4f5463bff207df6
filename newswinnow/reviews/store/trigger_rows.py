"""The stored triggers. They belong to articles, and so follow them from story to story."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict

from sqlalchemy import Connection, bindparam, delete, insert, select

from newswinnow.reviews.triggers import Trigger, TriggerKind
from newswinnow.storage.records import Record
from newswinnow.storage.tables import articles, triggers

_OF_STORIES = (
    select(triggers, articles.c.story_id)
    .join(articles)
    .where(articles.c.story_id.in_(bindparam("ids", expanding=True)))
    .order_by(articles.c.seen, articles.c.id)
)
_DELETE = delete(triggers).where(
    triggers.c.article_id == bindparam("article"), triggers.c.kind == bindparam("of_kind")
)


def by_story(connection: Connection, story_ids: Collection[int]) -> defaultdict[int, list[Trigger]]:
    found = defaultdict(list)
    for row in connection.execute(_OF_STORIES, {"ids": list(story_ids)}):
        found[row.story_id].append(_trigger(row))
    return found


def of_articles(connection: Connection, article_ids: Collection[int]) -> list[Trigger]:
    rows = connection.execute(select(triggers).where(triggers.c.article_id.in_(list(article_ids))))
    return [_trigger(row) for row in rows]


def save(connection: Connection, stored: Collection[Trigger], wanted: Collection[Trigger]) -> set[int]:
    """Put the wanted triggers in place of the stored ones, and return the articles that this changed."""
    gone, new = set(stored) - set(wanted), set(wanted) - set(stored)
    if gone:
        connection.execute(_DELETE, [{"article": each.article_id, "of_kind": each.kind} for each in gone])
    if new:
        connection.execute(insert(triggers), [asdict(each) for each in new])
    return {each.article_id for each in gone | new}


def _trigger(row: Record) -> Trigger:
    stored = {name: getattr(row, name) for name in Trigger.__slots__ if name != "kind"}
    return Trigger(TriggerKind(row.kind), **stored)
