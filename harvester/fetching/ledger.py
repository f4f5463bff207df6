"""Whose turn it is at each host."""

import threading
import time
from typing import Protocol


class HostLedger(Protocol):
    """One moment for each host before which nobody may ask it. Kept in a database, it binds every worker."""

    def acquire(self, host: str, seconds: float) -> float:
        """Hold a free host for at most `seconds` and return 0, or return the seconds until it is free."""

    def release(self, host: str, pause: float) -> None:
        """Let the next request to a held host start `pause` seconds from now."""


class MemoryLedger:
    """A ledger that binds the threads of one process."""

    def __init__(self) -> None:
        self._free_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def acquire(self, host: str, seconds: float) -> float:
        with self._lock:
            now = time.monotonic()
            wait = self._free_at.get(host, now) - now
            if wait <= 0:
                self._free_at[host] = now + seconds
            return max(wait, 0)

    def release(self, host: str, pause: float) -> None:
        with self._lock:
            self._free_at[host] = time.monotonic() + pause
