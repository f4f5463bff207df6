"""The vector of each article, with how far through the claims it has been compared."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, exists, select, update

from detector.claims import VECTORS
from newswinnow.articles.store.articles import StoredArticle, is_current
from newswinnow.factchecks.matching.store import serials
from newswinnow.jobs.job import Priority
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.database import replacing, upsert
from newswinnow.storage.tables import article_vectors, articles

_vectors = article_vectors.c
_USABLE = select(_vectors.article_id, _vectors.vector).where(_vectors.encoder == VECTORS)
_BY_ID = _USABLE.where(_vectors.article_id.in_(bindparam("ids", expanding=True)))
_SINCE = _USABLE.add_columns(_vectors.serial).where(_vectors.serial > bindparam("serial"))
_AT_ONCE = 500


def save(connection: Connection, encoded: Sequence[tuple[StoredArticle, bytes]], compared: int) -> None:
    """Store the vectors of articles that have met every claim up to the serial `compared`."""
    serial, looked_back = serials.take(connection)
    shared = {"serial": serial, "compared": compared, "encoder": VECTORS}
    rows = [
        {"article_id": article.id, "version": article.version, "seen": article.seen, "vector": vector}
        for article, vector in encoded
    ]
    connection.execute(upsert(connection, article_vectors, replacing), [row | shared for row in rows])
    if looked_back > compared:  # a claim came and sought its articles while these were being matched
        match_again(connection, [article.id for article, _ in encoded], looked_back)


def match_again(
    connection: Connection, article_ids: Sequence[int], serial: int, priority: Priority = Priority.BACKGROUND
) -> None:
    """Queue those of the articles that have not met the claim with this serial.

    One that waits already has no serial, and is queued again only to move it ahead of the background.
    """
    unmet = _vectors.compared < serial
    if priority < Priority.BACKGROUND:
        unmet |= _vectors.compared.is_(None)
    marked = update(article_vectors).values(compared=None).returning(_vectors.article_id)
    for start in range(0, len(article_ids), _AT_ONCE):
        among = _vectors.article_id.in_(article_ids[start : start + _AT_ONCE])
        due = connection.scalars(marked.where(among, unmet)).all()
        announce(connection, Event.MATCHES_OUTDATED, due, priority)


def not_compared(connection: Connection, serial: int, since: datetime, limit: int) -> Sequence[int]:
    """Return articles that were first seen since a moment and have not met the claim with this serial."""
    query = select(_vectors.article_id).where(_vectors.seen >= since, _vectors.compared < serial)
    return connection.scalars(query.limit(limit)).all()


def seen_since(connection: Connection, ids: Collection[int], moment: datetime) -> Sequence[int]:
    query = select(_vectors.article_id).where(_vectors.article_id.in_(ids), _vectors.seen >= moment)
    return connection.scalars(query).all()


def first_since(connection: Connection, moment: datetime) -> int | None:
    """Return the article that was the first to be seen since a moment."""
    query = select(_vectors.article_id).where(_vectors.seen >= moment).order_by(_vectors.seen)
    return connection.scalar(query.limit(1))


def load(connection: Connection, ids: Collection[int]) -> Mapping[int, bytes]:
    return dict(connection.execute(_BY_ID, {"ids": list(ids)}).all())


def written_since(connection: Connection, serial: int) -> Iterator[Sequence[tuple[int, bytes, int]]]:
    """Yield the id, vector and serial of the articles that were written after that serial, in batches."""
    query = _SINCE.execution_options(yield_per=20_000)
    yield from connection.execute(query, {"serial": serial}).partitions()


def lacking(connection: Connection, below: int, limit: int) -> Sequence[int]:
    """Return articles whose current version has no vector by today's encoder, from an id downward."""
    has_one = exists().where(is_current(article_vectors), _vectors.encoder == VECTORS)
    query = select(articles.c.id).where(articles.c.id < below, ~has_one)
    return connection.scalars(query.order_by(articles.c.id.desc()).limit(limit)).all()
