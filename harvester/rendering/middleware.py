"""The downloader middleware that answers a request for a rendering."""

import asyncio
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from harvester.extraction.markup.text import decoded
from harvester.fetching.errors import FetchError
from harvester.fetching.responses import UTF8_HTML, header
from harvester.limits import MAX_RENDERS
from harvester.rendering import Renderer
from harvester.results import Outcome


class Rendering:
    """Comes after the host's turn, or pages that wait for a slow host would take up every renderer."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._renderer: Renderer | None = crawler.spider.renderer  # type: ignore[union-attr]
        self._room = asyncio.Semaphore(MAX_RENDERS)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if (page := request.meta.pop("render", None)) is None:
            return None
        if self._renderer is None:
            message = "The source asks for rendering, but no renderer is set."
            raise FetchError(Outcome.RENDERER_DOWN, message, option="renderer")

        async def download(inner: Request) -> Response:
            """Download what a script asks for, within the page's own turn at the host."""
            inner.meta["within_turn"] = True
            if "proxy" in request.meta and "download_handler" not in inner.meta:
                inner.meta["proxy"] = request.meta["proxy"]
            return await self._crawler.engine.download_async(inner)

        async with self._room:
            html = decoded(page.body, header(page, "Content-Type"))
            rendered = await self._renderer.render(page.url, html, download)
        return HtmlResponse(
            page.url, headers={"Content-Type": UTF8_HTML}, body=rendered.encode(errors="replace")
        )
