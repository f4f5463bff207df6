"""The pages of fact-checkers that gave no fact-check, and those that need no analyst any more."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, exists, func, select

from newswinnow.articles.store.articles import is_current
from newswinnow.labels import SourceRole
from newswinnow.storage.database import upsert
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import articles, claim_markup, factchecks, settled_pages, sources, versions


@dataclass(frozen=True, slots=True)
class UnmarkedPage:
    article_id: int
    title: str | None
    url: str
    source: str
    seen: datetime


def unmarked(
    connection: Connection, since: datetime, limit: int, before_id: int | None
) -> list[UnmarkedPage]:
    """Return the pages that an analyst could complete, newest first."""
    query = (
        _unmarked(since)
        .with_only_columns(articles.c.id, versions.c.title, articles.c.url, sources.c.name, articles.c.seen)
        .join(sources, sources.c.id == articles.c.source_id)
        .join(versions, is_current(versions))
        .where(*[articles.c.id < before_id] if before_id else [])
    )
    return [
        UnmarkedPage(*row) for row in connection.execute(query.order_by(articles.c.id.desc()).limit(limit))
    ]


def count_unmarked(connection: Connection, since: datetime) -> int:
    return connection.execute(_unmarked(since).with_only_columns(func.count())).scalar_one()


def settle(connection: Connection, article_ids: Collection[int]) -> int:
    """Offer the pages no more, and return how many of them were not settled before."""
    stored = connection.scalars(select(articles.c.id).where(articles.c.id.in_(article_ids), ~_SETTLED)).all()
    if stored:
        connection.execute(upsert(connection, settled_pages), [{"article_id": each} for each in stored])
    return len(stored)


_SETTLED = exists().where(settled_pages.c.article_id == articles.c.id)


def _unmarked(since: datetime) -> Selection:
    checkers = select(sources.c.id).where(sources.c.role == SourceRole.FACT_CHECKER, ~sources.c.removed)
    return (
        select(articles.c.id)
        .select_from(articles)
        .where(
            articles.c.source_id.in_(checkers.correlate(None)),
            articles.c.seen >= since,
            ~_SETTLED,
            ~exists().where(factchecks.c.address_key == articles.c.key),
            ~exists().where(claim_markup.c.article_id == articles.c.id),
        )
    )
