"""The spider that goes from an address to the article there, or to the reason why there is none."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from scrapy import Request, Spider
from scrapy.http import Response
from twisted.python.failure import Failure

from harvester.article import Article, PageKind
from harvester.discovery.documents import read_page_links
from harvester.discovery.scope import check_asked, check_served, is_own, ruled_out
from harvester.extraction import MAX_ARTICLE_PAGES, join_pages
from harvester.extraction.kinds.removal_notices import is_removal_notice
from harvester.fetching.errors import FetchError, blocked
from harvester.fetching.feed_evidence import has_more_to_say, with_feed_evidence
from harvester.fetching.requests import render_request, web_request
from harvester.fetching.responses import as_served, extract_response, is_html
from harvester.options import Render, Source
from harvester.results import FetchedPage, Link, Outcome, Problem, ServedResponse
from harvester.urls import clean_url, site_of, web_url

_WITH_TEXT = (PageKind.ARTICLE, PageKind.PARTIAL)
_STANDFIRST = 300  # characters
_TARGET_PARAMETERS = ("url", "u", "q", "target")  # of a link that leads through a redirector


class ArticleSpider(Spider):
    """Yields one `FetchedPage`."""

    name = "article"

    def __init__(self, link: Link, source: Source | None, *, can_render: bool) -> None:
        super().__init__()
        self._link, self._source, self._can_render = link, source, can_render
        self._settings = source or Source(link.url)
        self._url = link.url
        # What the last request gave.
        self._article: Article | None = None
        self._links: tuple[Link, ...] = ()
        self._problem: Problem | None = None
        self._served: ServedResponse | None = None

    async def start(self) -> AsyncIterator[Request | FetchedPage]:
        link = self._link
        try:
            if not (address := web_url(link.url)):
                raise FetchError(Outcome.REFUSED_ADDRESS, f"{link.url[:100]!r} is not a web address.")
            if self._source:
                check_asked(link, self._source)
            if not link.item or link.item.has_page:
                yield self._request(address)
            if self._source and not self._has_text and (target := _embedded_target(address)):
                yield self._request(target)
        except FetchError as error:
            self._problem = error.problem
        page = self._first_page()
        while page.article and page.article.next_page and len(page.responses) < MAX_ARTICLE_PAGES:
            yield self._request(page.article.next_page)
            if not (self._article and self._served) or self._problem:
                break  # the article stays partial
            joined = join_pages(page.article, self._article)
            page = replace(page, article=joined, responses=(*page.responses, self._served))
        if link.item and has_more_to_say(link.item, page.article):
            page = await asyncio.to_thread(with_feed_evidence, page, self._article, link, self._source)
        yield page

    async def parse(self, response: Response) -> AsyncIterator[Request]:
        self._url, self._served = clean_url(response.url), as_served(response)
        if self._source:
            check_served(self._link, self._url, self._source)
        if not is_html(response):
            raise FetchError(Outcome.NOT_HTML, f"{self._url} is not a web page.")
        render = self._settings.render
        if render is not Render.ALWAYS:
            await asyncio.to_thread(self._read, response)
        if render is Render.ALWAYS or (
            render is Render.AUTO and self._can_render and self._is_shell(response)
        ):
            yield render_request(response, self.parse_rendered, errback=self.note_failure)

    async def parse_rendered(self, response: Response) -> None:
        await asyncio.to_thread(self._read, response)

    def note_failure(self, failure: Failure) -> None:
        self._problem = failure.value.problem  # type: ignore[union-attr]
        self._url = clean_url(vars(failure)["request"].url)
        if not self._served and (response := vars(failure)["response"]):
            self._served = as_served(response)

    def _request(self, url: str) -> Request:
        self._article, self._links, self._problem, self._served = None, (), None, None
        return web_request(url, self.parse, errback=self.note_failure)

    def _read(self, response: Response) -> None:
        """Extract the page. A rendering without an article does not replace a plain page with one."""
        article = extract_response(response, self._settings.body_selector)
        if article.kind in _WITH_TEXT or not self._has_text:
            self._article = article
        if self._article and self._article.kind is PageKind.LISTING:
            sites, found = {site_of(self._url)}, read_page_links(response).articles
            self._links = tuple(Link(url, ruled_out=ruled_out(url, self._settings, sites)) for url in found)

    @property
    def _has_text(self) -> bool:
        return self._article is not None and self._article.kind in _WITH_TEXT

    def _is_shell(self, response: Response) -> bool:
        """Return whether scripts seem to fill the page: it has no text, or only a standfirst or a caption."""
        assert self._article
        is_thin = len(self._article.body) < _STANDFIRST and b"<script" in response.body
        is_open = self._article.kind is PageKind.ARTICLE or bool(self._article.claim_reviews)  # no paywall
        return not self._has_text or (is_open and is_thin)

    def _first_page(self) -> FetchedPage:
        page = FetchedPage(
            self._url, problem=self._problem, responses=(self._served,) if self._served else ()
        )
        if self._source and web_url(self._url):
            page = replace(page, other_outlet=not is_own(self._link, self._url, self._source))
        if self._problem:
            return page
        page = replace(page, says_removed=bool(self._article and is_removal_notice(self._article)))
        if self._has_text:
            return replace(page, article=self._article)
        if self._article and self._article.kind is PageKind.BLOCKED:
            return replace(page, problem=blocked(self._url).problem)
        problem = Problem(Outcome.LISTING, f"{self._url} holds no article.")
        return replace(page, problem=problem, links=() if page.other_outlet else self._links)


def _embedded_target(url: str) -> str | None:
    """Return the address that a redirector's link spells out. Its robots.txt often forbids the link."""
    values = (value for name, value in parse_qsl(urlsplit(url).query) if name in _TARGET_PARAMETERS)
    return next(filter(None, map(web_url, values)), None)
