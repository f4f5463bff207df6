"""One request at a time to each host, with a pause after it.

Scrapy's download slots would bind one process only, and know neither `Crawl-delay` nor `Retry-After`.
"""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from harvester.errors import Closed, Withdrawn
from harvester.fetching.errors import FetchError
from harvester.fetching.ledger import HostLedger
from harvester.fetching.responses import asked_pause
from harvester.fetching.runs import SpiderRun, closing_signal
from harvester.limits import MAX_HOLD, MAX_WAIT
from harvester.results import Outcome
from harvester.urls import host_of

_ASK_AGAIN = 0.25  # another worker's hold usually ends long before it runs out
_LONGEST_SLEEP = 1.0  # so that closing is noticed
_LEDGER_THREADS = 2  # a ledger in a database blocks, which the event loop must not


@dataclass(frozen=True, slots=True)
class Turn:
    host: str
    delay: float
    queue: asyncio.Lock


class HostTurns:
    def __init__(self, crawler: Crawler) -> None:
        self._ledger: HostLedger = crawler.spider.ledger  # type: ignore[union-attr]
        self._delay: float = crawler.settings["CRAWL_DELAY"]
        self._threads = ThreadPoolExecutor(_LEDGER_THREADS, "harvester-ledger")
        # This process's requests queue here, so that only one of them asks the ledger about a host.
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._held: dict[Request, Turn] = {}
        self._is_closed = False
        crawler.signals.connect(self._close, closing_signal)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not request.meta.get("within_turn"):
            await self._take(request, max(self._delay, request.meta.get("crawl_delay", 0)))

    async def process_response(self, request: Request, response: Response) -> Response:
        await self._give_back(request, asked_pause(response) or 0)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        await self._give_back(request)

    async def pause(self, request: Request, seconds: float) -> None:
        """Keep the request's host free of requests for a while, without sending it."""
        if seconds > self._delay:
            await self._take(request, self._delay)
            await self._give_back(request, seconds)

    async def _take(self, request: Request, delay: float) -> None:
        host, run = host_of(request.url), request.meta.get("spider_run")
        patience = run.seconds_left() if run else MAX_WAIT
        queue = self._queues.setdefault(host, asyncio.Lock())
        try:
            async with asyncio.timeout(patience):
                await queue.acquire()
        except TimeoutError:
            raise _busy(host, MAX_WAIT) from None
        try:
            await self._hold(host, delay, run)
        except BaseException:
            queue.release()
            raise
        self._held[request] = Turn(host, delay, queue)

    async def _hold(self, host: str, delay: float, run: SpiderRun | None) -> None:
        patience = min(max(MAX_WAIT, delay + 1), run.seconds_left() if run else MAX_WAIT)
        give_up = time.monotonic() + patience
        while not self._is_closed:
            wait = await asyncio.wrap_future(self._threads.submit(self._acquire, host, run))
            if wait <= 0:
                return
            if wait > patience or time.monotonic() > give_up:
                raise _busy(host, wait)
            await asyncio.sleep(min(wait, _LONGEST_SLEEP if wait <= delay else _ASK_AGAIN))
        raise Closed

    def _acquire(self, host: str, run: SpiderRun | None) -> float:
        """Return the ledger's answer. This is the last moment at which a caller can stop a request."""
        wait = self._ledger.acquire(host, MAX_HOLD)
        if wait <= 0 and (self._is_closed or (run and not run.control.is_wanted())):
            self._ledger.release(host, 0)
            raise Withdrawn
        return wait

    async def _give_back(self, request: Request, pause: float = 0) -> None:
        if turn := self._held.pop(request, None):
            try:
                released = self._threads.submit(self._ledger.release, turn.host, max(turn.delay, pause))
                await asyncio.wrap_future(released)
            finally:
                turn.queue.release()

    async def _close(self) -> None:
        self._is_closed = True
        await asyncio.gather(*map(self._give_back, list(self._held)), return_exceptions=True)


def _busy(host: str, seconds: float) -> FetchError:
    message = f"{host} is busy or paused for another {seconds:.0f} seconds."
    return FetchError(Outcome.RATE_LIMITED, message, host=host, retry_after=seconds)
