"""What a server's response holds, and what its status means."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from scrapy.http import Response

from harvester.article import Article
from harvester.discovery.stamps import read_stamp
from harvester.extraction import extract
from harvester.fetching.errors import FetchError, page_limits, unreachable
from harvester.limits import MAX_RETRY_AFTER
from harvester.results import Outcome, ServedResponse
from harvester.urls import clean_url, host_of

UTF8_HTML = "text/html; charset=utf-8"

_DEFAULT_PAUSE = 60.0
_MARKUP = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_BINARY = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\x1f\x8b")
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x1a]")
_MOST_CONTROL_BYTES = 50  # in the first kB, where random bytes have about 84


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace")


def is_html(response: Response) -> bool:
    declared = header(response, "Content-Type").partition(";")[0].strip().lower()
    if declared in ("", "text/plain", "application/octet-stream"):
        return bool(_MARKUP.search(response.body, 0, 1024))
    return declared in ("text/html", "application/xhtml+xml") and not _is_binary(response.body)


def _is_binary(body: bytes) -> bool:
    """Return whether a body is a known kind of file, or noise such as that of an undeclared compression."""
    opens_with_a_tag = b"<" in body[:4]  # also in UTF-16, whose letters hold control bytes
    is_noise = not opens_with_a_tag and len(_CONTROL_BYTE.findall(body, 0, 1024)) > _MOST_CONTROL_BYTES
    return is_noise or body.startswith(_BINARY)


def extract_response(response: Response, body_selector: str | None = None) -> Article:
    with page_limits(response.url):
        return extract(
            response.body,
            clean_url(response.url),
            content_type=header(response, "Content-Type"),
            body_selector=body_selector,
            fetched=datetime.now(UTC),
        )


def as_served(response: Response) -> ServedResponse:
    """Return the response with the head that came over the wire, which Scrapy's middlewares rewrite."""
    if (head := response.meta.get("served_head")) and head.url == response.url:
        return replace(head, body=response.body)
    # A user's middleware has answered in the server's place.
    headers = tuple((str(name), value) for name, value in response.headers.to_unicode_dict().items())
    return ServedResponse(response.url, response.status, "", headers, response.body, datetime.now(UTC))


def asked_pause(response: Response) -> float | None:
    """Return the seconds for which the host asks to be left alone, if it does."""
    if response.status not in (429, 503):
        return None
    asked = header(response, "Retry-After").strip()
    if asked.isdecimal():
        return min(float(asked), MAX_RETRY_AFTER)
    if until := read_stamp(asked):
        now = read_stamp(header(response, "Date")) or datetime.now(UTC)  # the server's clock may be off
        return min(max((until - now).total_seconds(), 0), MAX_RETRY_AFTER)
    return _DEFAULT_PAUSE if response.status == 429 else None


def check_status(response: Response) -> None:
    """Raise a `FetchError` unless the status is one of success, or "not modified"."""
    url, status = response.url, response.status
    if (pause := asked_pause(response)) is not None:
        message = f"{host_of(url)} asks for a pause of {pause:.0f} seconds (HTTP {status})."
        raise FetchError(Outcome.RATE_LIMITED, message, host=host_of(url), retry_after=pause)
    if status in (401, 402, 403, 451) or _is_bot_check(response):
        raise FetchError(Outcome.BLOCKED, f"{url} turns the harvester away (HTTP {status}).")
    if status == 407:
        raise unreachable(host_of(url), "the proxy wants a password (HTTP 407)", "proxy")
    if status >= 500 or status == 408:
        raise FetchError(Outcome.SERVER_ERROR, f"{url} answers with an error (HTTP {status}).")
    if status >= 300 and status != 304:
        raise FetchError(Outcome.NOT_FOUND, f"{url} was not found (HTTP {status}).")


def _is_bot_check(response: Response) -> bool:
    if response.status == 200:
        return False
    marked = header(response, "CF-Mitigated") or header(response, "X-Amzn-WAF-Action")
    return bool(marked) or (
        response.status == 503 and b"enable javascript and cookies" in response.body.lower()
    )
