"""Putting articles in their stories."""

from collections.abc import Mapping, Sequence

from newswinnow.jobs.job import Ending
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask
from newswinnow.reports.store import counts
from newswinnow.reviews import upkeep


class StoryKeeping(PipelineTask):
    kind = JobKind.STORY
    batch = 50

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        upkeep.update_for(self.database, subjects)
        with self.database.write() as connection:
            counts.recount(connection, subjects)
        return {}
