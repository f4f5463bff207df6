"""The address guard as a middleware: it resolves each host, and tells the handler where it may connect."""

import asyncio
import re
import socket
from contextlib import suppress
from ipaddress import ip_address
from typing import Self

import aiodns
from cachetools import TTLCache
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from harvester.fetching import guard
from harvester.fetching.errors import FetchError, timed_out, unreachable
from harvester.fetching.handler import proxy_advice
from harvester.results import Outcome
from harvester.urls import host_of

_KEEP_SECONDS = 60
_SECONDS_BEHIND_PROXY = 3  # where only the proxy reaches the web, no name server may answer at all
_LOCAL_NAME = re.compile(r"^[^.]+$|\.(?:localhost|local|localdomain|internal|intranet|corp|lan|home|arpa)$")


class AddressGuard:
    def __init__(self, crawler: Crawler) -> None:
        self._allow_networks = crawler.settings["ALLOW_NETWORKS"]
        self._proxy = crawler.settings["PROXY"]
        self._resolver = aiodns.DNSResolver()  # c-ares needs no threads, so a slow name delays no other
        self._known: TTLCache[str, list[str]] = TTLCache(10_000, _KEEP_SECONDS)
        crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if "download_handler" in request.meta or "render" in request.meta:
            return  # for a renderer, which the operator has named
        name, host = (urlparse_cached(request).hostname or "").rstrip("."), host_of(request.url)
        if request.meta.setdefault("proxy", self._proxy):
            addresses = await self._resolve_for_proxy(name)
            allowed = self._allowed(addresses)
            # The proxy chooses among the addresses, and may know a public name that is not known here.
            passes = allowed == addresses and bool(addresses or not _LOCAL_NAME.search(name))
        else:
            allowed = self._allowed(await self._resolve_for(request, name, host))
            passes = bool(allowed)
        if not passes:
            message = f"{host} is not at a public address."
            raise FetchError(Outcome.REFUSED_ADDRESS, message, host=host, option="allow_networks")
        request.meta["allowed_addresses"] = allowed

    def _allowed(self, addresses: list[str]) -> list[str]:
        return [address for address in addresses if guard.is_allowed(address, self._allow_networks)]

    async def _resolve_for(self, request: Request, name: str, host: str) -> list[str]:
        seconds = request.meta["download_timeout"]
        try:
            if addresses := await self._resolve(name, seconds):
                return addresses
        except TimeoutError:
            raise timed_out(host, seconds, proxy_advice(request)) from None
        raise unreachable(host, "its name was not found", proxy_advice(request))

    async def _resolve_for_proxy(self, name: str) -> list[str]:
        with suppress(TimeoutError):
            return self._known.setdefault(name, await self._resolve(name, _SECONDS_BEHIND_PROXY))
        return self._known.setdefault(name, [])

    async def _resolve(self, name: str, seconds: float) -> list[str]:
        """Return the IP addresses of a host, or none if its name is unknown."""
        if (known := self._known.get(name)) is not None:
            return known
        if number := _as_ip_address(name):
            return [number]
        try:
            async with asyncio.timeout(seconds):
                answer = await self._resolver.getaddrinfo(name, type=socket.SOCK_STREAM)
        except (aiodns.error.DNSError, UnicodeError):
            return []
        self._known[name] = addresses = [node.addr[0].decode() for node in answer.nodes]
        return addresses

    async def _close(self) -> None:
        await self._resolver.close()


def _as_ip_address(name: str) -> str | None:
    """Return the address that a host spells out, in any of the forms that a browser reads: `127.1`."""
    try:
        return str(ip_address(name if ":" in name else socket.inet_aton(name)))
    except (OSError, ValueError):
        return None
