"""`rescore`: applying a new model to the stored articles."""

from collections.abc import Iterator, Sequence

from newswinnow.articles.scoring import open_detector
from newswinnow.articles.store import articles
from newswinnow.errors import NewswinnowError
from newswinnow.installation import Installation
from newswinnow.jobs.job import Priority
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import workers
from newswinnow.pipeline.catch_up import catch_up
from newswinnow.pipeline.events import Event, JobKind, announce
from newswinnow.search.index import Order
from newswinnow.search.query import Query


def require_same_model(installation: Installation, model: str) -> None:
    """Refuse to go on while a detect worker runs another model than this process would."""
    with installation.database.read() as connection:
        others = {each.model for each in workers.present(connection) if each.role == Queue.DETECT}
    if stale := others - {model, None}:
        raise NewswinnowError(
            f"A running detect worker has model {stale.pop()}, and would take these jobs too: "
            f"restart it with model {model} first, or run this command with the worker's settings."
        )


class Rescoring:
    """Queues the articles behind the new ones. Iterating scores them, and yields the number left.

    They are the hits of `query`, or `every` article, or else those that another model scored.
    """

    def __init__(self, installation: Installation, every: bool = False, query: Query | None = None) -> None:
        self._installation = installation
        database = installation.database
        self.model = open_detector(installation.settings).version
        require_same_model(installation, self.model)
        batches: Iterator[Sequence[int]]
        if query:
            batches = (
                [each.id for each in hits] for hits in installation.finder.batches(query, Order.NEWEST)
            )
        else:
            batches = articles.id_batches(database, unless_scored_by=None if every else self.model)
        self.total = 0
        for ids in batches:
            with database.write() as connection:
                announce(connection, Event.VERDICT_OUTDATED, ids, Priority.BACKGROUND)
            self.total += len(ids)

    def __iter__(self) -> Iterator[int]:
        return (
            left[JobKind.SCORE]
            for left in catch_up(self._installation, [JobKind.SCORE, JobKind.STORY, JobKind.INDEX])
        )
