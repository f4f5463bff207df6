"""Rendering by Chromium, through scrapy-playwright.

The browser has no network of its own. What a page asks for, Scrapy fetches, through the address guard.
"""

import asyncio
import logging
import os
import shutil
import time
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from playwright.async_api import Browser, Error, Page, Route
from playwright.async_api import TimeoutError as BrowserTimeout
from scrapy import Request
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod
from scrapy_playwright.provider import PlaywrightBrowserProvider

from harvester.errors import HarvesterError
from harvester.fetching.errors import FetchError
from harvester.fetching.responses import UTF8_HTML
from harvester.fetching.settings import user_agent
from harvester.limits import MAX_HOLD, MAX_RENDER_REQUESTS
from harvester.options import Options
from harvester.rendering import Download
from harvester.results import Outcome
from harvester.urls import web_url

_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_NEEDED = {"script", "xhr", "fetch"}
_OF_THE_TRANSFER = {b"content-encoding", b"content-length", b"transfer-encoding"}
_PARALLEL_REQUESTS = 6
_REQUEST_SECONDS = 8
_SETTLE_SECONDS = 10
# Even a navigation that leads nowhere would stop the page from loading.
_STAY = 'navigation.addEventListener("navigate", e => e.destination.sameDocument || e.preventDefault())'

logging.getLogger("scrapy-playwright").addHandler(logging.NullHandler())


class Chromium:
    def __init__(self, options: Options) -> None:
        names = [options.chromium_path] if options.chromium_path else ["chromium", "chromium-browser"]
        if not (path := next(filter(None, map(shutil.which, names)), None)):
            raise HarvesterError(f"Rendering needs Chromium, and there is no program {names[0]!r}.")
        self._timeout = min(options.request_timeout, MAX_HOLD)
        self._context = {
            "user_agent": user_agent(options),
            "service_workers": "block",
            "accept_downloads": False,
        }
        self.settings: dict[str, Any] = {
            "DOWNLOAD_HANDLERS_BY_NAME": {"chromium": _ChromiumHandler},
            "PLAYWRIGHT_BROWSER_PROVIDER": _Launcher,
            "PLAYWRIGHT_LAUNCH_OPTIONS": {
                "executable_path": path,
                "args": _NO_NETWORK,
                "chromium_sandbox": options.chromium_sandbox and os.geteuid() != 0,
            },
            "PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": 1,
        }

    async def render(self, url: str, html: str, download: Download) -> str:
        meta = {
            "download_handler": "chromium",
            "download_timeout": self._timeout,
            "page_network": partial(_PageNetwork, download, html),
            "playwright": True,
            "playwright_context": uuid4().hex,  # no page sees another's cookies or storage
            "playwright_context_kwargs": self._context,
            "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded"},
            "playwright_page_methods": [PageMethod(_settle)],
        }
        return (await download(Request(url, meta=meta))).text


class _Launcher(PlaywrightBrowserProvider):
    async def start(self) -> None:
        """Playwright's driver is a process of its own, which can wait until a page needs it."""

    async def launch_browser(self) -> Browser:
        await self.close()  # the last browser's driver, which may have died with it
        await super().start()
        return await super().launch_browser()


class _ChromiumHandler(ScrapyPlaywrightDownloadHandler):
    async def download_request(self, request: Request) -> Response:
        request.meta["playwright_page_init_callback"] = self._prepare
        try:
            async with asyncio.timeout(request.meta["download_timeout"]):
                return await super().download_request(request)
        except (TimeoutError, BrowserTimeout):
            raise FetchError(
                Outcome.TIMEOUT, f"Chromium did not finish rendering {request.url} in time."
            ) from None
        except Exception as error:  # a dead driver raises the base class
            self._abandon_browser()
            reason = str(error).partition("\n")[0].rstrip(".")
            option = "chromium_sandbox" if "sandbox" in str(error).replace("--no-sandbox", "") else None
            raise FetchError(Outcome.RENDERER_DOWN, f"Chromium is down: {reason}.", option=option) from None
        finally:
            if wrapper := self.context_wrappers.pop(request.meta["playwright_context"], None):
                with suppress(Exception):
                    await wrapper.context.close()

    async def _prepare(self, page: Page, request: Request) -> None:
        """Called anew when scrapy-playwright tries again after losing a page."""
        await page.add_init_script(_STAY)
        await page.route("**", request.meta["page_network"]().answer)

    def _abandon_browser(self) -> None:
        """Make the next page launch another. scrapy-playwright does that only while its driver lives."""
        if browser := self.__dict__.pop("browser", None):
            browser.remove_listener("disconnected", self._browser_disconnected_callback)


class _PageNetwork:
    """Answers the requests of one page."""

    def __init__(self, download: Download, html: str) -> None:
        self._download = download
        self._html: str | None = html
        self._requests = 0
        self._parallel = asyncio.Semaphore(_PARALLEL_REQUESTS)
        # scrapy-playwright waits for the load event, which requests that hang in turn would put off for good.
        self._deadline = time.monotonic() + _SETTLE_SECONDS

    async def answer(self, route: Route) -> None:
        with suppress(Error):  # the page may close first
            if route.request.is_navigation_request() and self._html is not None:
                html, self._html = self._html, None
                await route.fulfill(body=html, content_type=UTF8_HTML)
            elif route.request.resource_type in _NEEDED:
                await self._fetch(route)
            else:
                await route.fulfill(status=204)

    async def _fetch(self, route: Route) -> None:
        asked = route.request
        self._requests += 1
        if self._requests > MAX_RENDER_REQUESTS or not web_url(asked.url):
            return await route.abort()
        request = Request(asked.url, method=asked.method, headers=asked.headers, body=asked.post_data_buffer)
        request.meta["download_timeout"] = _REQUEST_SECONDS
        try:
            async with self._parallel:
                if time.monotonic() > self._deadline:
                    return await route.abort()
                response = await self._download(request)
        except Exception:  # whatever the cause, the page sees a request that failed
            return await route.abort()
        headers = {
            name.decode(errors="replace"): values[0].decode(errors="replace")
            for name, values in response.headers.items()
            if name.lower() not in _OF_THE_TRANSFER
        }
        return await route.fulfill(status=response.status, headers=headers, body=response.body)


async def _settle(page: Page) -> None:
    """Wait for the page to stop loading. One that never does is read as it stands."""
    with suppress(BrowserTimeout):
        await page.wait_for_load_state("networkidle", timeout=_SETTLE_SECONDS * 1000)
