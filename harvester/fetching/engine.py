"""A Scrapy engine that any thread can ask for a download."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import Future, wait
from importlib.metadata import version
from ipaddress import ip_network
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from harvester.errors import Closed
from harvester.extraction import MAX_PAGE_BYTES
from harvester.fetching.handler import GuardedHandler
from harvester.fetching.middleware import NetworkFailures
from harvester.fetching.reactor import reactor_loop
from harvester.limits import MAX_CONNECTIONS
from harvester.options import Options

AGENT = "newswinnow"
_CLOSE_SECONDS = 1.5

# With no handler at all, logging would print Scrapy's warnings to standard error.
logging.getLogger("scrapy").addHandler(logging.NullHandler())


def user_agent(options: Options) -> str:
    contact = f"; +{' '.join(options.contact.split())}" if options.contact else ""
    return f"{AGENT}/{version(AGENT)} (news monitor{contact})"


def _settings(options: Options) -> dict[str, Any]:
    """Every component is listed, so none of Scrapy's defaults (consoles, `file:`, proxies) can be on."""
    return {
        "ALLOW_NETWORKS": [ip_network(network) for network in options.allow_networks],
        "EXTENSIONS_BASE": {},
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "SPIDER_MIDDLEWARES_BASE": {},
        "DOWNLOAD_HANDLERS_BASE": {"http": GuardedHandler, "https": GuardedHandler},
        "DOWNLOADER_MIDDLEWARES_BASE": {
            "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
            "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
            "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
            NetworkFailures: 700,
        },
        "USER_AGENT": user_agent(options),
        "DOWNLOAD_TIMEOUT": options.request_timeout,
        "DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES,
        # The ledger paces each host and the callers' threads bound the rest, so Scrapy need queue nothing.
        "CONCURRENT_REQUESTS": 0,
        "CONCURRENT_REQUESTS_PER_DOMAIN": MAX_CONNECTIONS,
        "RESPONSE_MAX_ACTIVE_SIZE": 0,
        "STATS_CLASS": "scrapy.statscollectors.DummyStatsCollector",
        "LOG_VERSIONS": [],
    }


class _StandingSpider(Spider):
    """Keeps the engine open for requests that arrive from other threads."""

    name = AGENT

    async def start(self) -> AsyncIterator[Request]:
        yield await asyncio.Future()


class Engine:
    def __init__(self, options: Options, settings: Mapping[str, Any]) -> None:
        self.closed = threading.Event()
        self._loop = reactor_loop()
        self._waiting: set[Future[Response]] = set()
        self._lock = threading.Lock()
        self._crawler = Crawler(_StandingSpider, {**_settings(options), **settings})
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()

    def download(self, request: Request) -> Response:
        """Block until the response has come."""
        with self._lock:
            if self.closed.is_set():
                raise Closed
            answer = asyncio.run_coroutine_threadsafe(
                self._crawler.engine.download_async(request), self._loop
            )
            self._waiting.add(answer)
        try:
            return answer.result()
        except Exception:
            if self.closed.is_set():
                raise Closed from None
            raise
        finally:
            with self._lock:
                self._waiting.remove(answer)
            del answer  # an error's traceback holds this frame, and the future holds the error

    def close(self) -> None:
        with self._lock:
            if self.closed.is_set():
                return
            self.closed.set()
            waiting = list(self._waiting)
        stopped = asyncio.run_coroutine_threadsafe(self._crawler.stop_async(mode="fast"), self._loop)
        wait([stopped], _CLOSE_SECONDS)
        for answer in waiting:
            answer.cancel()

    async def _start(self) -> None:
        started: asyncio.Future[None] = asyncio.Future()

        def on_start() -> None:
            started.set_result(None)

        self._crawler.signals.connect(on_start, signals.engine_started)
        self._crawl = asyncio.create_task(self._crawler.crawl_async())
        done, _ = await asyncio.wait([started, self._crawl], return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
