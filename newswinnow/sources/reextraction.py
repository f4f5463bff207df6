"""Extracting kept pages again, after an upgrade or a change to a source's selector."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from harvester.article import Article
from harvester.errors import HarvesterError
from harvester.results import FEED_ITEM, ServedResponse
from newswinnow.articles import saved_pages
from newswinnow.articles.document import Document, Route
from newswinnow.articles.ingest import Intake, ingest
from newswinnow.articles.store import articles, snapshots
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.jobs.job import Priority
from newswinnow.sources.store import links, outlets
from newswinnow.storage.database import Database

_MUCH_LONGER = 2


def reextract_articles(database: Database, found: Iterable[StoredArticle]) -> Iterator[Intake | None]:
    """Yield what each article's snapshot adds to the record, or None where it has no snapshot."""
    for stored in found:
        with database.read() as connection:
            pages = snapshots.responses(connection, stored.id, stored.version)
        document = _document(database, stored.source_id, pages, stored) if pages else None
        # A much longer text did not come from these pages, but from a renderer.
        if document and _MUCH_LONGER * len(document.article.body) >= len(stored.body):
            with database.write() as connection:
                # An edit that came meanwhile is newer than these pages.
                unchanged = not snapshots.exists_for(connection, stored.id, stored.version + 1)
                intake = ingest(connection, document).intake if unchanged else Intake.NOTHING
            yield intake
        else:
            yield Intake.NOTHING if pages else None


def reextract_listings(database: Database) -> Iterator[Intake]:
    """Yield what each page that was taken for a listing adds to the record."""
    for snapshot_id, source_id, page in snapshots.listings(database):
        intake = Intake.NOTHING
        if document := _document(database, source_id, [page]):
            with database.write() as connection:
                article_id, intake = ingest(connection, document)
                links.note_article(connection, source_id, page.url, article_id, document.article.kind)
                snapshots.remove(connection, [snapshot_id])
        yield intake


def route_of_rereading(database: Database, article_id: int, read: Article) -> Route:
    """Return `REEXTRACTED` if an article's text has changed, but its snapshot now gives the new text too."""
    with database.read() as connection:
        stored = next(iter(articles.load(connection, [article_id])), None)
        if stored is None or _text(stored) == _text(read):
            return Route.FETCHED
        pages = snapshots.responses(connection, stored.id, stored.version)
    again = _document(database, stored.source_id, pages, stored) if pages else None
    return Route.REEXTRACTED if again and _text(again.article) == _text(read) else Route.FETCHED


def _text(article: Article | StoredArticle) -> tuple[str | None, str]:
    return article.title, article.body


def _document(
    database: Database, source_id: int, pages: Sequence[ServedResponse], stored: StoredArticle | None = None
) -> Document | None:
    """Return the article that the pages hold, if they hold one and its text was not its feed's."""
    if pages[-1].status == FEED_ITEM:
        return None
    with database.read() as connection:
        selector = outlets.body_selector(connection, source_id)
    with suppress(HarvesterError):
        if saved_pages.has_text(article := saved_pages.article_of(pages, selector)):
            url, known_id = pages[0].url, stored.id if stored else None
            if stored and not article.title:  # its feed gave it one
                article = replace(article, title=stored.title)
            return Document(
                article, source_id, url, url, known_id, Priority.BACKGROUND, tuple(pages), Route.REEXTRACTED
            )
    return None
