"""The harvester as callers see it: a thin layer that starts spiders and waits for them."""

import asyncio
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import replace
from datetime import UTC, datetime
from typing import IO, Any, Self, TypeVar

from scrapy import Spider

from harvester.article import Article
from harvester.discovery.own_spiders import discovery_of, load_spider
from harvester.discovery.spider import DiscoverySpider
from harvester.errors import HarvesterError
from harvester.fetching.downloads import DownloadSpider
from harvester.fetching.engine import Engine
from harvester.fetching.ledger import HostLedger, MemoryLedger
from harvester.fetching.runs import SpiderRun
from harvester.fetching.spider import ArticleSpider
from harvester.options import Options, RunControl, Source
from harvester.results import Discovery, FetchedPage, Link, Problem
from harvester.urls import host_of, source_url, url_key

T = TypeVar("T")

_DEFAULTS = Options()
_UNSTEERED = RunControl()


class Harvester:
    """Finds and fetches articles. Any number of threads may call it at once.

    The web's failures come back as a `Problem`. Only mistakes in the caller's code and `Closed` are raised.
    """

    def __init__(self, options: Options = _DEFAULTS, ledger: HostLedger | None = None) -> None:
        self._proxies = _by_address(options.source_proxies)
        self._spiders = {key: load_spider(name) for key, name in _by_address(options.source_spiders).items()}
        self._engine = Engine(options, ledger or MemoryLedger())

    def discover(self, source: Source, memory: Mapping[str, Any] | None = None) -> Discovery:
        """Poll a source for links. With the `memory` of its last poll, what has not changed is left out."""
        return self.submit_discover(source, memory, RunControl(robots_since=datetime.now(UTC))).result()

    def fetch(self, url: str | Link, source: Source | None = None) -> FetchedPage:
        """Read one article. A `Link` brings along what its feed said, and a source its settings."""
        return self.submit_fetch(url, source).result()

    def download(self, url: str, file: IO[bytes], max_bytes: int, seconds: float) -> Problem | None:
        """Write an address's body to a file, gzipped if the server sends it so. Return what went wrong."""

        async def save() -> Problem | None:
            run = await self._run(DownloadSpider(url, file, max_bytes, seconds), Source(url), _UNSTEERED)
            return next(iter(run.items), None)

        return self._engine.submit(save).result()

    def submit_discover(
        self,
        source: Source,
        memory: Mapping[str, Any] | None = None,
        control: RunControl = _UNSTEERED,
        *,
        in_full: bool = False,
    ) -> Future[Discovery]:
        """Return the future of `discover` at once. A poll `in_full` also gives what has not changed."""
        source = _checked(source)

        async def poll() -> Discovery:
            if own := _for_source(self._spiders, source):
                spider = own.from_crawler(self._engine.crawler, name=getattr(own, "name", own.__name__))
                spider.start_urls = spider.start_urls or [source.url]
                run = await self._run(spider, source, control)
                return await asyncio.to_thread(discovery_of, run, source)
            spider = DiscoverySpider(source, memory, in_full=in_full, can_render=self._engine.can_render)
            return (await self._run(spider, source, control)).items[0]

        return self._engine.submit(poll)

    def submit_fetch(
        self, url: str | Link, source: Source | None = None, control: RunControl = _UNSTEERED
    ) -> Future[FetchedPage]:
        """Return the future of `fetch` at once."""
        link, source = Link(url) if isinstance(url, str) else url, source and _checked(source)

        async def read() -> FetchedPage:
            spider = ArticleSpider(link, source, can_render=self._engine.can_render)
            page: FetchedPage = (await self._run(spider, source, control)).items[0]
            self._engine.crawler.stats.inc_value(f"harvester/outcome/{page.outcome}")
            return page

        return self._engine.submit(read)

    @property
    def stats(self) -> dict[str, Any]:
        """Scrapy's counters so far, and one for each outcome of a page."""
        return dict(self._engine.crawler.stats.get_stats())

    def close(self) -> None:
        """Stop at once. Calls in flight raise `Closed`."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _run(self, spider: Spider, source: Source | None, control: RunControl) -> SpiderRun:
        proxy = _for_source(self._proxies, source) if source else None
        run = SpiderRun(self._engine.crawler, spider, control, proxy)
        await run.finish()
        return run


def harvest(source: str | Source, options: Options = _DEFAULTS) -> Iterator[Article]:
    """Yield each article of a site, feed or sitemap as it is asked for. Pages that fail are skipped."""
    source = Source(source) if isinstance(source, str) else source
    with Harvester(options) as harvester:
        found = harvester.discover(source)
        if found.problem:
            raise HarvesterError(found.problem.message)
        seen = set()
        for link in found.links:
            article = None if link.ruled_out else harvester.fetch(link, source).article
            if article and (identity := (url_key(article.url), article.title)) not in seen:
                seen.add(identity)
                yield article


def _checked(source: Source) -> Source:
    return replace(source, url=source_url(source.url))


def _by_address(by_source: Mapping[str, T]) -> dict[str, T]:
    return {url_key(source_url(source)): value for source, value in by_source.items()}


def _for_source(by_address: Mapping[str, T], source: Source) -> T | None:
    """Return the value for the source's very address, or else the one for its host."""
    if not by_address:
        return None
    return by_address.get(url_key(source.url)) or by_address.get(url_key(f"//{host_of(source.url)}"))
