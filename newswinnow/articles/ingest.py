"""The one door by which an article is stored, whether it comes from a crawl, an archive or a tip."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from harvester.article import Article, PageKind
from harvester.urls import clean_url
from newswinnow.articles.identity import is_same_article, is_same_page
from newswinnow.articles.store import articles, versions
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.jobs.job import Priority
from newswinnow.storage.database import Connection
from newswinnow.storage.keys import address_key, digest


@dataclass(frozen=True, slots=True)
class Document:
    """An extracted article, with how it reached us."""

    article: Article
    source_id: int
    requested_url: str
    served_url: str  # after redirects
    known_id: int | None = None  # the article that the requested address gave before
    priority: Priority = Priority.NEW


class Ingested(NamedTuple):
    article_id: int
    new: bool


def ingest(connection: Connection, document: Document) -> Ingested:
    """Store the document as a new article, as an edit of one, or not at all if it repeats one."""
    article, served_key = document.article, address_key(document.served_url)
    for stored in articles.load(connection, [document.known_id]) if document.known_id else ():
        at_its_address = served_key == address_key(document.requested_url)
        same_heading = stored.title == article.title or stored.published == article.published
        if (at_its_address and same_heading) or is_same_article(stored, article):
            _keep_edit(connection, stored, article)
        elif at_its_address:
            break  # the address has passed to another article, which is stored as any new page is
        return Ingested(stored.id, new=False)  # one that was taken down often redirects to another
    if twin := versions.with_text(connection, article):
        return Ingested(twin, new=False)

    key = address_key(article.url)
    if stored_there := versions.with_key(connection, key):
        if is_same_article(stored_there, article):
            if served_key == key:  # a twin's text differs by its layout, not by an edit
                _keep_edit(connection, stored_there, article)
            return Ingested(stored_there.id, new=False)
        # Some sites give many articles one canonical address. None of them may replace another.
        article = replace(article, url=clean_url(document.served_url))
        key = digest(document.served_url, article.body)
    elif (namesake := versions.with_headline(connection, article)) and is_same_page(namesake, article):
        return Ingested(namesake.id, new=False)
    return Ingested(versions.add(connection, document.source_id, key, article, document.priority), new=True)


def _keep_edit(connection: Connection, stored: StoredArticle, article: Article) -> None:
    changed = (stored.title, stored.body) != (article.title, article.body)
    newly_paywalled = article.kind is PageKind.PARTIAL and stored.kind == PageKind.ARTICLE
    if changed and not newly_paywalled:
        versions.revise(connection, stored, article)
