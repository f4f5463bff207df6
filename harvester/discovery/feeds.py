"""Read a feed or a sitemap by its content, whatever its name or its declared type."""

import json
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from gzip import GzipFile
from html import escape
from io import BytesIO
from itertools import chain, islice
from typing import Any, Literal, TypeVar

from harvester.confinement import confined
from harvester.discovery.stamps import read_stamp
from harvester.discovery.xml import RawEntry, RawFeed, read_xml
from harvester.errors import PageTooLarge
from harvester.extraction.markup.text import decoded, tidy
from harvester.limits import FEED_CPU_SECONDS, MAX_FEED_BYTES, MAX_FEED_ENTRIES, MAX_FEED_PARTS
from harvester.results import FeedItem
from harvester.urls import address_in_feed, clean_url, web_url

FeedFormat = Literal["feed", "sitemap", "index"]
T = TypeVar("T")

LONG_AGO = datetime.min.replace(tzinfo=UTC)

_FORMATS: dict[str, FeedFormat] = {"urlset": "sitemap", "sitemapindex": "index"}
_MAILBOX = re.compile(r"^[^\s@]+@\S+ \((.+)\)$")  # RSS gives an author as "address (name)"
_TEXT_LINK = re.compile(r"^[ \t]*(https?://\S+)[ \t\r]*$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class FeedEntry:
    url: str
    date: datetime | None = None
    item: FeedItem | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Feed:
    format: FeedFormat
    entries: list[FeedEntry] = field(default_factory=list)
    title: str | None = None
    home: str | None = None  # the page that a feed says it belongs to
    unusable: int = 0  # entries with neither a web address nor a text


@confined(FEED_CPU_SECONDS)
def read_feed(
    body: bytes, url: str, content_type: str | None = None, served_at: datetime | None = None
) -> Feed | None:
    """Return the feed, sitemap or index that was finally served at `url`, or None for another document."""
    text = decoded(_unzipped(body, url), content_type)
    if re.match(r"\s*\{", text):
        document = _read_json(text, url)
    elif re.match(r"\s*https?://", text):
        links = islice(_TEXT_LINK.finditer(text), MAX_FEED_ENTRIES + 1)
        document = RawFeed("urlset", [RawEntry(link[1]) for link in links])
    else:
        document = read_xml(text, url)
    if document is None:
        return None
    if len(document.records) > MAX_FEED_ENTRIES:
        raise PageTooLarge(f"{url} lists more than {MAX_FEED_ENTRIES:,} entries.")
    form = _FORMATS.get(document.root, "feed")
    home = web_url(document.home, url) if document.home else None
    moment = served_at.isoformat() if served_at else None
    entries = [entry for raw in document.records if (entry := _entry(raw, document, url, home, moment))]
    return Feed(form, entries, outlet_name(document.title), home, len(document.records) - len(entries))


def outlet_name(text: str) -> str | None:
    return tidy(text)[:200] or None


def newest(entries: list[FeedEntry], limit: int) -> list[FeedEntry]:
    """Return the latest entries first. Without dates, those in the middle of the list give way."""
    candidates = ends_first(entries) if len(entries) > limit else entries
    return sorted(candidates, key=lambda entry: entry.date or LONG_AGO, reverse=True)[:limit]


def ends_first(items: list[T]) -> list[T]:
    """Return the last item, the first, the last but one and so on, since a list may grow at either end."""
    return list(islice(chain.from_iterable(zip(reversed(items), items, strict=True)), len(items)))


def _entry(
    raw: RawEntry, document: RawFeed, url: str, home: str | None, served_at: str | None
) -> FeedEntry | None:
    link = web_url(raw.link, url) if raw.link else None
    item = None
    if document.root not in _FORMATS or raw.title:  # of sitemaps, only those for news say more than a date
        author = _MAILBOX.sub(r"\1", tidy(raw.author))
        authors = (author,) if author and "@" not in author else ()
        said = (tidy(raw.title) or None, raw.date or None, authors, document.language or None)
        item = FeedItem(*said, raw.content or None, raw.summary or None)
    if item and (raw.content or raw.summary):
        item = replace(item, feed_url=url, served_at=served_at, markup=raw.markup)
        if not link or clean_url(link) in (url, home):
            link, item = address_in_feed(url, _identity(raw)), replace(item, has_page=False)
    return FeedEntry(link, read_stamp(raw.date, document.language), item) if link else None


def _identity(raw: RawEntry) -> str:
    """Return what tells an item from its feed's others. Some feeds give them all one id, or one title."""
    named = (raw.id, raw.title, raw.date)
    return ascii(named if raw.date or (raw.id and raw.title) else (*named, raw.content, raw.summary))


def _unzipped(body: bytes, url: str) -> bytes:
    if not body.startswith(b"\x1f\x8b"):
        return body
    plain = bytearray()
    # A file that is cut off, or has something after its end, gives what came before the damage.
    with suppress(OSError, EOFError, zlib.error), GzipFile(fileobj=BytesIO(body)) as file:
        while len(plain) <= MAX_FEED_BYTES and (chunk := file.read1()):
            plain += chunk
    if len(plain) > MAX_FEED_BYTES:
        raise PageTooLarge(f"{url} is larger than {MAX_FEED_BYTES >> 20} MB.")
    return bytes(plain)


def _read_json(text: str, url: str) -> RawFeed | None:
    # Parsed, a small value takes twenty times the memory of its text.
    if sum(map(text.count, "{[,")) > MAX_FEED_PARTS:
        raise PageTooLarge(f"{url} has more than {MAX_FEED_PARTS:,} values.")
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    if "jsonfeed.org" not in _first(feed, "version") or not isinstance(feed.get("items"), list):
        return None
    records = [_json_entry(item) for item in feed["items"] if isinstance(item, dict)]
    return RawFeed("feed", records, *(_first(feed, name) for name in ("title", "home_page_url", "language")))


def _json_entry(item: dict[str, Any]) -> RawEntry:
    lines = _first(item, "content_text").splitlines()
    authors = item.get("authors")
    author = authors[0] if authors and isinstance(authors, list) else item.get("author")
    return RawEntry(
        link=_first(item, "url") or web_url(_first(item, "id")) or _first(item, "external_url"),
        date=_first(item, "date_published", "date_modified"),
        id=str(item.get("id", "")),
        title=_first(item, "title"),
        author=_first(author, "name") if isinstance(author, dict) else "",
        content=_first(item, "content_html") or "".join(f"<p>{escape(line)}</p>" for line in lines if line),
        summary=escape(_first(item, "summary")),
        markup=json.dumps(item, ensure_ascii=False),
    )


def _first(values: dict[str, Any], *names: str) -> str:
    return next((value for name in names if isinstance(value := values.get(name), str) and value), "")
