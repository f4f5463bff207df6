"""One run of one spider, on an engine that many share.

A Scrapy crawler serves one spider, and takes too long to start for each poll and each page. So a run tags
its spider's requests, gathers its items, and ends when the last of its requests has been answered.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from inspect import isawaitable
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from harvester import limits
from harvester.fetching.backlog import leave_backlog
from harvester.fetching.errors import FetchError
from harvester.fetching.responses import check_status
from harvester.options import RunControl
from harvester.results import Outcome

closing_signal = object()  # sent before the engine stops, which waits for the requests in the middlewares


class SpiderRun:
    """An error status reaches the errback as a `FetchError`, and so does one that a callback raises."""

    def __init__(self, crawler: Crawler, spider: Spider, control: RunControl, proxy: str | None) -> None:
        self.control = control
        self.items: list[Any] = []
        self.errors: dict[str, FetchError] = {}  # of the requests that had no errback, or were never sent
        self._crawler, self._spider, self._proxy = crawler, spider, proxy
        self._deadline = time.monotonic() + limits.RUN_SECONDS
        self._seen: set[tuple[str, str, bytes]] = set()
        self._sent = self._unanswered = 0
        self._idle: asyncio.Future[None] = asyncio.Future()

    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    async def finish(self) -> None:
        """Run the spider to its end. `start` is asked for more only once all before has been answered."""
        try:
            async for output in self._spider.start():
                if request := self._take(output):
                    self._idle = asyncio.Future()
                    self._crawler.engine.crawl(request)
                    await self._idle
        finally:
            if cookies := self._crawler.get_downloader_middleware(CookiesMiddleware):
                cookies.jars.pop(id(self), None)

    def _take(self, output: Any) -> Request | None:
        """Keep an item. Return a request, made this run's own, if it is to be sent."""
        if not isinstance(output, Request):
            self.items += arg_to_iter(output)
            return None
        identity = (output.method, output.url, output.body)
        if identity in self._seen and not output.dont_filter:
            return None
        self._seen.add(identity)
        if self._sent >= limits.RUN_REQUESTS:
            message = f"The spider asks for more than {limits.RUN_REQUESTS} addresses in one poll."
            self.errors[output.url] = FetchError(Outcome.OVER_LIMIT, message)
            return None
        self._sent += 1
        self._unanswered += 1
        output.meta.update(spider_run=self, cookiejar=id(self))
        if self._proxy:
            output.meta.setdefault("proxy", self._proxy)
        # A copy of an earlier request has these already.
        if output.callback != self._on_response:
            output.meta["spider_callback"], output.callback = output.callback, self._on_response
        if output.errback != self._on_failure:
            output.meta["spider_errback"], output.errback = output.errback, self._on_failure
        return output

    def _on_response(self, response: Response, **kwargs: Any) -> AsyncIterator[Request]:
        return self._pass_on(response.request, self._call_callback(response, kwargs))

    def _on_failure(self, failure: Failure) -> AsyncIterator[Request]:
        request = vars(failure)["request"]
        return self._pass_on(request, self._call_errback(request, failure.value))

    async def _pass_on(self, answered: Any, outputs: AsyncIterator[Any]) -> AsyncIterator[Request]:
        """Hand a callback's requests to the scheduler. An unexpected error ends the run, and is raised."""
        try:
            async for output in outputs:
                if not self._idle.done() and (request := self._take(output)):
                    yield request
        except Exception as error:
            if not self._idle.done():
                self._idle.set_exception(error)
        leave_backlog(answered)
        self._unanswered -= 1
        if not self._unanswered and not self._idle.done():
            self._idle.set_result(None)

    async def _call_callback(self, response: Response, kwargs: dict[str, Any]) -> AsyncIterator[Any]:
        callback = response.meta["spider_callback"] or self._spider.parse
        try:
            check_status(response)
            async for output in _outputs(callback, response, **kwargs):
                yield output
        except FetchError as error:
            async for output in self._call_errback(response.request, error, response):
                yield output

    async def _call_errback(
        self, request: Any, error: Any, response: Response | None = None
    ) -> AsyncIterator[Any]:
        if isinstance(error, IgnoreRequest):
            error = FetchError(Outcome.EXCLUDED, f"A middleware leaves out {request.url}.")
        elif not isinstance(error, FetchError):
            raise error
        if errback := request.meta["spider_errback"]:
            failure = Failure(error)
            vars(failure).update(request=request, response=response)
            async for output in _outputs(errback, failure):
                yield output
        else:
            self.errors[request.url] = error


async def _outputs(callback: Callable[..., Any], *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
    """Yield what a callback gives, in any of the ways that Scrapy allows."""
    result = callback(*args, **kwargs)
    if isawaitable(result):
        result = await result
    async for output in (
        result if isinstance(result, AsyncIterator) else as_async_generator(arg_to_iter(result))
    ):
        yield output
