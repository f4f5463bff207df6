"""Deleting old articles."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, exists, select

from newswinnow.jobs.job import Priority
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.tables import articles, metadata

BATCH = 500

# A reference with no rule for deletion, such as the history of reviews, is one that must keep its article.
_KEEPERS = [
    key.parent
    for table in metadata.tables.values()
    for key in table.foreign_keys
    if key.column is articles.c.id and not key.ondelete
]


_UNKEPT = [articles.c.review.is_(None), *(~exists().where(keeper == articles.c.id) for keeper in _KEEPERS)]


def expired(connection: Connection, before: datetime, since: datetime | None = None) -> Sequence[int]:
    """Return a batch of the articles that were first seen in a period, and that nothing keeps."""
    query = select(articles.c.id).where(articles.c.seen < before, *_UNKEPT).limit(BATCH)
    return connection.scalars(query.where(articles.c.seen >= since) if since else query).all()


def delete_articles(connection: Connection, ids: Sequence[int]) -> None:
    """Delete the articles, except any that a review has come to keep since they were chosen."""
    connection.execute(delete(articles).where(articles.c.id.in_(ids), *_UNKEPT))
    announce(connection, Event.ARTICLE_CHANGED, ids, Priority.BACKGROUND)
