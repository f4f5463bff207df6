"""One request at a time to each host, with a pause after it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakValueDictionary

from harvester.errors import Closed
from harvester.fetching.failure import Failure
from harvester.fetching.ledger import HostLedger
from harvester.limits import MAX_HOLD, MAX_WAIT
from harvester.results import Outcome

_ASK_AGAIN = 0.25  # another worker's hold usually ends long before it runs out


@dataclass(slots=True)
class Turn:
    pause: float  # the holder may lengthen it


class Turns:
    def __init__(self, ledger: HostLedger, closed: threading.Event) -> None:
        self._ledger = ledger
        self._closed = closed
        # This process's threads queue here, so that only one of them asks the ledger about a host.
        self._queues: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    @contextmanager
    def take(self, host: str, delay: float) -> Iterator[Turn]:
        """Wait for the host and hold it. The next request starts `delay` seconds after this one ends."""
        give_up = time.monotonic() + max(MAX_WAIT, delay)
        with self._lock:
            queue = self._queues.setdefault(host, threading.Lock())
        if not queue.acquire(timeout=MAX_WAIT):
            raise _busy(host, MAX_WAIT)
        try:
            self._hold(host, delay, give_up)
            turn = Turn(delay)
            try:
                yield turn
            finally:
                self._ledger.release(host, turn.pause)
        finally:
            queue.release()

    def _hold(self, host: str, delay: float, give_up: float) -> None:
        while not self._closed.is_set():
            wait = self._ledger.acquire(host, MAX_HOLD)
            if wait <= 0:
                return
            if wait > max(MAX_WAIT, delay) or time.monotonic() > give_up:
                raise _busy(host, wait)
            self._closed.wait(wait if wait <= delay else min(wait, _ASK_AGAIN))
        raise Closed


def _busy(host: str, seconds: float) -> Failure:
    message = f"{host} is busy or paused for another {seconds:.0f} seconds."
    return Failure(Outcome.RATE_LIMITED, message, host=host, retry_after=seconds)
