"""The one Twisted reactor of the process, on a thread of its own."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from twisted.internet import asyncioreactor

_PARSING_THREADS = 4  # a page that is slow to parse holds up neither the downloads nor every other page
_starting = threading.Lock()


def reactor_loop() -> asyncio.AbstractEventLoop:
    """Return the reactor's event loop. A reactor cannot be restarted, so it runs until the process ends."""
    with _starting:
        return _start()


@cache
def _start() -> asyncio.AbstractEventLoop:
    loop = asyncio.SelectorEventLoop()
    loop.set_default_executor(ThreadPoolExecutor(_PARSING_THREADS, "harvester-parsing"))
    asyncioreactor.install(loop)
    from twisted.internet import reactor

    def run() -> None:
        asyncio.set_event_loop(loop)
        reactor.run(installSignalHandlers=False)  # type: ignore[call-arg, misc]

    threading.Thread(target=run, name="harvester-reactor", daemon=True).start()
    return loop
