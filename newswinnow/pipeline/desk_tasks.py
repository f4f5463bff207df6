"""The desk's jobs, and its part of the schedule."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from importlib import import_module

from harvester.errors import Closed
from newswinnow.desk import alerts, matching, previews, stories
from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.task import Task
from newswinnow.pipeline.tools import IMPORTING_SCIPY
from newswinnow.settings import Settings
from newswinnow.storage.jobs import Ending, Kind, State

_LONGEST_REST = timedelta(seconds=30)


class StoryKeeping(Task):
    kind = Kind.STORY
    batch = 50

    def prepare(self) -> None:
        with IMPORTING_SCIPY:
            import_module("datasketch")

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        stories.update_for(self.database, subjects)
        return {}


class Matching(Task):
    kind = Kind.MATCH
    batch = 500
    _rested_at: datetime | None = None

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        # A query costs as much for one article as for a batch, so a rest after each run lets them gather.
        started = now()
        if self._rested_at and started < self._rested_at and len(subjects) < self.batch:
            return dict.fromkeys(subjects, Ending(State.WAITING, due_at=self._rested_at))
        behind = matching.match(self.installation, subjects)
        self._rested_at = now() + min((now() - started) * 10, _LONGEST_REST)
        soon, later = (
            Ending(State.WAITING, "The article is not indexed yet.", now() + timedelta(seconds=seconds))
            for seconds in (1, 30)
        )
        return {article_id: later if in_trouble else soon for article_id, in_trouble in behind.items()}


class Notifying(Task):
    kind = Kind.NOTIFY

    @classmethod
    def slots(cls, settings: Settings) -> int:
        return 4  # so that a destination which hangs holds up no other

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        alerts.deliver(self.installation, subjects[0])
        return {}


class Previewing(Task):
    kind = Kind.PREVIEW

    @classmethod
    def slots(cls, settings: Settings) -> int:
        return 4

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        try:
            previews.carry_out(self.database, self.tools.harvester, subjects[0])
        except Closed as error:
            raise Unavailable("The worker is stopping.") from error
        return {}


def tend_desk(installation: Installation) -> None:
    stories.tidy(installation.database)
    with installation.database.write() as connection:
        previews.forget_old(connection)
        alerts.note_troubles(connection)
        alerts.queue_due(connection)
