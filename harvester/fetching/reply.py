"""What a server answered, and what its status means."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from scrapy.http import Headers
from w3lib.encoding import html_to_unicode
from w3lib.html import get_meta_refresh

from harvester.discovery.stamps import read_stamp
from harvester.fetching.failure import Failure
from harvester.limits import MAX_RETRY_AFTER
from harvester.results import Outcome, ServedResponse
from harvester.urls import host_of, web_url

UTF8_HTML = "text/html; charset=utf-8"

_REDIRECTS = {301, 302, 303, 307, 308}
_STUB_BYTES = 4096  # a longer page that refreshes has something of its own to show
_DEFAULT_PAUSE = 60.0
_MARKUP = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_BINARY = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\x1f\x8b")


@dataclass(frozen=True, slots=True)
class Reply:
    url: str
    status: int
    headers: Headers
    body: bytes
    served: ServedResponse

    def header(self, name: str) -> str:
        return (self.headers.get(name) or b"").decode(errors="replace")

    @property
    def content_type(self) -> str:
        return self.header("Content-Type")

    @property
    def is_html(self) -> bool:
        declared = self.content_type.partition(";")[0].strip().lower()
        if declared in ("", "text/plain", "application/octet-stream"):
            return bool(_MARKUP.search(self.body, 0, 1024))
        return declared in ("text/html", "application/xhtml+xml") and not self.body.startswith(_BINARY)

    @property
    def text(self) -> str:
        return html_to_unicode(self.content_type, self.body)[1]

    def rendered(self, html: str) -> "Reply":
        """This page with the markup that a browser made of it."""
        return replace(self, headers=Headers({"Content-Type": UTF8_HTML}), body=html.encode(errors="replace"))

    def redirect(self) -> str | None:
        """Where the server sends us, by its status or by a page that only refreshes."""
        target = None
        if self.status in _REDIRECTS:
            target = self.header("Location")
        elif self.status == 200 and len(self.body) < _STUB_BYTES and b"refresh" in self.body.lower():
            with suppress(ValueError):  # an address that cannot be parsed
                seconds, refresh = get_meta_refresh(self.text, self.url)
                if self.is_html and seconds is not None and seconds <= 5 and refresh != self.url:
                    target = refresh
        if not target:
            return None
        if url := web_url(target, self.url):
            return url
        raise Failure(Outcome.REFUSED_ADDRESS, f"{self.url} redirects to something other than a web address.")

    def pause(self) -> float | None:
        """The seconds for which the host asks to be left alone."""
        if self.status not in (429, 503):
            return None
        asked = self.header("Retry-After").strip()
        if asked.isdecimal():
            return min(float(asked), MAX_RETRY_AFTER)
        if until := read_stamp(asked):
            now = read_stamp(self.header("Date")) or datetime.now(UTC)  # the server's clock may be off
            return min(max((until - now).total_seconds(), 0), MAX_RETRY_AFTER)
        return _DEFAULT_PAUSE if self.status == 429 else None

    def check(self) -> None:
        """Raise unless the status is one of success, or "not modified"."""
        if (pause := self.pause()) is not None:
            host = host_of(self.url)
            message = f"{host} asks for a pause of {pause:.0f} seconds (HTTP {self.status})."
            raise Failure(Outcome.RATE_LIMITED, message, host=host, retry_after=pause)
        if self.status in (401, 402, 403, 451) or self._is_bot_check():
            raise Failure(Outcome.BLOCKED, f"{self.url} turns the harvester away (HTTP {self.status}).")
        if self.status >= 500 or self.status == 408:
            raise Failure(Outcome.SERVER_ERROR, f"{self.url} answers with an error (HTTP {self.status}).")
        if self.status >= 300 and self.status != 304:
            raise Failure(Outcome.NOT_FOUND, f"{self.url} was not found (HTTP {self.status}).")

    def _is_bot_check(self) -> bool:
        if self.status == 200:
            return False
        marked = self.header("CF-Mitigated") or self.header("X-Amzn-WAF-Action")
        return bool(marked) or (self.status == 503 and b"enable javascript and cookies" in self.body.lower())
