"""The one door by which an article is stored, whether it comes from a crawl, an archive or a tip."""

from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from harvester.article import PageKind
from harvester.urls import clean_url
from newswinnow.articles.document import Document, Route
from newswinnow.articles.identity import could_be_edit, is_other_layout, is_same_page
from newswinnow.articles.store import articles, claim_markup, snapshots, versions
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.storage.database import Connection
from newswinnow.storage.keys import address_key, digest


class Intake(Enum):
    """What a document added to the record."""

    NEW = auto()
    EDIT = auto()
    NOTHING = auto()  # the article is stored already
    ELSEWHERE = auto()  # the known article's address now leads to another one


class Ingested(NamedTuple):
    article_id: int
    intake: Intake

    @property
    def new(self) -> bool:
        return self.intake is Intake.NEW


def ingest(connection: Connection, document: Document) -> Ingested:
    """Store the document as a new article, as an edit of one, or not at all if it repeats one."""
    ingested = _store(connection, document)
    may_be_stale = document.route is Route.IMPORTED and ingested.intake is Intake.NOTHING
    if (
        (reviews := document.article.claim_reviews)
        and ingested.intake is not Intake.ELSEWHERE
        and not may_be_stale
    ):
        claim_markup.keep(connection, ingested.article_id, document.source_id, reviews)
    return ingested


def _store(connection: Connection, document: Document) -> Ingested:
    article, served_key = document.article, address_key(document.served_url)
    for stored in articles.load(connection, [document.known_id]) if document.known_id else ():
        at_its_address = served_key == address_key(document.requested_url)
        same_heading = stored.title == article.title or stored.published == article.published
        ours = document.route is Route.REEXTRACTED
        if ours or (at_its_address and same_heading) or could_be_edit(stored, article):
            return _update(connection, stored, document)
        if not at_its_address:  # one that was taken down often redirects to another
            return Ingested(stored.id, Intake.ELSEWHERE)
        # The address has passed to another article, which is stored as any new page is.
    key = address_key(article.url)
    # Pages without any text have no content that could agree.
    if article.body and (twin := versions.with_text(connection, article)):
        return Ingested(twin, Intake.NOTHING)
    stored_there = versions.with_key(connection, key)
    if stored_there and served_key == key and could_be_edit(stored_there, article):
        return _update(connection, stored_there, document)
    if stored_there and is_other_layout(stored_there, article):
        return Ingested(stored_there.id, Intake.NOTHING)
    if stored_there:  # some sites give many articles one canonical address, and none may replace another
        document = replace(document, article=replace(article, url=clean_url(document.served_url)))
        key = digest(document.served_url, article.body)
    elif (namesake := versions.with_headline(connection, article)) and is_same_page(namesake, article):
        return Ingested(namesake.id, Intake.NOTHING)
    article_id = versions.add(connection, key, document)
    snapshots.add(connection, document.source_id, document.responses, article_id, version=1)
    return Ingested(article_id, Intake.NEW)


def _update(connection: Connection, stored: StoredArticle, document: Document) -> Ingested:
    """Take in another reading of a stored article."""
    article = document.article
    newly_paywalled = article.kind is PageKind.PARTIAL and stored.kind == PageKind.ARTICLE
    if newly_paywalled or _is_outdated(connection, stored, document):
        return Ingested(stored.id, Intake.NOTHING)
    edited = (stored.title, stored.body) != (article.title, article.body)
    if edited:
        versions.revise(connection, stored, document)
    elif document.route is Route.REEXTRACTED:
        versions.correct(connection, stored, article)
    version = stored.version + edited
    # An unchanged page replaces no snapshot, but stands in for one that expired.
    if edited or not snapshots.exists_for(connection, stored.id, version):
        snapshots.add(connection, stored.source_id, document.responses, stored.id, version)
    return Ingested(stored.id, Intake.EDIT if edited else Intake.NOTHING)


def _is_outdated(connection: Connection, stored: StoredArticle, document: Document) -> bool:
    """Return whether an archive's copy may be older than the stored text, which it then must not replace."""
    if document.route is not Route.IMPORTED:
        return False
    return not document.served_at or document.served_at <= versions.seen(connection, stored)
