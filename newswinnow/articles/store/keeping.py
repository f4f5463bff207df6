"""The articles that are kept as evidence: those that were flagged, matched, assigned or reviewed."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from newswinnow.articles.rechecks import next_recheck
from newswinnow.articles.store import snapshots
from newswinnow.moments import now
from newswinnow.storage.database import update_in_order
from newswinnow.storage.tables import articles

_BATCH = 500
_KEEP = update_in_order(
    articles.c.id, articles.c.id.in_(bindparam("ids", expanding=True)), articles.c.kept_since.is_(None)
).returning(articles.c.id)


def keep(connection: Connection, article_ids: Collection[int]) -> None:
    """Keep the articles' snapshots for good, and start reading them again. A second call changes nothing."""
    if not article_ids:
        return
    moment = now()
    times = {"kept_since": moment, "recheck_at": next_recheck(moment, moment)}
    if newly_kept := connection.scalars(_KEEP, {"ids": list(article_ids), **times}).all():
        snapshots.keep_for_good(connection, newly_kept)


def take_rechecks(connection: Connection, moment: datetime) -> list[int]:
    """Return a batch of the articles that are due to be read again, and set when they are due next."""
    due = select(articles.c.id, articles.c.kept_since).where(articles.c.recheck_at <= moment).limit(_BATCH)
    rows = [
        {"article": row.id, "recheck_at": next_recheck(row.kept_since, moment)}
        for row in connection.execute(due.with_for_update(skip_locked=True, key_share=True))
    ]
    if rows:
        connection.execute(update(articles).where(articles.c.id == bindparam("article")), rows)
    return [row["article"] for row in rows]
