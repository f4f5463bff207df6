"""The second half of a run: fetching a source's due links, and recording how each ended."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from harvester.article import Article
from harvester.errors import Closed
from harvester.results import FetchedPage, Outcome, Problem
from newswinnow.articles.document import Document
from newswinnow.articles.ingest import Intake, ingest
from newswinnow.articles.store import articles, snapshots
from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from newswinnow.jobs.job import Priority
from newswinnow.moments import now
from newswinnow.settings import explain
from newswinnow.sources.crawling import pace, removal
from newswinnow.sources.store import links
from newswinnow.sources.store.links import DueLink
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Connection

if TYPE_CHECKING:
    from harvester import Harvester

RUN_TIME = timedelta(seconds=60)  # then the rest is queued again, behind the other sources
REREAD = "reread"
_HOST_TROUBLE = (Outcome.UNREACHABLE, Outcome.TIMEOUT, Outcome.RATE_LIMITED, Outcome.RENDERER_DOWN)
_TROUBLES_IN_A_ROW = 3


def is_host_trouble(problem: Problem | None) -> bool:
    return problem is not None and problem.outcome in _HOST_TROUBLE


class Fetching:
    def __init__(self, installation: Installation, harvester: "Harvester", source: StoredSource) -> None:
        self._database, self._settings = installation.database, installation.settings
        self._harvester, self._source = harvester, source
        self.found = 0  # links, on the pages that turned out to be listings
        self.outcomes: Counter[str] = Counter()

    def go(self) -> Problem | None:
        """Go on until none is due or time is up, or return the problem for which the host needs a rest."""
        troubles, deadline = 0, now() + RUN_TIME
        with self._database.write() as connection:
            link = self._take(connection)
        while link:
            page = self._fetch(link)
            problem = page.problem if page else None
            troubles = troubles + 1 if is_host_trouble(problem) else 0
            rest = troubles >= _TROUBLES_IN_A_ROW or bool(problem and problem.retry_after)
            with self._database.write() as connection:
                self.outcomes[self._settle(connection, link, page)] += 1
                link = None if rest or now() > deadline else self._take(connection)
            if rest:
                return problem
        return None

    def _take(self, connection: Connection) -> DueLink | None:
        link = links.take(connection, self._source.id)
        if link and 1 < link.attempts <= len(pace.RETRIES):
            # Backing off beforehand keeps a page that kills its worker from doing so five times in a row.
            links.change(connection, link, due_at=now() + pace.RETRIES[link.attempts - 1])
        return link

    def _fetch(self, link: DueLink) -> FetchedPage | None:
        """None for a link that has used up its attempts without ever returning."""
        if link.attempts > len(pace.RETRIES) + 1:
            return None
        try:
            return self._harvester.fetch(link.url, self._source.for_harvester())
        except (Closed, Unavailable):
            with self._database.write() as connection:
                links.change(connection, link, attempts=link.attempts - 1, due_at=now())
            raise

    def _settle(self, connection: Connection, link: DueLink, page: FetchedPage | None) -> str:
        if page and page.article:
            return self._store(connection, link, page, page.article)
        if link.article_id and page and removal.is_gone(link.url, page):
            removal.settle_gone(connection, link, link.article_id)
            return REREAD
        if link.article_id:  # a second reading that fails leaves the article as it is
            links.settle(connection, link)
            return REREAD
        if page is None or page.problem is None:
            links.settle(connection, link, outcome=links.CRASHED, detail="Reading it failed every time.")
            return links.CRASHED
        outcome, retry = page.problem.outcome.value, pace.retry_at(link.attempts, page.problem)
        links.settle(
            connection,
            link,
            outcome=outcome,
            detail=explain(page.problem),
            attempts=link.attempts,
            due_at=retry,
        )
        if page.problem.outcome is Outcome.LISTING:  # a later extractor may find an article there
            snapshots.add(connection, self._source.id, page.responses[:1])
        if not link.followed:
            found = [replace(each, archive=link.backfill) for each in page.links]
            self.found += links.record(connection, self._source.id, found, since=None, followed=True)
        return outcome

    def _store(self, connection: Connection, link: DueLink, page: FetchedPage, article: Article) -> str:
        priority = Priority.BACKGROUND if link.backfill else Priority.NEW
        filed = ingest(
            connection,
            Document(article, self._source.id, link.url, page.url, link.article_id, priority, page.responses),
        )
        if filed.intake is Intake.ELSEWHERE:
            removal.settle_gone(connection, link, filed.article_id)
            return REREAD
        if filed.article_id == link.article_id:
            articles.set_removed(connection, filed.article_id, False)
        reads = link.reads + 1
        values: dict[str, Any] = {
            "outcome": links.DUPLICATE,
            "detail": None,
            "article_id": filed.article_id,
            "reads": reads,
        }
        if filed.new or link.article_id:
            again = pace.reread_at(article, reads, link.backfill, self._settings)
            values |= {"outcome": article.kind.value, "reread_at": again}
        links.settle(connection, link, **values)
        return REREAD if link.article_id and not filed.new else str(values["outcome"])
