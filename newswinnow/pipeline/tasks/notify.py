"""Sending a destination what is due to it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from newswinnow.alerts import delivery
from newswinnow.errors import NotFound
from newswinnow.jobs.job import Ending
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask
from newswinnow.settings import Settings


class Notifying(PipelineTask):
    kind = JobKind.NOTIFY

    @classmethod
    def slots(cls, settings: Settings) -> int:
        return 4  # so that a destination which hangs holds up no other

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        with suppress(NotFound):  # the destination was deleted meanwhile
            delivery.deliver(self.installation, subjects[0])
        return {}
