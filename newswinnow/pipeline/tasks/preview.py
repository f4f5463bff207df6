"""Looking at a source before it is added."""

from collections.abc import Mapping, Sequence

from harvester.errors import Closed
from newswinnow.errors import Unavailable
from newswinnow.jobs.job import Ending
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask
from newswinnow.settings import Settings
from newswinnow.sources import previews


class Previewing(PipelineTask):
    kind = JobKind.PREVIEW

    @classmethod
    def slots(cls, settings: Settings) -> int:
        return 4

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        try:
            previews.carry_out(self.database, self.engines.harvester, subjects[0])
        except Closed as error:
            raise Unavailable("The worker is stopping.") from error
        return {}
