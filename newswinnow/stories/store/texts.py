"""The texts and versions of a story's articles, and the keys that lead a new article to them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Executable, bindparam, func, select

from newswinnow.articles.store.articles import is_current
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import articles, bands, sources, verdicts, versions


class GroupedText(NamedTuple):
    id: int
    source_id: int
    story_id: int | None
    published: str | None
    body: str


@dataclass(frozen=True, slots=True)
class Edition:
    """One version of an article. It is `reextracted` if our extraction changed, and the page did not."""

    version: int
    seen: datetime
    title: str | None
    reextracted: bool


@dataclass(frozen=True, slots=True)
class Reprint:
    id: int
    source_id: int
    source: str
    title: str | None
    url: str
    seen: datetime
    published: str | None
    score: float | None
    flagged: bool


_TEXTS: Selection = select(*articles.c["id", "source_id", "story_id", "published"], versions.c.body).join(
    versions, is_current(versions)
)
_REPRINTS: Selection = (
    select(
        *articles.c["id", "source_id"],
        sources.c.name,
        versions.c.title,
        *articles.c["url", "seen", "published"],
        verdicts.c.score,
        verdicts.c.flagged.is_(True),
    )
    .select_from(
        articles.join(sources).join(versions, is_current(versions)).outerjoin(verdicts, is_current(verdicts))
    )
    .order_by(articles.c.id)
)
_OWNERS = select(bands).where(bands.c.key.in_(bindparam("keys", expanding=True)))


def key_owners(connection: Connection, keys: Collection[int]) -> dict[int, int]:
    """Return, for each of the keys that is taken, the first article that had it."""
    return dict(connection.execute(_OWNERS, {"keys": keys}).all())


def add_keys(connection: Connection, owners: Mapping[int, int]) -> None:
    if rows := [{"key": key, "article_id": article_id} for key, article_id in owners.items()]:
        connection.execute(upsert(connection, bands, _in_one_statement), rows)


def current(connection: Connection, article_ids: Collection[int]) -> list[GroupedText]:
    return [GroupedText(*row) for row in connection.execute(_TEXTS.where(articles.c.id.in_(article_ids)))]


def latest_of_source(connection: Connection, source_id: int, before_id: int, count: int) -> list[GroupedText]:
    earlier = select(articles.c.id).where(articles.c.source_id == source_id, articles.c.id < before_id)
    latest = articles.c.id.in_(earlier.order_by(articles.c.seen.desc()).limit(count))
    return [GroupedText(*row) for row in connection.execute(_TEXTS.where(latest))]


def reprints(connection: Connection, story_id: int, article_id: int, limit: int) -> list[Reprint]:
    """Return a story's first articles other than the one given."""
    others = _REPRINTS.where(articles.c.story_id == story_id, articles.c.id != article_id)
    return [Reprint(*row) for row in connection.execute(others.limit(limit))]


def title_and_body(connection: Connection, article_id: int, version: int) -> tuple[str, str]:
    """Return the headline and text of one version, which are empty if the article has been deleted."""
    which = (versions.c.article_id == article_id) & (versions.c.version == version)
    row = connection.execute(select(*versions.c["title", "body"]).where(which)).first()
    return (row.title or "", row.body) if row else ("", "")


def versions_of(connection: Connection, article_id: int) -> list[Edition]:
    listed = select(*versions.c["version", "seen", "title", "reextracted"]).order_by(versions.c.version)
    return [Edition(*row) for row in connection.execute(listed.where(versions.c.article_id == article_id))]


def version_at(connection: Connection, article_id: int, moment: datetime) -> int:
    """Return the version that an article had at a moment, or 0 if it had not been seen."""
    by_then = (versions.c.article_id == article_id) & (versions.c.seen <= moment)
    return connection.scalar(select(func.max(versions.c.version)).where(by_then)) or 0


def _in_one_statement(insert: Upsert) -> Executable:
    """Add RETURNING, with which SQLAlchemy sends many rows as one statement, as PostgreSQL prefers."""
    return insert.on_conflict_do_nothing().returning(bands.c.key)
