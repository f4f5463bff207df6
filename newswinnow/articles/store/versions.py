"""Writing articles and their versions, and finding the ones they may repeat."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, select, update

from harvester.article import Article
from harvester.urls import host_of
from newswinnow.articles.document import Document, Route
from newswinnow.articles.store.articles import StoredArticle, change, load
from newswinnow.jobs.job import Priority
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.keys import digest
from newswinnow.storage.tables import articles, versions

_WITH_KEY = select(articles.c.id).where(articles.c.key == bindparam("key"))
_WITH_FINGERPRINT = (
    select(versions.c.article_id).where(versions.c.fingerprint == bindparam("fingerprint")).limit(1)
)
_WITH_HEADLINE = select(versions.c.article_id).where(versions.c.headline == bindparam("headline")).limit(1)
_TURNS_LAST = timedelta(hours=1)
_TURNS_TAKEN = select(func.count()).select_from(
    select(articles.c.seen)
    .where(articles.c.source_id == bindparam("source"), articles.c.seen > bindparam("since"))
    .limit(Priority.LAST_TURN.value)
    .subquery()
)
_ADD_ARTICLE = insert(articles).returning(articles.c.id)
_REVISE = update(articles).where(articles.c.id == bindparam("article"))
_ADD_VERSION = insert(versions)
_METADATA = (
    "kind",
    "authors",
    "published",
    "published_from",
    "modified",
    "modified_from",
    "language",
    "image",
)


def _fingerprint(article: Article) -> str:
    """Return a key that is the same for one text under any address of one site, and differs elsewhere."""
    return digest(host_of(article.url), article.title or "", article.body)


def _headline(article: Article) -> str | None:
    return digest(host_of(article.url), article.title, article.published or "") if article.title else None


def with_key(connection: Connection, key: str) -> StoredArticle | None:
    article_id = connection.scalar(_WITH_KEY, {"key": key})
    return load(connection, [article_id])[0] if article_id else None


def with_text(connection: Connection, article: Article) -> int | None:
    return connection.scalar(_WITH_FINGERPRINT, {"fingerprint": _fingerprint(article)})


def with_headline(connection: Connection, article: Article) -> StoredArticle | None:
    """Return an article of the same host with the same title and date."""
    article_id = connection.scalar(_WITH_HEADLINE, {"headline": _headline(article)})
    return load(connection, [article_id])[0] if article_id else None


def seen(connection: Connection, stored: StoredArticle) -> datetime:
    """Return when the article's current version was first seen."""
    return connection.execute(select(versions.c.seen).where(*_current(stored))).scalar_one()


def add(connection: Connection, key: str, document: Document) -> int:
    """Store a new article, with the jobs that follow from it, and return its id."""
    row = {name: getattr(document.article, name) for name in _METADATA} | {
        "key": key,
        "source_id": document.source_id,
        "url": document.article.url,
        "seen": _seen_at(document),
        "imported": document.route is Route.IMPORTED,
        "version": 1,
        "revision": 1,
    }
    priority = (
        _turn(connection, document.source_id) if document.priority is Priority.NEW else document.priority
    )
    article_id = connection.execute(_ADD_ARTICLE, row).scalar_one()
    _add_version(connection, article_id, 1, document, priority)
    return article_id


def revise(connection: Connection, stored: StoredArticle, document: Document) -> None:
    """Keep an edit as the next version, which is scored again."""
    priority = Priority.NEW if document.route is Route.FETCHED else Priority.BACKGROUND
    _add_version(connection, stored.id, stored.version + 1, document, priority)
    changes = {"version": stored.version + 1, **_given(document.article)}
    connection.execute(_REVISE, {"article": stored.id, **changes})


def correct(connection: Connection, stored: StoredArticle, article: Article) -> None:
    """Take the dates, authors and links that a better extraction finds beside the same text."""
    given = _given(article) | {"kind": stored.kind}  # its verdict depends on that
    if list(article.links) != stored.links or any(getattr(stored, name) != given[name] for name in given):
        connection.execute(update(versions).where(*_current(stored)).values(links=article.links))
        change(connection, [stored.id], **given)


def _turn(connection: Connection, source_id: int) -> int:
    """Return how many articles the source has had lately, so that its flood waits for the others' first."""
    return connection.execute(_TURNS_TAKEN, {"source": source_id, "since": now() - _TURNS_LAST}).scalar_one()


def _given(article: Article) -> dict[str, Any]:
    found = {name: getattr(article, name) for name in _METADATA} | {"authors": list(article.authors)}
    return {name: value for name, value in found.items() if value}


def _current(stored: StoredArticle) -> tuple[ColumnElement[bool], ...]:
    return versions.c.article_id == stored.id, versions.c.version == stored.version


def _seen_at(document: Document) -> datetime:
    """Return an archive's own time of capture, or else the present."""
    captured = document.served_at if document.route is Route.IMPORTED else None
    return min(captured, now()) if captured else now()


def _add_version(
    connection: Connection, article_id: int, number: int, document: Document, priority: int
) -> None:
    article = document.article
    row = {
        "article_id": article_id,
        "version": number,
        "fingerprint": _fingerprint(article),
        "headline": _headline(article),
        "seen": _seen_at(document),
        "title": article.title,
        "body": article.body,
        "links": article.links,
        "reextracted": document.route is Route.REEXTRACTED,
    }
    connection.execute(_ADD_VERSION, row)
    announce(connection, Event.VERSION_STORED, [article_id], priority)
