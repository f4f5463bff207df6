"""Copying articles from SQL into the index: those that changed, those that it lost, or all of them."""

from collections.abc import Callable, Sequence
from datetime import datetime

from newswinnow.articles.store import articles
from newswinnow.errors import NewswinnowError
from newswinnow.jobs.job import Priority
from newswinnow.jobs.store import backlog
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, JobKind, announce
from newswinnow.search.documents import lacking_new_fields
from newswinnow.search.index import Index
from newswinnow.search.query import And
from newswinnow.storage.database import Connection, Database

_BATCH = 200


def copy_articles(database: Database, index: Index, ids: Sequence[int]) -> dict[int, str]:
    """Bring the index up to date with the articles, and return why it refused any, by id."""
    with database.read() as connection:
        found = articles.load(connection, ids)
    if deleted := set(ids) - {article.id for article in found}:
        index.remove(deleted)
    return index.put(found)


def reindex(database: Database, index: Index, advance: Callable[[int], None] = lambda count: None) -> None:
    """Rebuild the index from SQL, while searches and workers go on."""
    started = now()
    refused: dict[int, str] = {}
    with index.rebuilding() as target:
        for ids in articles.id_batches(database, size=_BATCH):
            refused |= copy_articles(database, target, ids)
            advance(len(ids))
        catching_up = now()
        for ids in _changed_since(database, started):
            copy_articles(database, target, ids)
    # Until the switch, workers wrote to the index that has now gone.
    for ids in [*_changed_since(database, catching_up), list(refused)]:
        with database.write() as connection:
            announce(connection, Event.INDEX_OUTDATED, ids)
    if refused:
        raise NewswinnowError(
            f"The index refused {len(refused)} articles, the first with: {next(iter(refused.values()))}"
        )


def refill_index(database: Database, index: Index, count_stored: Callable[[Connection], int]) -> None:
    """Queue the articles that lack a new field, and every article if the index is new or was lost."""
    for lacking in lacking_new_fields(database):
        with database.write() as connection:
            announce(connection, Event.INDEX_OUTDATED, lacking, Priority.BACKGROUND)
    with database.read() as connection:
        on_their_way = sum(backlog.not_done(connection, kind) for kind in (JobKind.STORY, JobKind.INDEX))
        expected = count_stored(connection) - on_their_way
    if index.count(And()) < expected:
        for ids in articles.id_batches(database):
            with database.write() as connection:
                announce(connection, Event.INDEX_OUTDATED, ids, Priority.BACKGROUND)


def _changed_since(database: Database, moment: datetime) -> list[Sequence[int]]:
    with database.read() as connection:
        ids = backlog.run_since(connection, JobKind.INDEX, moment)
    return [ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH)]
