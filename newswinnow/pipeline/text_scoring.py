"""Scoring texts for a process that has no model: they wait in a row until a detect worker has judged them."""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from sqlalchemy import delete, insert, select, update

from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.task import Task
from newswinnow.storage import jobs, workers
from newswinnow.storage.account_tables import text_batches
from newswinnow.storage.database import Database
from newswinnow.storage.jobs import Ending, Kind

MAX_TEXTS = 64
MAX_CHARACTERS = 100_000
PATIENCE = timedelta(seconds=45)
_POLL_SECONDS = 0.05
_waiting = threading.BoundedSemaphore(4)  # half of the web process's threads, so that pages still answer


class TextScoring(Task):
    kind = Kind.SCORE_TEXTS

    def prepare(self) -> None:
        self.tools.detector  # noqa: B018

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        with self.database.read() as connection:
            batches = connection.execute(select(text_batches).where(text_batches.c.id.in_(subjects))).all()
        for batch in batches:
            verdicts = [asdict(verdict) for verdict in self.tools.detector.score(batch.texts)]
            with self.database.write() as connection:
                connection.execute(
                    update(text_batches).where(text_batches.c.id == batch.id).values(verdicts=verdicts)
                )
        return {}


def score_texts(database: Database, texts: Sequence[str]) -> list[dict[str, Any]]:
    """A verdict for each text, in order. Nothing is kept. Raises `Unavailable` if no worker answers."""
    _require_worker(database)
    if not _waiting.acquire(blocking=False):
        raise Unavailable("Too many requests for scores are waiting; send this one again in a moment.")
    try:
        with database.write() as connection:
            added = insert(text_batches).values(sent_at=now(), texts=list(texts))
            batch_id = connection.execute(added.returning(text_batches.c.id)).scalar_one()
            jobs.enqueue(connection, Kind.SCORE_TEXTS, [batch_id])
        verdicts = _await_verdicts(database, batch_id)
        with database.write() as connection:
            connection.execute(delete(text_batches).where(text_batches.c.id == batch_id))
    finally:
        _waiting.release()
    if verdicts is None:
        raise Unavailable(f"No detect worker answered within {PATIENCE.seconds} seconds; try fewer texts.")
    return verdicts


def forget_abandoned_texts(installation: Installation) -> None:
    """Those of a web process that ended while it waited."""
    with installation.database.write() as connection:
        connection.execute(delete(text_batches).where(text_batches.c.sent_at < now() - 2 * PATIENCE))


def _require_worker(database: Database) -> None:
    with database.read() as connection:
        present = [process for process in workers.present(connection) if process.role == "detect"]
    if not present:
        raise Unavailable(
            "No detect worker is running: start `newswinnow serve` or `newswinnow worker --queue detect`."
        )
    if all(process.problem and not process.model for process in present):
        raise Unavailable(f"The detect worker has no model. {present[0].problem}")


def _await_verdicts(database: Database, batch_id: int) -> list[dict[str, Any]] | None:
    deadline = now() + PATIENCE
    verdicts = None
    while verdicts is None and now() < deadline:
        time.sleep(_POLL_SECONDS)
        with database.read() as connection:
            verdicts = connection.scalar(select(text_batches.c.verdicts).where(text_batches.c.id == batch_id))
    return verdicts
