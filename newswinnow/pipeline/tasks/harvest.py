"""Crawling sources."""

import asyncio
from collections.abc import Mapping, Sequence

from harvester.errors import Closed
from newswinnow.errors import Unavailable
from newswinnow.jobs.job import Ending, JobState
from newswinnow.jobs.task import AsyncTask
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask
from newswinnow.settings import Settings
from newswinnow.sources.crawling.run import SourceRun
from newswinnow.sources.state import Health
from newswinnow.sources.store import sources
from newswinnow.sources.store.sources import StoredSource


class Harvesting(PipelineTask, AsyncTask):
    kind = JobKind.HARVEST

    @classmethod
    def slots(cls, settings: Settings) -> int:
        return settings.concurrent_sources

    def prepare(self) -> None:
        self.engines.harvester  # noqa: B018

    async def run_async(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        (source_id,) = subjects
        source = await asyncio.to_thread(self._load, source_id)
        if source is None:
            return {source_id: Ending(JobState.SKIPPED, "The source is paused or removed.")}
        try:
            return {source_id: await SourceRun(self.installation, self.engines.harvester, source).go()}
        except Closed as error:
            raise Unavailable("The worker is stopping.") from error
        except Unavailable:
            raise
        except Exception as error:
            await asyncio.to_thread(self._note_fault, source_id, error)
            raise

    def _load(self, source_id: int) -> StoredSource | None:
        with self.database.read() as connection:
            return sources.to_crawl(connection, source_id)

    def _note_fault(self, source_id: int, error: Exception) -> None:
        cause = f"Its last run ended in a fault of newswinnow's own ({type(error).__name__})."
        with self.database.write() as connection:
            sources.change(connection, [source_id], {"health": Health.FAILING, "cause": cause})
