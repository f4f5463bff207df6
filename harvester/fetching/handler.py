"""Scrapy's download handlers for http and https, on libcurl.

Scrapy's own handlers cannot be held to the addresses that the guard has checked, and refuse sloppy
responses that browsers read.
"""

import asyncio
import os
import ssl
import sys
from contextlib import closing
from datetime import UTC, datetime
from hashlib import sha1
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import certifi
import pycurl
from scrapy import Request, signals
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.httpobj import urlparse_cached

from harvester.fetching.backlog import ParsingBacklog, leave_backlog
from harvester.fetching.errors import FetchError, garbled, timed_out, too_large, unreachable
from harvester.limits import MAX_CONNECTIONS
from harvester.results import Outcome, ServedResponse
from harvester.urls import host_of

_NEVER_READ = ("image/", "audio/", "video/", "application/pdf")
_BYTES_IN_MEMORY = 256 << 10  # of a body that is arriving
_OTHER_FILES = 128  # that the process may have open beside its connections


class CurlHandler(BaseDownloadHandler):
    """Checks certificates, ignores proxy variables, and stops a body at its limit."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        connections = _connection_limit()
        self._room = asyncio.Semaphore(connections)  # waiting here does not count towards the timeout
        self._multi = pycurl.AsyncCurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, connections)
        self._multi.setopt(pycurl.M_MAX_TOTAL_CONNECTIONS, connections)
        self._roots = ssl.get_default_verify_paths().cafile or certifi.where()
        self._backlog = ParsingBacklog()
        crawler.signals.connect(leave_backlog, signals.request_scheduled)

    async def download_request(self, request: Request) -> Response:
        async with self._room:
            if (sink := request.meta.get("body_sink")) is not None:
                sink.truncate(sink.seek(0))  # which a redirect's body may have filled
                return (await self._transfer(request, sink)).response(request, b"")
            with SpooledTemporaryFile(_BYTES_IN_MEMORY) as body:
                head = await self._transfer(request, body)
                await self._backlog.enter(request)
                body.seek(0)
                return head.response(request, body.read())

    async def _transfer(self, request: Request, body: IO[bytes]) -> "_ReceivedHead":
        head = _ReceivedHead()
        with closing(pycurl.Curl()) as curl:
            curl.setopt(pycurl.HEADERFUNCTION, head.take_header)
            curl.setopt(pycurl.WRITEFUNCTION, body.write)
            for option, value in self.curl_options(request).items():
                curl.setopt(option, value)
            try:
                await self._multi.perform(curl)
            except pycurl.error as error:
                if not head.is_media:
                    raise _explained(request, *error.args, has_begun=body.tell() > 0) from None
        return head

    def curl_options(self, request: Request) -> dict[int, Any]:
        headers = [name + b": " + value for name, values in request.headers.items() for value in values]
        options = {
            pycurl.URL: request.url,
            pycurl.HTTP_VERSION: pycurl.CURL_HTTP_VERSION_1_1,
            pycurl.HTTPHEADER: [*headers, b"Expect:"],
            pycurl.TIMEOUT_MS: max(int(request.meta["download_timeout"] * 1000), 1),
            pycurl.MAXFILESIZE_LARGE: request.meta["download_maxsize"],
            pycurl.CAINFO: self._roots,
            pycurl.CAPATH: os.environ.get("SSL_CERT_DIR"),
            pycurl.PROXY: request.meta.get("proxy") or "",
            pycurl.NOPROXY: "",
        }
        if request.method == "HEAD":
            options[pycurl.NOBODY] = True
        elif request.method != "GET":
            options |= {pycurl.POSTFIELDS: request.body, pycurl.CUSTOMREQUEST: request.method}
        return options

    async def close(self) -> None:
        await self._multi.aclose()


class GuardedHandler(CurlHandler):
    """Connects only to the addresses that the guard has put on the request, or to the proxy."""

    def curl_options(self, request: Request) -> dict[int, Any]:
        addresses = request.meta.pop("allowed_addresses")
        if request.meta.get("proxy"):
            return super().curl_options(request)
        url = urlparse_cached(request)
        port = url.port or (443 if url.scheme == "https" else 80)
        listed = ",".join(f"[{address}]" if ":" in address else address for address in addresses)
        # No DNS server knows this name, so a changed answer cannot slip in between check and use.
        name = f"{sha1(str(sorted(addresses)).encode()).hexdigest()}.invalid"
        pinned = {pycurl.CONNECT_TO: [f"::{name}:{port}"], pycurl.RESOLVE: [f"+{name}:{port}:{listed}"]}
        return super().curl_options(request) | pinned


class _ReceivedHead:
    """The head of one response, as libcurl hands it over."""

    def __init__(self) -> None:
        self.status, self.reason, self.is_media = 0, "", False
        self.headers: list[tuple[str, str]] = []
        self.served_at = datetime.now(UTC)

    def take_header(self, raw: bytes) -> int | None:
        """Note one line of the head. Returning 0 ends the transfer."""
        line = raw.decode("latin-1").strip()
        if line[:5].upper() == "HTTP/":  # again after an interim response, or a proxy's
            status, _, self.reason = line.partition(" ")[2].strip().partition(" ")
            self.status, self.headers = int(status[:3]) if status[:3].isdecimal() else 0, []
            self.served_at = datetime.now(UTC)
        elif line:
            name, _, value = (part.strip() for part in line.partition(":"))
            self.headers.append((name, value))
            self.is_media |= name.lower() == "content-type" and value.lower().startswith(_NEVER_READ)
        return 0 if self.is_media and not line else None

    def response(self, request: Request, body: bytes) -> Response:
        if not self.status:
            raise garbled(request.url)
        request.meta["served_head"] = ServedResponse(
            request.url, self.status, self.reason, tuple(self.headers), b"", self.served_at
        )
        headers = Headers([(name.encode("latin-1"), value.encode("latin-1")) for name, value in self.headers])
        return responsetypes.from_args(headers, body=body)(request.url, self.status, headers, body)


def proxy_advice(request: Request) -> str | None:
    """Return the option to suggest for a failed connection, where the machine seems to need a proxy."""
    is_expected = any(name.lower() in ("http_proxy", "https_proxy") for name in os.environ)
    return "proxy" if is_expected or request.meta.get("proxy") else None


def _explained(request: Request, code: int, detail: str, *, has_begun: bool) -> FetchError:
    host = host_of(request.url)
    match code:
        case pycurl.E_FILESIZE_EXCEEDED:
            return too_large(request.url, request.meta["download_maxsize"])
        case pycurl.E_OPERATION_TIMEDOUT:
            return timed_out(host, request.meta["download_timeout"])
        case pycurl.E_PEER_FAILED_VERIFICATION | pycurl.E_SSL_CACERT_BADFILE:
            reason = detail.rpartition(": ")[2].rstrip(".")
            if "local issuer" in reason:
                reason += "; the server omits an intermediate certificate, or its authority is not trusted"
            message = f"{host} has a certificate that cannot be trusted: {reason}."
            return FetchError(Outcome.BAD_CERTIFICATE, message, host=host)
        case pycurl.E_SSL_CONNECT_ERROR:
            return unreachable(host, "the TLS handshake failed")
        case _ if request.meta.get("proxy") and not has_begun:
            return unreachable(host, f"the connection through the proxy failed ({detail})", "proxy")
        case pycurl.E_COULDNT_CONNECT | pycurl.E_COULDNT_RESOLVE_HOST:
            return unreachable(host, "the connection failed", proxy_advice(request))
        case pycurl.E_URL_MALFORMAT:
            return FetchError(Outcome.REFUSED_ADDRESS, f"{request.url} is not a web address.")
    return garbled(request.url)


def _connection_limit() -> int:
    """Return how many connections may be open, after raising the limit on open files as far as needed."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS // 4  # its selector watches 512 sockets at most
    import resource

    needed = 2 * MAX_CONNECTIONS + _OTHER_FILES  # each tries IPv6 and IPv4 at once, or fills a file
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max((allowed - _OTHER_FILES) // 2, 8)
