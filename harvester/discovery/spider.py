"""The spider that polls a source: it asks for one address at a time, and its callbacks read what comes."""

import asyncio
from collections.abc import AsyncIterator, Callable, Generator, Mapping
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import urljoin

from scrapy import Request, Spider
from scrapy.http import Response
from twisted.python.failure import Failure

from harvester import limits
from harvester.discovery.documents import ChannelResponse, read_as_feed, read_as_page, read_page_links
from harvester.discovery.memory import Memory
from harvester.discovery.poll import Poll
from harvester.discovery.survey import poll_source
from harvester.fetching.errors import FetchError
from harvester.fetching.middlewares.robots import RobotsRules
from harvester.fetching.requests import render_request, web_request
from harvester.options import Render, Source
from harvester.results import Discovery, Outcome

T = TypeVar("T")
Steps = Generator[Request, None, T]  # each request has been answered when the generator goes on


class DiscoverySpider(Spider):
    """Yields one `Discovery`. `poll_source` decides what to ask for, by the methods that return steps."""

    name = "discovery"

    def __init__(
        self, source: Source, saved: Mapping[str, Any] | None, *, in_full: bool, can_render: bool
    ) -> None:
        super().__init__()
        self.poll = Poll(source, Memory.load(saved, source.url), in_full=in_full)
        self._before = Memory.load(saved, source.url)
        self._can_render = can_render
        self._answer: Any = None

    async def start(self) -> AsyncIterator[Request | Discovery]:
        for request in poll_source(self, self._before):
            yield request
        yield await asyncio.to_thread(self.poll.discovery, self._before)

    async def parse_feed(self, response: Response) -> None:
        self._answer = await asyncio.to_thread(read_as_feed, response)

    async def parse_page(self, response: Response, *, may_be_article: bool = False) -> AsyncIterator[Request]:
        """Read what may be a feed or a web page. A page is rendered on request, or if it has no links."""
        self._answer = page = await asyncio.to_thread(read_as_page, response, may_be_article=may_be_article)
        if page.links:
            is_empty = self._can_render and not page.links.articles and not page.links.feeds
            if self.poll.source.render is Render.ALWAYS or (
                self.poll.source.render is Render.AUTO and is_empty
            ):
                yield render_request(response, self.parse_rendered, errback=self.note_rendering_failure)

    async def parse_rendered(self, response: Response) -> None:
        self._answer = replace(self._answer, links=await asyncio.to_thread(read_page_links, response))

    def parse_robots(self, response: Response) -> None:
        self._answer = RobotsRules.read(response.body).sitemaps

    def note_failure(self, failure: Failure) -> None:
        self._answer = failure.value

    def note_rendering_failure(self, failure: Failure) -> None:
        self.poll.failures[self._answer.url] = failure.value  # type: ignore[assignment]

    def open_page(self, url: str, *, may_be_article: bool = False) -> Steps[ChannelResponse]:
        """Return the page or feed at an address, or raise a `FetchError`."""
        return self._ask(url, self.parse_page, cb_kwargs={"may_be_article": may_be_article})

    def sitemaps_in_robots(self, home: str) -> Steps[list[str]]:
        return self._ask(urljoin(home, "/robots.txt"), self.parse_robots)

    def read_channel(self, url: str, depth: int = 0) -> Steps[bool]:
        """Take the links of a feed, a sitemap or a known listing, and return whether that worked."""
        poll = self.poll
        if url in poll.known:
            return True
        before = poll.memory.known.get(url)
        callback = self.parse_page if before and before.is_page else self.parse_feed
        try:
            answer: ChannelResponse = yield from self._ask(url, callback, headers=poll.validators(url))
            if answer.is_unchanged and before:
                poll.known[url] = before
            elif answer.feed:
                poll.take_feed(url, answer, depth)
            elif answer.links:
                return poll.take_listing(url, answer)
            else:
                raise FetchError(Outcome.NO_ARTICLES, f"{url} is not a feed or a sitemap.")
        except FetchError as error:
            poll.failures[url] = error
            return False
        del answer  # a sitemap is large, and its children may take minutes
        yield from self.read_children(url, depth)
        return True

    def read_children(self, index: str, depth: int = 0) -> Steps[None]:
        """Read those of an index's sitemaps that may have changed."""
        poll = self.poll
        for rank, (url, date) in enumerate(poll.known[index].children.items()):
            if poll.is_settled(url, rank, date):
                poll.known[url] = poll.memory.known[url]
            elif (yield from self.read_channel(url, depth + 1)):
                poll.known[url].read_as_of = date

    def _ask(self, url: str, callback: Callable[..., Any], **arguments: Any) -> Steps[Any]:
        self.poll.spend_request(url)
        meta = {"download_maxsize": limits.MAX_FEED_BYTES}
        yield web_request(url, callback, errback=self.note_failure, meta=meta, **arguments)
        answer, self._answer = self._answer, None
        if isinstance(answer, FetchError):
            raise answer
        if isinstance(answer, ChannelResponse):
            self.poll.crawl_delay = answer.crawl_delay
        return answer
