"""Keeping the index in step with SQL."""

from collections.abc import Mapping, Sequence

from newswinnow.jobs.job import Ending, JobState
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask
from newswinnow.search.rebuilding import copy_articles


class Indexing(PipelineTask):
    kind = JobKind.INDEX
    batch = 100

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        refused = copy_articles(self.database, self.installation.index, subjects)
        return {article_id: Ending(JobState.DEAD, reason) for article_id, reason in refused.items()}
