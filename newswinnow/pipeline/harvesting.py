"""One run of a source: poll it if that is due, then fetch its due links."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from harvester.errors import Closed
from harvester.results import Outcome, Page, Problem
from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline import health, pace
from newswinnow.pipeline.identity import file_article
from newswinnow.pipeline.task import Task
from newswinnow.settings import Settings
from newswinnow.storage import links, runs, sources
from newswinnow.storage.jobs import Ending, Kind, Priority, State
from newswinnow.storage.links import DueLink
from newswinnow.storage.sources import Health, StoredSource

if TYPE_CHECKING:
    from harvester import Harvester

RUN_TIME = timedelta(seconds=60)  # then the rest is queued again, behind the other sources
_HOST_TROUBLE = (Outcome.UNREACHABLE, Outcome.TIMEOUT, Outcome.RATE_LIMITED, Outcome.RENDERER_DOWN)
_TROUBLES_IN_A_ROW = 3
_REST = timedelta(minutes=1)  # for a host in trouble


class Harvesting(Task):
    kind = Kind.HARVEST

    @classmethod
    def slots(cls, settings: Settings) -> int:
        return settings.concurrent_sources

    def prepare(self) -> None:
        self.tools.harvester  # noqa: B018

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        (source_id,) = subjects
        with self.database.read() as connection:
            source = sources.get(connection, source_id)
        if source is None or source.paused:
            return {source_id: Ending(State.SKIPPED, "The source is paused or removed.")}
        try:
            return {source_id: _Run(self.installation, self.tools.harvester, source).go()}
        except Closed as error:
            raise Unavailable("The worker is stopping.") from error


class _Run:
    def __init__(self, installation: Installation, harvester: "Harvester", source: StoredSource) -> None:
        self.database, self.settings = installation.database, installation.settings
        self.harvester, self.source = harvester, source
        self.started = now()
        self.found = 0
        self.outcomes: Counter[str] = Counter()
        self.poll_problem: Problem | None = None
        self.last_article_at = source.last_article_at

    def go(self) -> Ending:
        if self.source.poll_wanted:
            self._poll()
        trouble = self.poll_problem if _is_host_trouble(self.poll_problem) else self._fetch_due_links()
        with self.database.write() as connection:
            self._record(connection)
            left = links.next_due(connection, self.source.id)
        if left is None:
            return Ending()
        due_at, only_backfill = left
        resume_at = now() + ((pace.asked_pause(trouble) or _REST) if trouble else timedelta())
        priority = Priority.BACKGROUND if only_backfill else Priority.NEW
        return Ending(State.WAITING, due_at=max(due_at, resume_at), priority=priority)

    def _poll(self) -> None:
        source = self.source
        with self.database.read() as connection:
            memory = sources.memory(connection, source.id)
        discovery = self.harvester.discover(source.for_harvester(), memory)
        self.poll_problem = discovery.problem
        values: dict[str, Any] = {"memory": discovery.memory, "poll_wanted": False, "polled_at": now()}
        with self.database.write() as connection:  # the feed's validators and its links, or neither
            latest = sources.get(connection, source.id)
            if latest is None or latest.for_harvester() != source.for_harvester():
                return  # edited meanwhile, so this poll answers a question that no longer stands
            self.found = links.record(
                connection, source.id, discovery.links, first_poll=not source.succeeded_at
            )
            if discovery.problem:
                wait = pace.backed_off(
                    latest.interval or self.settings.min_interval, source.failures + 1, discovery.problem
                )
                values |= {
                    "failures": source.failures + 1,
                    **health.of_failed_poll(discovery.problem)._asdict(),
                }
            else:
                adapted = pace.adapted(source.pace, self.found, self.settings)
                wait = latest.interval or adapted
                values |= {
                    "failures": 0,
                    "pace": adapted,
                    "succeeded_at": now(),
                    "listings": discovery.listings,
                }
                self.found += links.start_backfill(connection, source.id, latest.backfill)
            sources.change(connection, [source.id], values | {"next_poll_at": now() + wait})
        self.source = replace(source, failures=values["failures"])

    def _fetch_due_links(self) -> Problem | None:
        """Go on until none is due or time is up, or return the problem for which the host needs a rest."""
        troubles = 0
        deadline = now() + RUN_TIME
        with self.database.write() as connection:
            link = links.take(connection, self.source.id)
        while link:
            page = self._fetch(link)
            problem = page.problem if page else None
            troubles = troubles + 1 if _is_host_trouble(problem) else 0
            rest = troubles >= _TROUBLES_IN_A_ROW or bool(problem and problem.retry_after)
            with self.database.write() as connection:
                self.outcomes[self._settle(connection, link, page)] += 1
                link = None if rest or now() > deadline else links.take(connection, self.source.id)
            if rest:
                return problem
        return None

    def _fetch(self, link: DueLink) -> Page | None:
        """None for a link that has used up its attempts without ever returning."""
        if link.attempts > len(pace.RETRIES) + 1:
            return None
        try:
            return self.harvester.fetch(link.url, self.source.for_harvester())
        except Closed:
            with self.database.write() as connection:
                links.hand_back(connection, link)
            raise

    def _settle(self, connection: Connection, link: DueLink, page: Page | None) -> str:
        if page and page.article:
            filed = file_article(connection, self.source.id, link, page.url, page.article)
            outcome = page.article.kind.value if filed.new or link.article_id else links.DUPLICATE
            reads = link.reads + 1
            again = (
                None
                if outcome == links.DUPLICATE
                else pace.reread_at(page.article, reads, link.backfill, self.settings)
            )
            links.settle(
                connection,
                link,
                outcome=outcome,
                detail=None,
                article_id=filed.article_id,
                reads=reads,
                reread_at=again,
            )
            self.last_article_at = now() if filed.new else self.last_article_at
            return "reread" if link.article_id else outcome
        if link.article_id:  # a second reading that fails leaves the article as it is
            links.settle(connection, link)
            return "reread"
        if page is None or page.problem is None:
            links.settle(
                connection, link, outcome=links.CRASHED, detail="Reading this page failed every time."
            )
            return links.CRASHED
        due_at = pace.retry_at(link.attempts, page.problem)
        outcome = page.problem.outcome.value
        links.settle(
            connection,
            link,
            outcome=outcome,
            detail=page.problem.message,
            attempts=link.attempts,
            due_at=due_at,
        )
        if not link.followed:
            found = [replace(each, archive=link.backfill) for each in page.links]
            self.found += links.record(connection, self.source.id, found, first_poll=True, followed=True)
        return outcome

    def _record(self, connection: Connection) -> None:
        source = self.source
        problem = self.poll_problem.message if self.poll_problem else None
        runs.record(
            connection, runs.Run(source.id, self.started, now(), self.found, dict(self.outcomes), problem)
        )
        values: dict[str, Any] = {"last_article_at": self.last_article_at}
        if not source.failures:
            values |= self._diagnosis(connection, self.last_article_at or source.added_at)._asdict()
        sources.change(connection, [source.id], values)

    def _diagnosis(self, connection: Connection, last_news: datetime) -> health.Diagnosis:
        diagnosis = health.of_pages(links.latest(connection, self.source.id))
        if diagnosis.health is Health.WORKING and now() - last_news > health.SHORTEST_SILENCE:
            return (
                health.of_silence(last_news, sources.article_dates(connection, self.source.id)) or diagnosis
            )
        return diagnosis


def _is_host_trouble(problem: Problem | None) -> bool:
    return problem is not None and problem.outcome in _HOST_TROUBLE
