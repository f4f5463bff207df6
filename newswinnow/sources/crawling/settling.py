"""What becomes of a link once it has been fetched."""

from dataclasses import replace
from typing import Any

from harvester.article import Article
from harvester.results import FeedItem, FetchedPage, Outcome, Problem
from harvester.urls import host_of, same_site
from newswinnow.articles.document import Document, Route
from newswinnow.articles.identity import could_be_edit
from newswinnow.articles.ingest import Ingested, Intake, ingest
from newswinnow.articles.store import articles, snapshots, versions
from newswinnow.settings import Settings, explain
from newswinnow.sources.crawling import cache_busters, pace, removal
from newswinnow.sources.store import links, outlets, sources
from newswinnow.sources.store.links import DueLink
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Connection
from newswinnow.storage.keys import address_key

REREAD = "reread"


class Settling:
    def __init__(self, settings: Settings, source: StoredSource) -> None:
        self._settings, self._source = settings, source
        self.found = 0  # new links, on the pages that turned out to be listings

    def settle(self, connection: Connection, link: DueLink, page: FetchedPage | None, route: Route) -> str:
        """Record a fetch, and return its outcome. Without a page, every attempt has crashed."""
        if link.article_id and page and removal.always_said_so(connection, link.article_id, page):
            page = replace(page, says_removed=False)
        if link.article_id and page and removal.is_gone(link.url, page):
            removal.settle_gone(connection, link, link.article_id)
            return REREAD
        if page and page.article:
            return self._store(connection, link, page, page.article, route)
        if link.article_id:  # a second reading that fails leaves the article as it is
            links.settle(connection, link)
            return REREAD
        if page is None or page.problem is None:
            links.settle(connection, link, outcome=links.CRASHED, detail="Reading it failed every time.")
            return links.CRASHED
        self._note_miss(connection, link, page, page.problem)
        return page.problem.outcome.value

    def _note_miss(self, connection: Connection, link: DueLink, page: FetchedPage, problem: Problem) -> None:
        values: dict[str, Any] = {"outcome": problem.outcome, "detail": explain(problem)}
        if not page.links:  # a page with neither text nor links may be a passing notice
            values |= pace.next_try(link.attempts, problem, is_polled=not link.followed)._asdict()
        if not values.get("due_at"):
            values["item"] = None
        links.settle(connection, link, attempts=link.attempts, **values)
        if problem.outcome is Outcome.LISTING and link.outcome != Outcome.LISTING:
            # A later extractor may find an article there.
            snapshots.add(connection, self._outlet_id(connection, page), page.responses[:1])
        if page.links and not link.followed:
            found = cache_busters.by_key(replace(each, archive=link.backfill) for each in page.links)
            self.found += links.record(connection, self._source.id, found, since=None, followed=True).new

    def _store(
        self, connection: Connection, link: DueLink, page: FetchedPage, article: Article, route: Route
    ) -> str:
        self._learn_host(connection, page)
        document = Document(
            article,
            self._outlet_id(connection, page),
            link.url,
            page.url,
            link.article_id,
            pace.priority_of(article, link.backfill),
            page.responses,
            route,
        )
        filed = (page.from_feed and _stored_original(connection, document)) or ingest(connection, document)
        if filed.intake is Intake.ELSEWHERE:
            removal.settle_gone(connection, link, filed.article_id)
            return REREAD
        if filed.article_id == link.article_id:
            articles.set_removed(connection, filed.article_id, False)
        reads = link.reads + 1
        values: dict[str, Any] = {"outcome": links.DUPLICATE, "item": None}
        if filed.new or link.article_id:
            again = pace.reread_at(article, reads, link.backfill, self._settings)
            values = {"outcome": article.kind.value, "reread_at": again, "item": _item_to_keep(link, page)}
        links.settle(connection, link, detail=None, article_id=filed.article_id, reads=reads, **values)
        if values["outcome"] == links.DUPLICATE and "?" in link.url:
            self._learn_cache_busters(connection)
        return REREAD if link.article_id and not filed.new else str(values["outcome"])

    def _outlet_id(self, connection: Connection, page: FetchedPage) -> int:
        """Return the source to which a page is credited. An aggregator's items are their own outlets'."""
        if page.other_outlet:
            return outlets.outlet_id(connection, page.url)
        # A paper's own feed also lists its section of fact-checks, and may do so first.
        is_marked = page.article and page.article.claim_reviews
        return (is_marked and outlets.section_checker_id(connection, page.url)) or self._source.id

    def _learn_host(self, connection: Connection, page: FetchedPage) -> None:
        """Give a feed on a feed service the host of its first article, and so its outlet's name."""
        source = self._source
        if page.other_outlet or page.from_feed or same_site(page.url, source.url):
            return
        if not sources.article_dates(connection, source.id):
            name = {"name": host_of(page.url)} if source.name == host_of(source.url) else {}
            sources.change(connection, [source.id], {"host": host_of(page.url), **name})

    def _learn_cache_busters(self, connection: Connection) -> None:
        read = links.lately_read(connection, self._source.id)
        known = set(sources.poll_state(connection, self._source.id).cache_busters)
        if learnt := cache_busters.learn([(each.url, each.article_id) for each in read]) - known:
            sources.change(connection, [self._source.id], {"cache_busters": sorted(known | learnt)})
            links.rekey(
                connection, {cache_busters.key_without(each.url, known | learnt): each.id for each in read}
            )


def _stored_original(connection: Connection, document: Document) -> Ingested | None:
    """Return the article that a feed's text would edit. Only the feed that gave an article may do so."""
    stored = versions.with_key(connection, address_key(document.article.url))
    if stored and stored.id != document.known_id and could_be_edit(stored, document.article):
        return Ingested(stored.id, Intake.NOTHING)
    return None


def _item_to_keep(link: DueLink, page: FetchedPage) -> FeedItem | None:
    """Return what a later reading needs of the feed's item, so that it comes to the same article."""
    if not (link.item and page.from_feed):
        return link.item and link.item.without_text()
    if link.item.has_page and not removal.is_gone(link.url, page):
        return link.item
    return replace(link.item.without_text(), has_page=False)  # what never was there cannot be taken down
