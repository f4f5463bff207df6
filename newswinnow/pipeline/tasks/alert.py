"""Trying the saved searches on articles."""

from collections.abc import Mapping, Sequence

from newswinnow.alerts import checking
from newswinnow.jobs.job import Ending
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask


class Alerting(PipelineTask):
    kind = JobKind.ALERT
    batch = 500

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        checking.check(self.database, subjects)
        return {}
