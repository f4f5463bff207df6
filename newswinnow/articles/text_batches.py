"""Scoring texts for a process that has no model: they wait in a row until a detect worker has judged them."""

import threading
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from newswinnow.articles.store import text_batches
from newswinnow.errors import Unavailable
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import workers
from newswinnow.moments import now
from newswinnow.storage.database import Database

MAX_TEXTS = 64
MAX_CHARACTERS = 100_000
PATIENCE = timedelta(seconds=45)
_POLL_SECONDS = 0.05
_waiting = threading.BoundedSemaphore(4)  # of the web process's threads, so that pages still answer


def score_texts(database: Database, texts: Sequence[str]) -> list[dict[str, Any]]:
    """Return a verdict for each text, and keep nothing. Raise `Unavailable` if no worker answers."""
    _require_worker(database)
    if not _waiting.acquire(blocking=False):
        raise Unavailable("Too many requests for scores are waiting; send this one again in a moment.")
    try:
        with database.write() as connection:
            batch_id = text_batches.add(connection, texts)
        verdicts = _await_verdicts(database, batch_id)
        with database.write() as connection:
            text_batches.remove(connection, batch_id)
    finally:
        _waiting.release()
    if verdicts is None:
        raise Unavailable(f"No detect worker answered within {PATIENCE.seconds} seconds; try fewer texts.")
    return verdicts


def forget_abandoned_texts(database: Database) -> None:
    """Delete the texts of a web process that ended while it waited."""
    with database.write() as connection:
        text_batches.forget(connection, now() - 2 * PATIENCE)


def _require_worker(database: Database) -> None:
    with database.read() as connection:
        present = [process for process in workers.present(connection) if process.role == Queue.DETECT]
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
            verdicts = text_batches.verdicts(connection, batch_id)
    return verdicts
