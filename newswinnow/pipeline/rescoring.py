"""`rescore`: applying a new model to the stored articles."""

from collections.abc import Iterator

from sqlalchemy import exists, true

from newswinnow.errors import NewswinnowError
from newswinnow.installation import Installation
from newswinnow.pipeline.catch_up import catch_up
from newswinnow.pipeline.queues import Queue
from newswinnow.storage import articles, jobs, tables, workers
from newswinnow.storage.jobs import Kind, Priority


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
        current = exists().where(articles.is_current(tables.verdicts), tables.verdicts.c.model == self.model)
        self.total = 0
        for ids in articles.id_batches(database, true() if every else ~current):
            with database.write() as connection:
                jobs.enqueue(connection, Kind.SCORE, ids, Priority.BACKGROUND)
            self.total += len(ids)

    def __iter__(self) -> Iterator[int]:
        return (
            left[Kind.SCORE] for left in catch_up(self._installation, [Kind.SCORE, Kind.STORY, Kind.INDEX])
        )
