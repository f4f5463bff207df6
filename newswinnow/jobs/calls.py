"""A job whose asker waits for the answer. It is how the web process, which has no model, uses one."""

import threading
import time
from datetime import timedelta

from newswinnow.errors import Unavailable
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import calls, workers
from newswinnow.jobs.store.calls import Message
from newswinnow.jobs.store.workers import Presence
from newswinnow.moments import now
from newswinnow.pipeline.events import Event
from newswinnow.storage.database import Database

PATIENCE = timedelta(seconds=45)
UNAVAILABLE = "unavailable"  # the key of an answer that says why there is none
_POLL_SECONDS = 0.05
_waiting = threading.BoundedSemaphore(4)  # of the web process's threads, so that pages still answer


def call(database: Database, queue: Queue, event: Event, question: Message) -> Message:
    """Return the answer of one of the queue's workers, and keep nothing. Raise `Unavailable` without one."""
    if not workers_of(database, queue):
        raise Unavailable(
            f"No {queue} worker is running: start `newswinnow serve` or `newswinnow worker --queue {queue}`."
        )
    if not _waiting.acquire(blocking=False):
        raise Unavailable("Too many requests wait for a worker; send this one again in a moment.")
    try:
        with database.write() as connection:
            call_id = calls.add(connection, event, question)
        answer = _await_answer(database, call_id)
        with database.write() as connection:
            calls.remove(connection, call_id)
    finally:
        _waiting.release()
    if answer is None:
        raise Unavailable(
            f"No {queue} worker answered within {PATIENCE.seconds} seconds; try again, or with less."
        )
    if UNAVAILABLE in answer:
        raise Unavailable(answer[UNAVAILABLE])
    return answer


def workers_of(database: Database, queue: Queue) -> list[Presence]:
    with database.read() as connection:
        return [process for process in workers.present(connection) if process.role == queue]


def forget_abandoned(database: Database) -> None:
    """Delete the calls of a process that ended while it waited."""
    with database.write() as connection:
        calls.forget(connection, now() - 2 * PATIENCE)


def _await_answer(database: Database, call_id: int) -> Message | None:
    deadline = now() + PATIENCE
    answer = None
    while answer is None and now() < deadline:
        time.sleep(_POLL_SECONDS)
        with database.read() as connection:
            answer = calls.answer(connection, call_id)
    return answer
