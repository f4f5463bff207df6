"""Writing articles and their versions, and finding the ones they may repeat."""

from sqlalchemy import Connection, bindparam, insert, select, update

from harvester.article import Article
from harvester.urls import host_of
from newswinnow.articles.store.articles import StoredArticle, load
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


def add(connection: Connection, source_id: int, key: str, article: Article, priority: Priority) -> int:
    """Store a new article, with the jobs that follow from it, and return its id."""
    row = {name: getattr(article, name) for name in _METADATA}
    row |= {
        "key": key,
        "source_id": source_id,
        "url": article.url,
        "seen": now(),
        "version": 1,
        "revision": 1,
    }
    article_id = connection.execute(_ADD_ARTICLE, row).scalar_one()
    _add_version(connection, article_id, 1, article, priority)
    return article_id


def revise(connection: Connection, stored: StoredArticle, article: Article) -> None:
    """Keep an edit as the next version, which is scored again."""
    _add_version(connection, stored.id, stored.version + 1, article, Priority.NEW)
    given = {name: value for name in _METADATA if (value := getattr(article, name))}
    connection.execute(_REVISE, {"article": stored.id, "version": stored.version + 1, **given})


def _add_version(
    connection: Connection, article_id: int, number: int, article: Article, priority: Priority
) -> None:
    row = {
        "article_id": article_id,
        "version": number,
        "fingerprint": _fingerprint(article),
        "headline": _headline(article),
        "seen": now(),
        "title": article.title,
        "body": article.body,
    }
    connection.execute(_ADD_VERSION, row)
    announce(connection, Event.VERSION_STORED, [article_id], priority)
