"""Articles as everything reads them: the current version, with its verdict."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select, update

from detector import Verdict
from newswinnow.articles.store.keeping import keep
from newswinnow.moments import in_utc, now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.database import Database, replacing, update_in_order, upsert
from newswinnow.storage.tables import articles, sources, verdicts, versions

PENDING = "pending"  # the status of an article that waits for its verdict


@dataclass(frozen=True, slots=True)
class StoredArticle:
    id: int
    url: str
    source: str
    title: str | None
    authors: list[str]
    published: str | None
    modified: str | None
    seen: datetime
    body: str
    language: str | None
    image: str | None
    kind: str
    version: int
    status: str
    score: float | None
    flagged: bool
    domain: str | None
    domain_weights: dict[str, float]
    type: str | None
    model: str | None
    stages: dict[str, float]
    passages: list[dict[str, Any]]
    review: str | None
    story_id: int | None
    source_id: int
    published_from: str | None
    modified_from: str | None
    revision: int
    links: list[str]
    removed: datetime | None
    imported: bool

    @property
    def published_at(self) -> datetime | None:
        return in_utc(self.published) if self.published else None

    def to_json(self) -> dict[str, Any]:
        """Return the article as exports, the API and the search server give it."""
        record = {name: getattr(self, name) for name in JSON_KEYS}
        moments = {
            name: record[name].isoformat(timespec="seconds") for name in ("seen", "removed") if record[name]
        }
        return record | moments


JSON_KEYS = tuple(field.name for field in fields(StoredArticle) if field.name != "revision")


def is_current(table: Any) -> ColumnElement[bool]:
    """Return the condition that joins `versions` or `verdicts` to the articles' current versions."""
    return (table.c.article_id == articles.c.id) & (table.c.version == articles.c.version)


_COLUMNS = {**verdicts.c, **versions.c, **articles.c, "source": sources.c.name}
_BY_ID = (
    select(*(_COLUMNS[field.name].label(field.name) for field in fields(StoredArticle)))
    .select_from(
        articles.join(sources).join(versions, is_current(versions)).outerjoin(verdicts, is_current(verdicts))
    )
    .where(articles.c.id.in_(bindparam("ids", expanding=True)))
)


def load(connection: Connection, ids: Sequence[int]) -> list[StoredArticle]:
    """Return the articles that exist, in the order asked for."""
    found = {}
    for row in connection.execute(_BY_ID, {"ids": ids}).mappings():
        unscored = {"status": PENDING, "flagged": False, "domain_weights": {}, "stages": {}, "passages": []}
        found[row["id"]] = StoredArticle(**(row if row["status"] else {**row, **unscored}))
    return [found[article_id] for article_id in ids if article_id in found]


def id_batches(
    database: Database, size: int = 500, source_id: int | None = None, unless_scored_by: str | None = None
) -> Iterator[Sequence[int]]:
    """Walk the articles in order of id, with no transaction open between batches."""
    query = select(articles.c.id).order_by(articles.c.id).limit(size)
    if source_id:
        query = query.where(articles.c.source_id == source_id)
    if unless_scored_by:
        query = query.where(~exists().where(is_current(verdicts), verdicts.c.model == unless_scored_by))
    last = 0
    while True:
        with database.read() as connection:
            ids = connection.scalars(query.where(articles.c.id > last)).all()
        if not ids:
            return
        yield ids
        last = ids[-1]


def count(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).select_from(articles).where(*conditions)).scalar_one()


_CHANGE = update_in_order(articles.c.id, articles.c.id.in_(bindparam("ids", expanding=True))).values(
    revision=articles.c.revision + 1
)
_PLACE = update(articles).where(articles.c.id == bindparam("article"))


def change(connection: Connection, ids: Collection[int], **values: Any) -> None:
    """Set any `values`, and have the index catch up. Every change that a search can see ends here."""
    connection.execute(_CHANGE, {"ids": list(ids), **values})
    announce(connection, Event.ARTICLE_CHANGED, ids)


def place_in_stories(connection: Connection, story_ids: Mapping[int, int]) -> None:
    """Give new articles their stories. The caller then calls `change`."""
    if rows := [{"article": each, "story_id": story_id} for each, story_id in story_ids.items()]:
        connection.execute(_PLACE, rows)


def set_removed(connection: Connection, article_id: int, removed: bool) -> None:
    """Record that the article's page is taken down, or that it is back. The first date of removal stands."""
    differs = articles.c.removed.is_(None) if removed else articles.c.removed.is_not(None)
    if connection.scalar(select(articles.c.id).where(articles.c.id == article_id, differs)):
        change(connection, [article_id], removed=now() if removed else None)
        if removed:
            announce(connection, Event.ARTICLE_REMOVED, [article_id])


def save_verdicts(connection: Connection, judged: Sequence[tuple[StoredArticle, Verdict]]) -> None:
    """Keep each verdict with the version that it judged, which an edit may since have replaced."""
    rows = [
        {**asdict(verdict), "article_id": article.id, "version": article.version, "scored_at": now()}
        for article, verdict in judged
    ]
    if rows:
        connection.execute(upsert(connection, verdicts, replacing), rows)
        keep(connection, [article.id for article, verdict in judged if verdict.flagged])
        announce(connection, Event.VERDICT_STORED, [article.id for article, _ in judged])
