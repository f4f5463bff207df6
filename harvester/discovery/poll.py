"""One poll of a source: its budget, what it has read and what it has found."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from harvester import limits
from harvester.discovery.additions import additions, without_build_dates
from harvester.discovery.feeds import Feed, FeedEntry, newest, read_feed
from harvester.discovery.links import PageLinks, read_links
from harvester.discovery.memory import Known, Memory
from harvester.discovery.scope import ruled_out
from harvester.discovery.sitemaps import holds_articles, newest_sitemaps
from harvester.fetching.client import Client
from harvester.fetching.failure import Failure
from harvester.fetching.pages import page_limits
from harvester.fetching.reply import Reply
from harvester.options import Render, Source
from harvester.results import Link, Outcome
from harvester.urls import clean_url, host_of, url_key

_UNCONDITIONAL_EVERY = 5  # polls; some servers keep a validator while the content changes
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_MAX_VALIDATOR_LENGTH = 200
_ABANDONED = timedelta(days=90)


class Poll:
    def __init__(self, client: Client, source: Source, memory: Memory) -> None:
        self.client = client
        self.source = source
        self.memory = memory
        self.known: dict[str, Known] = {}
        self.links: dict[str, Link] = {}
        self.failures: dict[str, Failure] = {}  # by the address that was asked for
        self._conditional = memory.polls % _UNCONDITIONAL_EVERY != 0
        self._now = datetime.now(UTC)
        self._deadline = time.monotonic() + limits.POLL_SECONDS
        self._requests = 0
        self._from_sitemaps: list[FeedEntry] = []
        self._additions: list[FeedEntry] = []

    @property
    def named(self) -> bool:
        """Whether the user gave the very feed or sitemap, as opposed to a page that leads to some."""
        return self.memory.channels == [self.source.url]

    @property
    def has_news(self) -> bool:
        """Whether what has been read so far looks like a place where new articles will appear."""
        cutoff = self._now - _ABANDONED
        links = (link for link in self.links.values() if link.ruled_out is not Outcome.OFF_SITE)
        return any(not link.date or link.date > cutoff for link in links) or any(
            self._is_recent(entry.date) for entry in self._from_sitemaps
        )

    @property
    def has_read(self) -> bool:
        """Whether any channel has answered. An index counts only through its sitemaps."""
        return bool(self.links) or any(not known.children for known in self.known.values())

    def restart(self) -> None:
        """Read everything afresh from here on, for a survey must see what each channel holds."""
        self._conditional = False
        self.known = {}

    def host_failure(self, url: str) -> Failure | None:
        return next((failure for failure in self.failures.values() if failure.host == host_of(url)), None)

    def get(self, url: str, headers: dict[str, str] | None = None) -> Reply:
        """Fetch within the budget, and without asking again what has just failed."""
        if failure := self.failures.get(url) or self.host_failure(url):
            raise failure
        if self._requests >= limits.POLL_REQUESTS or time.monotonic() > self._deadline:
            raise Failure(Outcome.TIMEOUT, f"Reading {self.source.url} takes more than one poll allows.")
        self._requests += 1
        return self.client.get(url, limits.MAX_FEED_BYTES, headers)

    def read(self, url: str, depth: int = 0) -> bool:
        """Take the links of a feed, a sitemap or a known listing. A failure is only noted."""
        if url in self.known:
            return True
        before = self.memory.known.get(url)
        try:
            reply = self.get(url, before.validators if before and self._conditional else None)
            if reply.status == 304 and before:
                self.known[url] = before
                self._read_children(before, depth)
            elif feed := read_feed(reply.body, reply.url, reply.content_type):
                self.take_feed(url, reply, feed, depth)
            elif before and before.is_page and reply.is_html:
                return self.take_page(url, reply, self.links_of(reply))
            else:
                raise Failure(Outcome.NO_ARTICLES, f"{url} is not a feed or a sitemap.")
        except Failure as failure:
            self.failures[url] = failure
            return False
        return True

    def take_feed(self, url: str, reply: Reply, feed: Feed, depth: int = 0) -> None:
        known = self.known[url] = Known(_validators(reply))
        self.memory.name = self.memory.name or feed.title
        if feed.format == "feed":
            self.add(feed.entries)
        elif feed.format == "sitemap":
            entries = feed.entries if self.named else self._sift(url, feed)
            self._from_sitemaps = newest(self._from_sitemaps + entries, self._sitemap_links)
        elif depth < limits.MAX_INDEX_DEPTH:
            entries = [entry for entry in feed.entries if self.named or holds_articles(entry.url)]
            limit = limits.NAMED_SITEMAP_CHILDREN if self.named else limits.FOUND_SITEMAP_CHILDREN
            chosen = newest_sitemaps(entries, limit)
            known.children = {child: date.isoformat() if date else None for child, date in chosen}
            self._read_children(known, depth)

    def take_page(self, url: str, reply: Reply, found: PageLinks) -> bool:
        articles = found.articles or found.guesses
        if self.memory.section:
            inside = [link for link in articles if is_under(link, self.memory.section)]
            # Where the section's name is in its articles' addresses, the other links are side columns.
            articles = inside if 3 * len(inside) >= len(articles) else articles
        if not articles:
            self.failures.setdefault(url, Failure(Outcome.NO_ARTICLES, f"{url} links to no articles."))
            return False
        self.known[url] = Known(_validators(reply), is_page=True)
        self.add(FeedEntry(link, None) for link in articles)
        return True

    def links_of(self, page: Reply) -> PageLinks:
        """The links of a page, rendered if the source asks for that or if it has none without."""
        with page_limits(page.url):
            found = read_links(page)
            empty = self.client.can_render and not found.articles and not found.feeds
            if self.source.render is Render.ALWAYS or (self.source.render is Render.AUTO and empty):
                try:
                    return read_links(self.client.render(page))
                except Failure as failure:
                    self.failures[page.url] = failure
            return found

    def add(self, entries: Iterable[FeedEntry], *, found_sitemap: bool = False) -> None:
        for url, date in entries:
            archive = found_sitemap and not self._is_recent(date)
            link = Link(clean_url(url), date, archive, ruled_out(url, self.source, self.memory.sites))
            self.links.setdefault(url_key(url), link)

    def finish(self) -> tuple[Link, ...]:
        """All the links. Sitemaps come last, so that no link of a feed or a page counts as archive."""
        self.add(self._additions)
        self.add(self._from_sitemaps, found_sitemap=not self.named)
        return tuple(self.links.values())

    @property
    def _sitemap_links(self) -> int:
        return limits.NAMED_SITEMAP_LINKS if self.named else limits.FOUND_SITEMAP_LINKS

    def _sift(self, url: str, sitemap: Feed) -> list[FeedEntry]:
        """Undated entries are archive on the first poll. Later, only those that were added count."""
        entries = without_build_dates(sitemap).entries
        undated = [entry for entry in entries if not entry.date]
        added, self.known[url].marks = additions(undated, self.memory.known.get(url, Known()).marks)
        if not self.memory.polls:
            return entries
        self._additions += added
        return [entry for entry in entries if entry.date]

    def _read_children(self, index: Known, depth: int) -> None:
        for rank, (url, date) in enumerate(index.children.items()):
            before = self.memory.known.get(url)
            if before and self._conditional and before.read_as_of == date and self._is_settled(rank, date):
                self.known[url] = before
            elif self.read(url, depth + 1):
                self.known[url].read_as_of = date

    def _is_settled(self, rank: int, date: str | None) -> bool:
        """A recent date may be the day alone, which stays the same while the sitemap grows."""
        if date:
            return not self._is_recent(datetime.fromisoformat(date))
        return rank >= limits.FOUND_SITEMAP_CHILDREN

    def _is_recent(self, date: datetime | None) -> bool:
        return date is not None and date > self._now - limits.RECENT


def is_under(url: str, section: str) -> bool:
    return url_key(url).startswith(url_key(section).removesuffix(".html") + "/")


def _validators(reply: Reply) -> dict[str, str]:
    given = {request: reply.header(response) for response, request in _VALIDATORS.items()}
    return {name: value for name, value in given.items() if 0 < len(value) <= _MAX_VALIDATOR_LENGTH}
