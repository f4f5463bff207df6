"""The one Twisted reactor of the process, on a thread of its own."""

import asyncio
import threading
from functools import cache

from twisted.internet import asyncioreactor

_starting = threading.Lock()


def reactor_loop() -> asyncio.AbstractEventLoop:
    """The reactor's event loop. A reactor cannot be restarted, so it runs until the process ends."""
    with _starting:
        return _start()


@cache
def _start() -> asyncio.AbstractEventLoop:
    loop = asyncio.SelectorEventLoop()
    asyncioreactor.install(loop)
    from twisted.internet import reactor

    def run() -> None:
        asyncio.set_event_loop(loop)
        reactor.run(installSignalHandlers=False)  # type: ignore[call-arg, misc]

    threading.Thread(target=run, name="harvester-reactor", daemon=True).start()
    return loop
