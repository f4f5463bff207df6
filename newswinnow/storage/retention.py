"""Deleting old articles."""

from datetime import datetime

from sqlalchemy import Connection, delete, exists, select, update

from newswinnow.storage import jobs
from newswinnow.storage.schema import metadata
from newswinnow.storage.tables import articles, links

_BATCH = 500

# A reference with no rule for deletion, such as the history of reviews, is one that must keep its article.
_KEEPERS = [
    key.parent
    for table in metadata.tables.values()
    for key in table.foreign_keys
    if key.column is articles.c.id and not key.ondelete
]


def expire(connection: Connection, before: datetime) -> int:
    """Delete and count a batch of unreviewed articles. Their links stay, so none is fetched again."""
    expired = [
        articles.c.seen < before,
        articles.c.review.is_(None),
        *(~exists().where(keeper == articles.c.id) for keeper in _KEEPERS),
    ]
    ids = connection.scalars(select(articles.c.id).where(*expired).limit(_BATCH)).all()
    connection.execute(update(links).where(links.c.article_id.in_(ids)).values(due_at=None, reread_at=None))
    connection.execute(delete(articles).where(articles.c.id.in_(ids), *expired))
    jobs.enqueue(connection, jobs.Kind.INDEX, ids, jobs.Priority.BACKGROUND)
    return len(ids)
