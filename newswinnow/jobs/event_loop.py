"""The event loop on which a worker's asynchronous runs wait together."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

_THREADS = 4  # for the runs' transactions; the database's other connections are left to the other tasks


class EventLoop:
    """Runs on a thread of its own until `close`."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_THREADS, "transactions"))
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="event loop", daemon=True)
        self._thread.start()

    def start(self, work: Coroutine[Any, Any, None], then: Callable[[], None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).add_done_callback(lambda _: then())

    def close(self) -> None:
        """Cancel what still runs."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(1)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())
