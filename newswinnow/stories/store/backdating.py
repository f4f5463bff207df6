"""Holding a new article's date against our own polls, while those are still on record."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, func, select

from newswinnow.articles.store.articles import StoredArticle
from newswinnow.storage.database import upsert
from newswinnow.storage.tables import backdated_articles, links, runs
from newswinnow.stories.dating import LEEWAY, dating_of

_FOUND_AT = (
    select(links.c.article_id, func.min(links.c.found_at))
    .where(links.c.article_id.in_(bindparam("ids", expanding=True)), ~links.c.backfill)
    .group_by(links.c.article_id)
)
_RUNS_BETWEEN = select(runs.c.found, runs.c.outcomes).where(
    runs.c.source_id == bindparam("source"),
    runs.c.problem.is_(None),
    runs.c.started_at > bindparam("start"),
    runs.c.finished_at < bindparam("end"),
)


def note_backdated(connection: Connection, new: Iterable[StoredArticle]) -> None:
    """Record the articles that their source did not list at a poll which came well after their date."""
    late = {
        article.id: {"source": article.source_id, "start": dating.latest + LEEWAY}
        for article in new
        if (dating := dating_of(article.published)) and dating.latest + LEEWAY < article.seen
    }
    for article_id, found_at in connection.execute(_FOUND_AT, {"ids": list(late)}).all() if late else ():
        between = connection.execute(_RUNS_BETWEEN, late[article_id] | {"end": found_at}).all()
        if any(run.found or not run.outcomes for run in between):  # the other runs only fetched pages
            connection.execute(upsert(connection, backdated_articles), {"article_id": article_id})
