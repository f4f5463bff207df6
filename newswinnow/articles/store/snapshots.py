"""Each version's responses as they were served. They expire, unless their article is kept as evidence."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from hashlib import sha256

import zstandard
from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, exists, insert, select, update

from harvester.results import FEED_ITEM, ServedResponse
from newswinnow.moments import now
from newswinnow.storage.database import Database
from newswinnow.storage.tables import articles, snapshots, verdicts
from newswinnow.storage.tables.columns import Moment

_BATCH = 200


@dataclass(frozen=True, slots=True)
class Snapshot:
    """What is known of a response without its bytes. `held_since` is None once it is kept for good."""

    version: int
    url: str
    served_at: datetime
    size: int
    sha256: str
    held_since: datetime | None
    status: int

    @property
    def is_feed_item(self) -> bool:
        return self.status == FEED_ITEM


_OF_ARTICLE = snapshots.c.article_id == bindparam("article")
_IS_KEPT = exists().where(articles.c.id == bindparam("article"), articles.c.kept_since.is_not(None))
_ADD = insert(snapshots).values(
    article_id=bindparam("article"), held_since=case((~_IS_KEPT, bindparam("now", type_=Moment)))
)
_EXISTS = select(exists().where(_OF_ARTICLE, snapshots.c.version == bindparam("version")))
_IS_SCORED = exists().where(
    verdicts.c.article_id == snapshots.c.article_id, verdicts.c.version >= snapshots.c.version
)


def add(
    connection: Connection,
    source_id: int,
    responses: Sequence[ServedResponse],
    article_id: int | None = None,
    version: int | None = None,
) -> None:
    """Store the responses behind a version of an article, or behind a page taken for a listing."""
    for response in responses:
        row = {name: getattr(response, name) for name in ("url", "status", "reason", "headers", "served_at")}
        body = response.body
        row |= {"size": len(body), "sha256": sha256(body).hexdigest(), "body": zstandard.compress(body)}
        owner = {"source_id": source_id, "article": article_id, "version": version}
        connection.execute(_ADD, row | owner | {"now": now()})


def exists_for(connection: Connection, article_id: int, version: int) -> bool:
    return connection.execute(_EXISTS, {"article": article_id, "version": version}).scalar_one()


def of_article(connection: Connection, article_id: int) -> list[Snapshot]:
    """Return the article's snapshots, oldest first."""
    query = select(*(snapshots.c[field.name] for field in fields(Snapshot))).where(_OF_ARTICLE)
    return [
        Snapshot(*row) for row in connection.execute(query.order_by(snapshots.c.id), {"article": article_id})
    ]


def responses(connection: Connection, article_id: int, version: int | None = None) -> list[ServedResponse]:
    """Return the responses of one version of the article, or of all, oldest first."""
    of_version = [snapshots.c.version == version] if version else []
    found = _load(connection, snapshots.c.article_id == article_id, *of_version)
    return list(dict.fromkeys(response for _, _, response in found))  # an extraction anew shares its response


def listings(database: Database) -> Iterator[tuple[int, int, ServedResponse]]:
    """Walk the pages that were taken for listings, each with its snapshot's id and its source's."""
    with database.read() as connection:
        ids = connection.scalars(select(snapshots.c.id).where(snapshots.c.article_id.is_(None))).all()
    for snapshot_id in ids:
        with database.read() as connection:
            found = _load(connection, snapshots.c.id == snapshot_id)
        yield from found


def remove(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(delete(snapshots).where(snapshots.c.id.in_(ids)))


def keep_for_good(connection: Connection, article_ids: Collection[int]) -> None:
    connection.execute(
        update(snapshots).where(snapshots.c.article_id.in_(article_ids)).values(held_since=None)
    )


def expire(connection: Connection, before: datetime) -> int:
    """Delete a batch of the snapshots held since before a moment, and return the batch's size.

    One whose article may yet be flagged is held anew.
    """
    old = snapshots.c.held_since < before
    ids = connection.scalars(select(snapshots.c.id).where(old).limit(_BATCH)).all()
    if ids:
        batch = snapshots.c.id.in_(ids) & old
        connection.execute(delete(snapshots).where(batch, snapshots.c.article_id.is_(None) | _IS_SCORED))
        connection.execute(update(snapshots).where(batch).values(held_since=now()))
    return len(ids)


def _load(connection: Connection, *conditions: ColumnElement[bool]) -> list[tuple[int, int, ServedResponse]]:
    return [
        (
            row.id,
            row.source_id,
            ServedResponse(
                row.url,
                row.status,
                row.reason,
                tuple(map(tuple, row.headers)),
                zstandard.decompress(row.body),
                row.served_at,
            ),
        )
        for row in connection.execute(select(snapshots).where(*conditions).order_by(snapshots.c.id))
    ]
