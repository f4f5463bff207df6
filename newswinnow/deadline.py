"""Ending the work of a request that takes too long, or that nobody waits for any more.

A thread cannot be ended from outside. So each statement and each long loop checks the deadline, a wait is
limited by it, and a statement that is running is interrupted.
"""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypeVar

from newswinnow.errors import Unavailable

SLOW_SECONDS = 2.0
MAX_SLOW = 8  # waits at once in a process, so that quick requests always find a thread and a connection
_CHECK_SECONDS = 0.05

Item = TypeVar("Item")


class Stopped(Unavailable):
    """The work was given up before it had an answer."""


@dataclass(frozen=True, slots=True)
class Deadline:
    """Work ends `seconds` after it started, or once `is_abandoned` says so.

    Work that is `patient` is expected to take long, and so does not count among the slow.
    """

    seconds: float
    is_abandoned: Callable[[], bool] = lambda: False
    patient: bool = False
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return self.started + self.seconds - time.monotonic()

    def reason_to_stop(self) -> str | None:
        if self.is_abandoned():
            return "The request was ended, since its client has gone."
        if self.seconds_left < 0:
            return (
                f"The answer took more than {self.seconds:g} seconds. Try a shorter period, or fewer or "
                "longer words, above all before a *."
            )
        return None


@dataclass(eq=False, slots=True)
class _Wait:
    deadline: Deadline
    interrupt: Callable[[], None]
    started: float = field(default_factory=time.monotonic)
    reason: str | None = None


# The web process sets one for each request. Commands and jobs have none.
current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)
_waits: list[_Wait] = []  # the oldest first
_changed = threading.Condition()


def check() -> None:
    """Raise `Stopped` if the current work is to end."""
    if (deadline := current.get()) and (reason := deadline.reason_to_stop()):
        raise Stopped(reason)


def checked(items: Iterable[Item]) -> Iterator[Item]:
    """Yield the items of a long loop that runs no statement, until the current work is to end."""
    for item in items:
        check()
        yield item


def seconds_to_wait(most: int) -> int:
    """Return how long a wait may last, in whole seconds."""
    deadline = current.get()
    return min(most, max(math.ceil(deadline.seconds_left), 0)) if deadline else most


@contextmanager
def paused() -> Iterator[None]:
    """Leave out the time of what a process does only once, lest its first request pay for it and fail."""
    started = time.monotonic()
    yield
    if deadline := current.get():
        current.set(replace(deadline, started=deadline.started + time.monotonic() - started))


@contextmanager
def interruptible(interrupt: Callable[[], None]) -> Iterator[None]:
    """Have another thread call `interrupt` when the work is to end. The block's error is then `Stopped`."""
    if not (deadline := current.get()):
        yield
        return
    check()
    wait = _Wait(deadline, interrupt)
    with _changed:
        _start_watching()
        _waits.append(wait)
        _changed.notify()
    try:
        yield
    except Exception:
        if wait.reason:
            raise Stopped(wait.reason) from None
        raise
    finally:
        with _changed:
            _waits.remove(wait)


@cache
def _start_watching() -> None:
    threading.Thread(target=_watch, name="deadlines", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(_CHECK_SECONDS)
        with _changed:  # held while interrupting, so that a connection cannot pass to another request
            _changed.wait_for(lambda: _waits)
            long_ago = time.monotonic() - SLOW_SECONDS
            slow = [wait for wait in _waits if wait.started <= long_ago and not wait.deadline.patient]
            for wait in slow[MAX_SLOW:]:
                wait.reason = "Too many slow searches are running; try this one again in a moment."
            for wait in _waits:
                wait.reason = wait.reason or wait.deadline.reason_to_stop()
                if wait.reason:
                    wait.interrupt()  # again at each check, since one between two statements has no effect
