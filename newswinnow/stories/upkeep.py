"""Keeping the stories, each an article with its reprints, in step with the articles and their verdicts."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, bindparam, select, update

from newswinnow.articles.store import articles
from newswinnow.reviews.coverage import release_unread, request_matching
from newswinnow.storage import tables
from newswinnow.storage.database import Database
from newswinnow.storage.tables import actions, stories
from newswinnow.stories.grouping import Grouping
from newswinnow.stories.summaries import sum_up, take_turn

_LABELS = (
    select(stories.c.id, actions.c.label)
    .join(actions, stories.c.review_id == actions.c.id)
    .where(stories.c.id.in_(bindparam("ids", expanding=True)))
)
_PLACE = update(tables.articles).where(tables.articles.c.id == bindparam("article"))


def update_for(database: Database, article_ids: Sequence[int]) -> None:
    """Put new articles in their stories, and bring the stories up to their verdicts."""
    ordered = sorted(article_ids)
    with database.read() as connection:
        found = articles.load(connection, ordered)
    grouping = Grouping(found)
    with database.write() as connection:
        take_turn(connection)
        found = articles.load(connection, ordered)
        placed = grouping.place(connection, found)
        _join(connection, placed)
        articles.change(connection, [each.id for each in found])
        sum_up(connection, {each.story_id or placed[each.id] for each in found})
        if flagged := [each.id for each in found if each.flagged]:
            release_unread(connection, flagged)
        request_matching(connection, [each.id for each in found if each.status != articles.PENDING])


def tidy(database: Database) -> None:
    """Mend the stories whose article was deleted: another takes its place, or the story goes."""
    bereft = select(stories.c.id).where(stories.c.article_id.is_(None)).limit(500)
    while True:
        with database.read() as connection:
            ids = connection.scalars(bereft).all()
        if not ids:
            return
        with database.write() as connection:
            take_turn(connection)
            sum_up(connection, ids)


def _join(connection: Connection, placed: Mapping[int, int]) -> None:
    """A reprint takes its story's review."""
    if not placed:
        return
    labels = dict(connection.execute(_LABELS, {"ids": list(placed.values())}).all())
    rows = [
        {"article": each, "story_id": story, "review": labels.get(story)} for each, story in placed.items()
    ]
    connection.execute(_PLACE, rows)
