"""One run of a source: poll it if that is due, fetch its due links, and take stock.

A run mostly waits, so it is a coroutine. Its transactions borrow a thread for as long as they last.
"""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from harvester.errors import Withdrawn
from harvester.options import RunControl
from harvester.results import Outcome, Problem
from newswinnow.installation import Installation
from newswinnow.jobs.job import Ending, JobState
from newswinnow.moments import now
from newswinnow.sources.crawling import health, pace
from newswinnow.sources.crawling.fetching import Fetching, is_host_trouble
from newswinnow.sources.crawling.polling import Polled, poll
from newswinnow.sources.state import Health
from newswinnow.sources.store import links, runs, sources
from newswinnow.sources.store.runs import Run
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Connection

if TYPE_CHECKING:
    from harvester import Harvester

RUN_TIME = timedelta(seconds=60)  # then the rest is queued again, behind the other sources
_REST = timedelta(minutes=1)  # for a host in trouble


class SourceRun:
    def __init__(self, installation: Installation, harvester: "Harvester", source: StoredSource) -> None:
        self._installation, self._database = installation, installation.database
        self._harvester, self._source = harvester, source
        self._started = now()
        self._fetching = Fetching(installation, harvester, source)

    async def go(self) -> Ending:
        """Return how the source's job goes on. A pause ends the run before its next request."""
        polled, trouble = Polled(RunControl(self._is_wanted)), None
        with suppress(Withdrawn):
            if self._source.poll_wanted:
                polled = await poll(self._installation, self._harvester, self._source, polled.control)
            if is_host_trouble(polled.problem):
                trouble = polled.problem
            else:
                trouble = await self._fetching.go(polled.control, until=self._started + RUN_TIME)
        return await asyncio.to_thread(self._end, polled, trouble)

    def _is_wanted(self) -> bool:
        with self._database.read() as connection:
            return sources.is_still_to_crawl(connection, self._source)

    def _end(self, polled: Polled, trouble: Problem | None) -> Ending:
        found, outcomes = polled.found + self._fetching.found, dict(self._fetching.outcomes)
        run = Run(self._source.id, self._started, now(), found, outcomes, polled.remark)
        with self._database.write() as connection:
            _take_stock(connection, run)
            left = links.next_due(connection, self._source.id)
        if left is None:
            return Ending()
        due_at, priority = left
        return Ending(JobState.WAITING, due_at=max(due_at, _after_rest(trouble)), priority=priority)


def _after_rest(trouble: Problem | None) -> datetime:
    return now() + ((pace.asked_pause(trouble) or _REST) if trouble else timedelta())


def _take_stock(connection: Connection, run: Run) -> None:
    runs.record(connection, run)
    if run.outcomes.keys() & {Outcome.ARTICLE, Outcome.PARTIAL}:
        sources.change(connection, [run.source_id], {"last_article_at": run.finished_at})
    source = sources.get(connection, run.source_id)
    if source is None or source.failures or not source.succeeded_at:
        return  # a failed poll has given its own diagnosis, and an edited source awaits its first
    diagnosis = _diagnose(connection, source)
    if diagnosis != (source.health, source.cause):
        sources.change(connection, [source.id], diagnosis._asdict())


def _diagnose(connection: Connection, source: StoredSource) -> health.Diagnosis:
    latest = links.latest(connection, source.id)
    if not latest and not source.last_article_at:
        return health.of_no_pages(links.outcomes(connection, source.id))
    diagnosis = health.of_pages(latest)
    last_news = source.last_article_at or source.added_at
    if diagnosis.health is Health.WORKING and now() - last_news > health.SHORTEST_SILENCE:
        return health.of_silence(last_news, sources.article_dates(connection, source.id)) or diagnosis
    return diagnosis
