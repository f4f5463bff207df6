"""Trying the alerts on articles."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from newswinnow.alerts import matching
from newswinnow.jobs.job import Ending, JobState
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask

_LONGEST_REST = timedelta(seconds=30)


class Matching(PipelineTask):
    kind = JobKind.MATCH
    batch = 500
    _rested_at: datetime | None = None

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        # A query costs as much for one article as for a batch, so a rest after each run lets them gather.
        started = now()
        if self._rested_at and started < self._rested_at and len(subjects) < self.batch:
            return dict.fromkeys(subjects, Ending(JobState.WAITING, due_at=self._rested_at))
        behind = matching.match(self.installation, subjects)
        self._rested_at = now() + min((now() - started) * 10, _LONGEST_REST)
        soon, later = (
            Ending(JobState.WAITING, "The article is not indexed yet.", now() + timedelta(seconds=seconds))
            for seconds in (1, 30)
        )
        return {article_id: later if in_trouble else soon for article_id, in_trouble in behind.items()}
