"""Ending a search that takes too long, or that nobody waits for any more."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from newswinnow.errors import Unavailable

SLOW_SECONDS = 2.0
MAX_SLOW_SEARCHES = 8  # at once in a process, so that quick ones always find a thread and a connection
_CHECK_SECONDS = 0.05
_slow_searches = threading.BoundedSemaphore(MAX_SLOW_SEARCHES)

Answer = TypeVar("Answer")


class SearchStopped(Unavailable):
    """The search was given up before it had an answer."""


@dataclass(frozen=True, slots=True)
class Deadline:
    """Each request to the index has `seconds`, and ends sooner once `is_abandoned` says so."""

    seconds: float
    is_abandoned: Callable[[], bool] = lambda: False


# The web process sets one for each request. Commands and jobs have none.
current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def within_deadline(search: Callable[[], Answer], interrupt: Callable[[], None] | None = None) -> Answer:
    """Return the search's answer. Raises `SearchStopped`, after `interrupt` has ended the search."""
    if not (deadline := current.get()):
        return search()
    pool = ThreadPoolExecutor(1)
    running = pool.submit(search)
    pool.shutdown(wait=False)
    try:
        _await(running, deadline)
        return running.result()
    finally:
        while interrupt and not running.done():  # repeated, since one that comes too early has no effect
            interrupt()
            wait([running], _CHECK_SECONDS)


def stop_if_abandoned() -> None:
    if (deadline := current.get()) and deadline.is_abandoned():
        raise SearchStopped("The search was ended, since its client has gone.")


def _await(running: Future[Any], deadline: Deadline) -> None:
    started, is_slow = time.monotonic(), False
    with ExitStack() as stack:
        while not wait([running], _CHECK_SECONDS).done:
            elapsed = time.monotonic() - started
            stop_if_abandoned()
            if elapsed > deadline.seconds:
                raise SearchStopped(
                    f"The search took more than {deadline.seconds:g} seconds: use fewer or longer words, "
                    "above all before a *."
                )
            if elapsed > SLOW_SECONDS and not is_slow:
                if not (is_slow := _slow_searches.acquire(blocking=False)):
                    raise SearchStopped("Too many slow searches are running; try this one again in a moment.")
                stack.callback(_slow_searches.release)
