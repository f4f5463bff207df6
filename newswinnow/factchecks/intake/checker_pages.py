"""The pages of sources whose role is fact-checker. Their markup is believed, and nobody else's is."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

from harvester.urls import host_of
from newswinnow.articles.store import articles, claim_markup
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.errors import Conflict, InvalidInput
from newswinnow.factchecks import desk
from newswinnow.factchecks.factcheck import Provenance, StoredFactCheck
from newswinnow.factchecks.fields import read_factcheck
from newswinnow.factchecks.intake import formats
from newswinnow.factchecks.store import checker_pages as store
from newswinnow.factchecks.store import saving
from newswinnow.factchecks.store.checker_pages import UnmarkedPage
from newswinnow.inputs import is_id, page_size, read_cursor, write_cursor
from newswinnow.labels import SourceRole
from newswinnow.moments import now
from newswinnow.sources.store import sources
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Connection, Database

OFFERED_FOR = timedelta(days=30)
_BATCH = 100


def read_markup(database: Database, source_id: int) -> None:
    """Store the fact-checks in the source's unread markup. Under any other role it stays unread."""
    while True:
        with database.write() as connection:
            source = _checker(connection, source_id)
            unread = claim_markup.take_unread(connection, source_id, _BATCH) if source else {}
            if not source or not unread:
                return
            found = []
            for page in articles.load(connection, list(unread)):
                for review in unread[page.id]:
                    with suppress(InvalidInput):
                        found.append(read_factcheck(_credited(formats.of_page(review, page), source)))
            saving.save(connection, found, Provenance.CRAWL)


def unmarked(
    database: Database, limit: int = 50, cursor: str | None = None
) -> tuple[list[UnmarkedPage], str | None]:
    """Return the recent pages of checkers that have no markup, and the cursor for more."""
    (before_id,) = read_cursor(cursor, int) if cursor else (None,)
    with database.read() as connection:
        pages = store.unmarked(connection, now() - OFFERED_FOR, page_size(limit) + 1, before_id)
    return pages[:limit], write_cursor(pages[limit - 1].article_id) if pages[limit:] else None


def count_unmarked(database: Database) -> int:
    with database.read() as connection:
        return store.count_unmarked(connection, now() - OFFERED_FOR)


def to_complete(database: Database, article_id: int) -> StoredArticle:
    with database.read() as connection:
        return _checkers_page(connection, article_id)


def complete(database: Database, article_id: int, typed: Mapping[str, Any]) -> StoredFactCheck:
    """Return the fact-check of a checker's page, whose claim and rating an analyst has typed."""
    with database.write() as connection:
        page = _checkers_page(connection, article_id)
        own = {"url": page.url, "title": page.title, "checker": page.source, "date": page.published}
        factcheck = read_factcheck({**typed, **own, "lang": page.language})
        if not factcheck.rating:
            raise InvalidInput("Give the checker's rating, in its own words.")
        store.settle(connection, [article_id])
        return desk.add_distinct(connection, factcheck, Provenance.CRAWL)


def pass_over(database: Database, article_ids: Collection[int]) -> int:
    """Offer the pages no more, and return how many were still on offer."""
    with database.write() as connection:
        return store.settle(connection, list(filter(is_id, article_ids)))


def _checker(connection: Connection, source_id: int) -> StoredSource | None:
    source = sources.get(connection, source_id)
    return source if source and source.role == SourceRole.FACT_CHECKER else None


def _checkers_page(connection: Connection, article_id: int) -> StoredArticle:
    page = desk.require_article(connection, article_id)
    if not _checker(connection, page.source_id):
        raise Conflict(f"The role of {page.source} is not fact-checker.")
    return page


def _credited(values: formats.Values, source: StoredSource) -> formats.Values:
    """Return the values with the checker's name. The source's goes first: markup often names the writer."""
    is_named = source.name != host_of(source.url)
    return values | {"checker": source.name if is_named else values.get("checker") or source.name}
