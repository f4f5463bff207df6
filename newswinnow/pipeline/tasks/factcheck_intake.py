"""Fact-checks that come in by themselves: from checkers' pages, and from addresses that are kept in step."""

import threading
from collections.abc import Mapping, Sequence

from harvester.errors import Closed
from newswinnow.errors import Unavailable
from newswinnow.factchecks.intake import checker_pages, subscriptions
from newswinnow.installation import Installation
from newswinnow.jobs.job import Ending
from newswinnow.pipeline.engines import Engines
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask


class MarkupReading(PipelineTask):
    kind = JobKind.MARKUP

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        checker_pages.read_markup(self.database, subjects[0])
        return {}


class SubscriptionReading(PipelineTask):
    kind = JobKind.SUBSCRIPTION

    def __init__(self, installation: Installation, engines: Engines) -> None:
        super().__init__(installation, engines)
        self._stopping = threading.Event()

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        try:
            subscriptions.carry_out(self.database, self.engines.harvester, subjects[0], self._stop_if_asked)
        except Closed as error:
            raise Unavailable("The worker is stopping.") from error
        return {}

    def interrupt(self) -> None:
        self._stopping.set()
        super().interrupt()

    def _stop_if_asked(self, _stored: int) -> None:
        if self._stopping.is_set():
            raise Closed
