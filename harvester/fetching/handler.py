"""Scrapy's download handlers for http and https.

Its own handlers offer no hook between resolving a name and connecting, which is where the guard belongs.
"""

import ssl
from datetime import UTC, datetime
from functools import partial

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import _TCPConnector
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from yarl import URL

from harvester.fetching.failure import too_large
from harvester.fetching.guard import guarded_socket
from harvester.limits import MAX_CONNECTIONS
from harvester.results import ServedResponse

_NEVER_READ = ("image/", "audio/", "video/", "application/pdf")
_MAX_HEADER_BYTES = 64 << 10  # content security policies outgrow the default of 8 KiB


class HttpHandler(BaseDownloadHandler):
    """Checks certificates, ignores proxy variables, and stops a body at its limit as it is decompressed."""

    def __init__(self, crawler: Crawler, socket_factory: aiohttp.SocketFactoryType | None = None) -> None:
        super().__init__(crawler)
        # c-ares needs no threads, so a slow name delays no other.
        self._resolver = aiohttp.AsyncResolver()
        self._session = aiohttp.ClientSession(
            # Unlike aiohttp's connector, Scrapy's counts idle connections towards the limit.
            connector=_TCPConnector(
                limit=MAX_CONNECTIONS,
                resolver=self._resolver,
                socket_factory=socket_factory,
                ssl=ssl.create_default_context(),
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            max_field_size=_MAX_HEADER_BYTES,
        )

    async def download_request(self, request: Request) -> Response:
        limit = request.meta.get("download_maxsize") or self.crawler.settings["DOWNLOAD_MAXSIZE"]
        async with self._session.request(
            request.method,
            URL(request.url, encoded=True),
            headers=[(name.decode(), values[0].decode()) for name, values in request.headers.items()],
            data=request.body or None,
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=request.meta["download_timeout"]),
        ) as answer:
            body = bytearray()
            if not answer.content_type.startswith(_NEVER_READ):
                async for chunk in answer.content.iter_any():
                    body += chunk
                    if len(body) > limit:
                        raise too_large(request.url, limit)
            headers = tuple(
                (name.decode("latin-1"), value.decode("latin-1")) for name, value in answer.raw_headers
            )
            request.meta["served"] = ServedResponse(
                request.url, answer.status, answer.reason or "", headers, bytes(body), datetime.now(UTC)
            )
            return Response(request.url, answer.status, Headers(answer.raw_headers), bytes(body))

    async def close(self) -> None:
        await self._session.close()
        await self._resolver.close()


class GuardedHandler(HttpHandler):
    """Connects only where the address guard allows."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler, partial(guarded_socket, crawler.settings["ALLOW_NETWORKS"]))
