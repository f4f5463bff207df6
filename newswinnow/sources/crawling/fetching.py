"""The second half of a run: fetching a source's due links, one after another."""

import asyncio
from collections import Counter
from dataclasses import replace
from datetime import datetime
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from harvester.errors import Closed, Withdrawn
from harvester.options import Render, RunControl, Source
from harvester.results import FetchedPage, Outcome, Problem
from newswinnow.articles.document import Route
from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.sources.crawling import pace, removal
from newswinnow.sources.crawling.settling import Settling
from newswinnow.sources.reextraction import route_of_rereading
from newswinnow.sources.store import links
from newswinnow.sources.store.links import DueLink
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Connection

if TYPE_CHECKING:
    from harvester import Harvester

_HOST_TROUBLE = (Outcome.UNREACHABLE, Outcome.TIMEOUT, Outcome.RATE_LIMITED, Outcome.RENDERER_DOWN)
_TROUBLES_IN_A_ROW = 3


def is_host_trouble(problem: Problem | None) -> bool:
    return problem is not None and problem.outcome in _HOST_TROUBLE


class Fetching:
    def __init__(self, installation: Installation, harvester: "Harvester", source: StoredSource) -> None:
        self._database, self._harvester, self._source = installation.database, harvester, source
        self._settling = Settling(installation.settings, source)
        self.outcomes: Counter[str] = Counter()

    @property
    def found(self) -> int:
        """The new links on the pages that turned out to be listings."""
        return self._settling.found

    async def go(self, control: RunControl, until: datetime) -> Problem | None:
        """Go on until none is due or time is up, or return the problem for which the host needs a rest."""
        troubles, needs_rest, problem = 0, False, None
        link = await asyncio.to_thread(self._take_first) if now() < until else None
        while link:
            page = await self._fetch(link, control)
            # One outlet's trouble must not hold up the rest of an aggregator's items.
            problem = page.problem if page and not page.other_outlet else None
            troubles = troubles + 1 if is_host_trouble(problem) else 0
            needs_rest = troubles >= _TROUBLES_IN_A_ROW or bool(problem and problem.retry_after)
            link = await asyncio.to_thread(self._settle, link, page, goes_on=now() < until and not needs_rest)
        return problem if needs_rest else None

    async def _fetch(self, link: DueLink, control: RunControl) -> FetchedPage | None:
        """Return the link's page, or None if it has used up its attempts without ever returning."""
        if link.unanswered > len(pace.RETRIES) + 1:
            return None
        control = replace(control, robots_since=control.robots_since or link.fetched_at)
        try:
            asking = self._harvester.submit_fetch(link.for_harvester(), self._source.for_harvester(), control)
            page = await asyncio.wrap_future(asking)
            if link.article_id and removal.status_of(page) == HTTPStatus.UNAVAILABLE_FOR_LEGAL_REASONS:
                return replace(page, says_removed=await self._is_site_open(page, control))
            return page
        except (Closed, Unavailable, Withdrawn):
            await asyncio.to_thread(self._put_back, link)
            raise

    async def _is_site_open(self, page: FetchedPage, control: RunControl) -> bool:
        """Return whether the page's site shows its front page, which one that bars a country does not."""
        source = Source(self._source.url, render=Render.NEVER)  # for its proxy, without its patterns
        asking = self._harvester.submit_fetch(urljoin(page.url, "/"), source, control)
        front = await asyncio.wrap_future(asking)
        return removal.status_of(front) == HTTPStatus.OK and front.outcome is not Outcome.BLOCKED

    def _take_first(self) -> DueLink | None:
        with self._database.write() as connection:
            return self._take(connection)

    def _settle(self, link: DueLink, page: FetchedPage | None, *, goes_on: bool) -> DueLink | None:
        """Record a fetch, and return the next link from the same transaction."""
        route = Route.FETCHED
        if link.article_id and page and page.article:
            route = route_of_rereading(self._database, link.article_id, page.article)
        with self._database.write() as connection:
            self.outcomes[self._settling.settle(connection, link, page, route)] += 1
            return self._take(connection) if goes_on else None

    def _take(self, connection: Connection) -> DueLink | None:
        link = links.take(connection, self._source.id)
        if link and 1 < link.unanswered <= len(pace.RETRIES):
            # Backing off beforehand keeps a page that kills its worker from doing so five times in a row.
            links.change(connection, link, due_at=now() + pace.RETRIES[link.unanswered - 1])
        return link

    def _put_back(self, link: DueLink) -> None:
        with self._database.write() as connection:
            links.put_back(connection, link)
