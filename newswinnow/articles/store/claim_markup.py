"""The ClaimReview markup of each article that has any. It is what the page says, believed or not."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection, select, update

from harvester.article import ClaimReview
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.database import replacing, upsert
from newswinnow.storage.tables import articles, claim_markup


def keep(connection: Connection, article_id: int, source_id: int, reviews: Sequence[ClaimReview]) -> None:
    """Keep the markup that a source served, unless the article is another source's."""
    if connection.scalar(select(articles.c.source_id).where(articles.c.id == article_id)) == source_id:
        row = {"article_id": article_id, "unread_source_id": source_id, "reviews": list(map(asdict, reviews))}
        connection.execute(upsert(connection, claim_markup, replacing), row)
        announce(connection, Event.MARKUP_DUE, [source_id])


def take_unread(connection: Connection, source_id: int, most: int) -> dict[int, list[ClaimReview]]:
    """Return markup of the source that is new since it was last taken, by article."""
    unread = select(claim_markup.c.article_id).where(claim_markup.c.unread_source_id == source_id).limit(most)
    rows = connection.execute(
        update(claim_markup)
        .where(claim_markup.c.article_id.in_(unread.correlate(None)))
        .values(unread_source_id=None)
        .returning(claim_markup.c.article_id, claim_markup.c.reviews)
    )
    return {
        article_id: [ClaimReview(**each | {"appearances": tuple(each["appearances"])}) for each in reviews]
        for article_id, reviews in rows
    }
