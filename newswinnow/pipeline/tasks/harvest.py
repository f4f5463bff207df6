"""One run of a source: poll it if that is due, fetch its due links, and take stock."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from harvester.errors import Closed
from harvester.results import Outcome
from newswinnow.errors import Unavailable
from newswinnow.jobs.job import Ending, JobState, Priority
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask
from newswinnow.settings import Settings, explain
from newswinnow.sources.crawling import health, pace
from newswinnow.sources.crawling.fetching import Fetching, is_host_trouble
from newswinnow.sources.crawling.polling import Polled, poll
from newswinnow.sources.state import Health
from newswinnow.sources.store import links, runs, sources
from newswinnow.sources.store.runs import Run
from newswinnow.sources.store.sources import StoredSource
from newswinnow.storage.database import Connection

_REST = timedelta(minutes=1)  # for a host in trouble


class Harvesting(PipelineTask):
    kind = JobKind.HARVEST

    @classmethod
    def slots(cls, settings: Settings) -> int:
        return settings.concurrent_sources

    def prepare(self) -> None:
        self.engines.harvester  # noqa: B018

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        (source_id,) = subjects
        with self.database.read() as connection:
            source = sources.get(connection, source_id)
        if source is None or source.paused:
            return {source_id: Ending(JobState.SKIPPED, "The source is paused or removed.")}
        try:
            return {source_id: self._harvest(source)}
        except Closed as error:
            raise Unavailable("The worker is stopping.") from error
        except Unavailable:
            raise
        except Exception as error:
            cause = f"Its last run ended in a fault of newswinnow's own ({type(error).__name__})."
            with self.database.write() as connection:
                sources.change(connection, [source_id], {"health": Health.FAILING, "cause": cause})
            raise

    def _harvest(self, source: StoredSource) -> Ending:
        started, harvester = now(), self.engines.harvester
        found, problem = poll(self.installation, harvester, source) if source.poll_wanted else Polled()
        fetching = Fetching(self.installation, harvester, source)
        trouble = problem if is_host_trouble(problem) else fetching.go()
        message = explain(problem) if problem else None
        with self.database.write() as connection:
            _take_stock(
                connection,
                Run(source.id, started, now(), found + fetching.found, dict(fetching.outcomes), message),
            )
            left = links.next_due(connection, source.id)
        if left is None:
            return Ending()
        due_at, only_backfill = left
        resume_at = now() + ((pace.asked_pause(trouble) or _REST) if trouble else timedelta())
        priority = Priority.BACKGROUND if only_backfill else Priority.NEW
        return Ending(JobState.WAITING, due_at=max(due_at, resume_at), priority=priority)


def _take_stock(connection: Connection, run: Run) -> None:
    runs.record(connection, run)
    if run.outcomes.keys() & {Outcome.ARTICLE, Outcome.PARTIAL}:
        sources.change(connection, [run.source_id], {"last_article_at": run.finished_at})
    source = sources.get(connection, run.source_id)
    if source is None or source.failures:  # a failed poll has given its own diagnosis
        return
    diagnosis = health.of_pages(links.latest(connection, source.id))
    last_news = source.last_article_at or source.added_at
    if diagnosis.health is Health.WORKING and now() - last_news > health.SHORTEST_SILENCE:
        diagnosis = health.of_silence(last_news, sources.article_dates(connection, source.id)) or diagnosis
    if diagnosis != (source.health, source.cause):
        sources.change(connection, [source.id], diagnosis._asdict())
