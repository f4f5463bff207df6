"""One Scrapy crawler, on which any thread can run spiders."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from typing import Any, TypeVar

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from harvester.errors import Closed
from harvester.fetching.ledger import HostLedger
from harvester.fetching.reactor import reactor_loop
from harvester.fetching.runs import closing_signal
from harvester.fetching.settings import scrapy_settings
from harvester.options import AGENT, Options
from harvester.rendering import load_renderer

T = TypeVar("T")

_CLOSE_SECONDS = 1.5

# With no handler at all, logging would print Scrapy's warnings to standard error.
logging.getLogger("scrapy").addHandler(logging.NullHandler())


class Engine:
    def __init__(self, options: Options, ledger: HostLedger) -> None:
        renderer = load_renderer(options)
        settings = scrapy_settings(options) | (renderer.settings if renderer else {})
        self.can_render = renderer is not None
        self._loop = reactor_loop()
        self._lock = threading.Lock()
        self._is_closed = False
        self._answers: set[Future[Any]] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self.crawler = Crawler(Spider, settings)
        # The crawler's own spider makes no request. Middlewares find on it what settings cannot hold.
        starting = self._start(name=AGENT, ledger=ledger, renderer=renderer)
        asyncio.run_coroutine_threadsafe(starting, self._loop).result()

    def submit(self, work: Callable[[], Coroutine[Any, Any, T]]) -> Future[T]:
        """Start a coroutine beside the crawler, and return the future of its result."""
        answer: Future[T] = Future()
        answer.set_running_or_notify_cancel()
        with self._lock:
            if self._is_closed:
                raise Closed
            self._answers.add(answer)
            self._loop.call_soon_threadsafe(self._spawn, work, answer)
        return answer

    def close(self) -> None:
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            unanswered = list(self._answers)
        for answer in unanswered:
            with suppress(InvalidStateError):
                answer.set_exception(Closed())
        wait([asyncio.run_coroutine_threadsafe(self._stop(), self._loop)], _CLOSE_SECONDS)

    def _spawn(self, work: Callable[[], Coroutine[Any, Any, T]], answer: Future[T]) -> None:
        def settle(task: asyncio.Task[T]) -> None:
            self._tasks.discard(task)
            with self._lock:
                self._answers.discard(answer)
            with suppress(InvalidStateError):  # closing has answered already
                if error := Closed() if task.cancelled() else task.exception():
                    answer.set_exception(error)
                else:
                    answer.set_result(task.result())

        task = asyncio.create_task(work())
        self._tasks.add(task)
        task.add_done_callback(settle)

    async def _start(self, **attributes: Any) -> None:
        started: asyncio.Future[None] = asyncio.Future()

        def on_start() -> None:
            started.set_result(None)

        self.crawler.signals.connect(on_start, signals.engine_started)
        self.crawler.signals.connect(_stay_open, signals.spider_idle)
        self._crawl = asyncio.create_task(self.crawler.crawl_async(**attributes))
        done, _ = await asyncio.wait([started, self._crawl], return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()

    async def _stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self.crawler.signals.send_catch_log_async(closing_signal)
        await self.crawler.stop_async(mode="fast")


def _stay_open() -> None:
    raise DontCloseSpider
