"""`rescore`: applying a new model to the stored articles."""

from collections.abc import Iterator

from newswinnow.articles.store import articles
from newswinnow.errors import NewswinnowError
from newswinnow.installation import Installation
from newswinnow.jobs.job import Priority
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import workers
from newswinnow.pipeline.catch_up import catch_up
from newswinnow.pipeline.events import Event, JobKind, announce


class Rescoring:
    """Queues the articles behind the new ones. Iterating scores them, and yields the number left."""

    def __init__(self, installation: Installation, every: bool = False) -> None:
        from detector.scoring.folder import SHIPPED, load_model  # which imports torch

        self._installation = installation
        database = installation.database
        _, self.model = load_model(installation.settings.model or SHIPPED)
        with database.read() as connection:
            others = {each.model for each in workers.present(connection) if each.role == Queue.DETECT}
        if stale := others - {self.model, None}:
            raise NewswinnowError(
                f"A running detect worker has model {stale.pop()}, and would take these jobs too: "
                f"restart it with model {self.model} first."
            )
        self.total = 0
        for ids in articles.id_batches(database, unless_scored_by=None if every else self.model):
            with database.write() as connection:
                announce(connection, Event.VERDICT_OUTDATED, ids, Priority.BACKGROUND)
            self.total += len(ids)

    def __iter__(self) -> Iterator[int]:
        return (
            left[JobKind.SCORE]
            for left in catch_up(self._installation, [JobKind.SCORE, JobKind.STORY, JobKind.INDEX])
        )
