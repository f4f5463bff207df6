"""Read a feed or a sitemap by its content, whatever its name or its declared type."""

import json
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from gzip import GzipFile
from io import BytesIO
from itertools import chain, islice
from typing import Any, Literal, NamedTuple, TypeVar

from w3lib.encoding import html_to_unicode

from harvester.discovery.stamps import read_stamp
from harvester.discovery.xml import RawEntry, RawFeed, read_xml
from harvester.extraction.markup.text import tidy
from harvester.fetching.failure import Failure, too_large
from harvester.limits import MAX_FEED_BYTES, MAX_FEED_ENTRIES, MAX_FEED_PARTS
from harvester.results import Outcome
from harvester.urls import web_url

FeedFormat = Literal["feed", "sitemap", "index"]
T = TypeVar("T")

LONG_AGO = datetime.min.replace(tzinfo=UTC)

_FORMATS: dict[str, FeedFormat] = {"urlset": "sitemap", "sitemapindex": "index"}
_TEXT_LINK = re.compile(r"^[ \t]*(https?://\S+)[ \t\r]*$", re.MULTILINE)


class FeedEntry(NamedTuple):
    url: str
    date: datetime | None


@dataclass(frozen=True, slots=True)
class Feed:
    format: FeedFormat
    entries: list[FeedEntry] = field(default_factory=list)
    title: str | None = None
    home: str | None = None  # the page that a feed says it belongs to


def read_feed(body: bytes, url: str, content_type: str | None = None) -> Feed | None:
    """The entries of the document that was finally served at `url`, or None if it lists nothing."""
    text = html_to_unicode(content_type, _unzipped(body, url))[1]
    if re.match(r"\s*\{", text):
        document = _read_json(text, url)
    elif re.match(r"\s*https?://", text):
        links = islice(_TEXT_LINK.finditer(text), MAX_FEED_ENTRIES + 1)
        document = RawFeed("urlset", [RawEntry(link[1], "") for link in links])
    else:
        document = read_xml(text, url)
    if document is None:
        return None
    if len(document.records) > MAX_FEED_ENTRIES:
        raise Failure(Outcome.TOO_LARGE, f"{url} lists more than {MAX_FEED_ENTRIES:,} entries.")
    return Feed(
        _FORMATS.get(document.root, "feed"),
        [
            FeedEntry(link, read_stamp(date))
            for given, date in document.records
            if (link := web_url(given, url))
        ],
        outlet_name(document.title),
        web_url(document.home, url) if document.home else None,
    )


def outlet_name(text: str) -> str | None:
    return tidy(text)[:200] or None


def newest(entries: list[FeedEntry], limit: int) -> list[FeedEntry]:
    """The latest entries first. Without dates, those that must give way are the ones in the middle."""
    candidates = ends_first(entries) if len(entries) > limit else entries
    return sorted(candidates, key=lambda entry: entry.date or LONG_AGO, reverse=True)[:limit]


def ends_first(items: list[T]) -> list[T]:
    """Last, first, last but one and so on, for a list that may grow at either end."""
    return list(islice(chain.from_iterable(zip(reversed(items), items, strict=True)), len(items)))


def _unzipped(body: bytes, url: str) -> bytes:
    if not body.startswith(b"\x1f\x8b"):
        return body
    plain = bytearray()
    # A file that is cut off, or has something after its end, gives what came before the damage.
    with suppress(OSError, EOFError, zlib.error), GzipFile(fileobj=BytesIO(body)) as file:
        while len(plain) <= MAX_FEED_BYTES and (chunk := file.read1()):
            plain += chunk
    if len(plain) > MAX_FEED_BYTES:
        raise too_large(url, MAX_FEED_BYTES)
    return bytes(plain)


def _read_json(text: str, url: str) -> RawFeed | None:
    # Parsed, a small value takes twenty times the memory of its text.
    if sum(map(text.count, "{[,")) > MAX_FEED_PARTS:
        raise Failure(Outcome.TOO_LARGE, f"{url} has more than {MAX_FEED_PARTS:,} values.")
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    if "jsonfeed.org" not in _first(feed, "version") or not isinstance(feed.get("items"), list):
        return None
    records = [
        RawEntry(link, _first(item, "date_published", "date_modified"))
        for item in feed["items"]
        if isinstance(item, dict) and (link := _first(item, "url") or web_url(_first(item, "id")))
    ]
    return RawFeed("feed", records, _first(feed, "title"), _first(feed, "home_page_url"))


def _first(values: dict[str, Any], *names: str) -> str:
    return next((value for name in names if isinstance(value := values.get(name), str) and value), "")
