"""robots.txt, as RFC 9309 reads it.

Scrapy's middleware allows everything after a server error, and keeps the rules for ever.
"""

import asyncio
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Self

from cachetools import TTLCache
from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from harvester.fetching.errors import FetchError
from harvester.fetching.middlewares.turns import HostTurns
from harvester.fetching.responses import check_status
from harvester.limits import MAX_CRAWL_DELAY, MAX_ROBOTS_BYTES
from harvester.options import AGENT
from harvester.results import Outcome, Problem
from harvester.urls import host_of, web_url

_KEEP_SECONDS = 6 * 3600
_KEEP_CHARACTERS = 64 << 20
_ENTRY_OVERHEAD = 1000
_UNAVAILABLE = (Outcome.NOT_FOUND, Outcome.BLOCKED, Outcome.TOO_MANY_REDIRECTS)
_NAMED_AGENT = re.compile(r"^[ \t]*user-agent[ \t]*:[ \t]*([a-z_-]+).*", re.IGNORECASE | re.MULTILINE)


@lru_cache(maxsize=1024)  # parsed rules take many times the memory of their text
def _parse(text: str) -> Protego:
    """Protego matches agents by prefix, and would give us the rules for "news". The RFC compares tokens."""
    lines = "\n".join(text.splitlines())
    return Protego.parse(
        _NAMED_AGENT.sub(lambda line: f"user-agent: {AGENT if line[1].lower() == AGENT else 'other'}", lines)
    )


@dataclass(frozen=True, slots=True)
class RobotsRules:
    text: str = ""
    read_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @classmethod
    def read(cls, body: bytes) -> "RobotsRules":
        return cls(body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace"))

    def allows(self, url: str) -> bool:
        return _parse(self.text).can_fetch(url, AGENT)

    @property
    def delay(self) -> float:
        return min(_parse(self.text).crawl_delay(AGENT) or 0, MAX_CRAWL_DELAY)

    @property
    def sitemaps(self) -> list[str]:
        return list(_parse(self.text).sitemaps)


class RobotsTxt:
    """Refuses what the rules forbid, and answers a spider's own request for the file from its cache."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._known: TTLCache[str, RobotsRules] = TTLCache(
            _KEEP_CHARACTERS, _KEEP_SECONDS, getsizeof=lambda rules: len(rules.text) + _ENTRY_OVERHEAD
        )
        self._loading: dict[str, asyncio.Future[RobotsRules | Problem | None]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if request.meta.get("is_robotstxt_request") or request.meta.get("within_turn"):
            return None
        parts, run = urlparse_cached(request), request.meta.get("spider_run")
        if not web_url(request.url):
            raise FetchError(Outcome.REFUSED_ADDRESS, f"{request.url[:100]} is not a web address.")
        url = f"{parts.scheme}://{parts.netloc.lower()}/robots.txt"
        rules = self._known.get(url) or await self._shared_load(url, request)
        if request.url == url:
            return Response(url, body=rules.text.encode())
        since = run and run.control.robots_since
        if since and rules.read_at < since and not rules.allows(request.url):
            rules = await self._shared_load(url, request)
        if not rules.allows(request.url):
            raise FetchError(Outcome.ROBOTS, f"The site's robots.txt forbids fetching {request.url}.")
        request.meta["crawl_delay"] = rules.delay
        return None

    async def _shared_load(self, url: str, request: Request) -> RobotsRules:
        """Return freshly read rules. Requests that need them together share one download, or its failure."""
        while loading := self._loading.get(url):
            match await asyncio.shield(loading):
                case RobotsRules() as rules:
                    return rules
                case Problem(outcome, message, _, retry_after, option):
                    # Not the same exception again: Scrapy clears the frames in a handled one's traceback.
                    raise FetchError(
                        outcome, message, host=host_of(url), retry_after=retry_after, option=option
                    )
        loading = self._loading[url] = asyncio.Future()
        shared: RobotsRules | Problem | None = None  # stays None if this request's caller withdraws it
        try:
            shared = await self._load(url, request)
            return shared
        except FetchError as error:
            shared = error.problem
            raise
        finally:
            self._loading.pop(url).set_result(shared)

    async def _load(self, url: str, request: Request) -> RobotsRules:
        meta = {name: value for name, value in request.meta.items() if name in ("spider_run", "proxy")}
        asking = Request(url, meta={**meta, "is_robotstxt_request": True, "dont_merge_cookies": True})
        rules = await self._download(asking)
        turns = self._crawler.get_downloader_middleware(HostTurns)
        assert turns
        await turns.pause(asking, rules.delay)  # it also holds after the request that told us of it
        self._known[url] = rules
        return rules

    async def _download(self, request: Request) -> RobotsRules:
        try:
            response = await self._crawler.engine.download_async(request)
            check_status(response)
        except FetchError as error:
            if error.problem.outcome in _UNAVAILABLE:
                return RobotsRules()  # "unavailable" allows everything; after a server error, nothing is
            error.host = host_of(request.url)
            raise
        return RobotsRules.read(response.body)
