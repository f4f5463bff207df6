"""Keeping the index in step with SQL."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from sqlalchemy import func, select

from newswinnow.errors import NewswinnowError
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.task import Task
from newswinnow.search.index import Index
from newswinnow.search.query import And
from newswinnow.storage import articles, jobs, tables
from newswinnow.storage.database import Database
from newswinnow.storage.jobs import Ending, Kind, Priority, State


class Indexing(Task):
    kind = Kind.INDEX
    batch = 100

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        refused = _copy(self.database, self.installation.index, subjects)
        return {article_id: Ending(State.DEAD, reason) for article_id, reason in refused.items()}


def reindex(installation: Installation, advance: Callable[[int], None] = lambda count: None) -> None:
    """Rebuild the index from SQL, while searches and workers go on."""
    database, started = installation.database, now()
    refused: dict[int, str] = {}
    with installation.index.rebuilding() as target:
        for ids in articles.id_batches(database, size=200):
            refused |= _copy(database, target, ids)
            advance(len(ids))
        catching_up = now()
        for ids in _changed_since(database, started):
            _copy(database, target, ids)
    # Until the switch, workers wrote to the index that has now gone.
    for ids in [*_changed_since(database, catching_up), list(refused)]:
        with database.write() as connection:
            jobs.enqueue(connection, Kind.INDEX, ids)
    if refused:
        raise NewswinnowError(
            f"The index refused {len(refused)} articles, the first with: {next(iter(refused.values()))}"
        )


def refill_index(installation: Installation) -> None:
    """Queue every article when the index lacks some that no job accounts for: it is new, or was lost."""
    database, job = installation.database, tables.jobs.c
    outstanding = select(func.count()).where(job.kind == Kind.INDEX, job.state != State.DONE)
    with database.read() as connection:
        expected = articles.count(connection) - connection.execute(outstanding).scalar_one()
    if installation.index.count(And()) < expected:
        for ids in articles.id_batches(database):
            with database.write() as connection:
                jobs.enqueue(connection, Kind.INDEX, ids, Priority.BACKGROUND)


def _copy(database: Database, index: Index, ids: Sequence[int]) -> dict[int, str]:
    with database.read() as connection:
        found = articles.load(connection, ids)
    if deleted := set(ids) - {article.id for article in found}:
        index.remove(deleted)
    return index.put(found)


def _changed_since(database: Database, moment: datetime) -> list[Sequence[int]]:
    job = tables.jobs.c
    with database.read() as connection:
        touched = select(job.subject).where(
            job.kind == Kind.INDEX, (job.ended_at >= moment) | (job.state == State.RUNNING)
        )
        return list(connection.scalars(touched).partitions(Indexing.batch))
