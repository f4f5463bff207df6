"""One poll of a source: its budget, what it has read and what it has found."""

import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from harvester import limits
from harvester.discovery.additions import sift
from harvester.discovery.documents import ChannelResponse
from harvester.discovery.feeds import Feed, FeedEntry, newest
from harvester.discovery.memory import Known, Memory
from harvester.discovery.scope import may_be_wanted, outlet_sites, ruled_out
from harvester.discovery.sitemaps import holds_articles, newest_sitemaps
from harvester.fetching.errors import FetchError
from harvester.options import Source
from harvester.results import Discovery, Link, Outcome, Problem
from harvester.urls import clean_url, host_of, is_under, site_of, url_key

_UNCONDITIONAL_EVERY = 5  # polls; some servers keep a validator while the content changes
_ABANDONED = timedelta(days=90)
_SLOW_REQUESTS = 3  # for which a poll waits beyond its time, so that a long Crawl-delay lets it reach a feed
_USUAL_FOR_A_GUESS = {Outcome.NOT_FOUND, Outcome.NO_ARTICLES, Outcome.ROBOTS, Outcome.TOO_MANY_REDIRECTS}


class Poll:
    def __init__(self, source: Source, memory: Memory, *, in_full: bool) -> None:
        self.source, self.memory = source, memory
        self.known: dict[str, Known] = {}
        self.links: dict[str, Link] = {}
        self.failures: dict[str, FetchError] = {}  # by the address that was asked for
        self.skipped: dict[str, Problem] = {}
        self.crawl_delay = 0.0
        self._in_full = in_full
        self._conditional = not in_full and memory.polls % _UNCONDITIONAL_EVERY != 0
        self._now, self._started = datetime.now(UTC), time.monotonic()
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

    def host_failure(self, url: str) -> FetchError | None:
        return next((failure for failure in self.failures.values() if failure.host == host_of(url)), None)

    def spend_request(self, url: str) -> None:
        """Count a request, or raise if the budget is spent or the address or its host has just failed."""
        if failure := self.failures.get(url) or self.host_failure(url):
            raise failure
        is_late = time.monotonic() - self._started > limits.POLL_SECONDS + _SLOW_REQUESTS * self.crawl_delay
        if is_late or self._requests >= limits.POLL_REQUESTS:
            raise FetchError(Outcome.TIMEOUT, f"Reading {self.source.url} takes more than one poll allows.")
        self._requests += 1

    def validators(self, url: str) -> dict[str, str]:
        return self.memory.known[url].validators if self._conditional and url in self.memory.known else {}

    def is_settled(self, url: str, rank: int, date: str | None) -> bool:
        """Return whether a sitemap of an index was read as it is now, and is too old to grow."""
        before = self.memory.known.get(url)
        if not (before and self._conditional and before.read_as_of == date):
            return False
        # A recent date may be the day alone, which stays the same while the sitemap grows.
        return (
            not self._is_recent(datetime.fromisoformat(date))
            if date
            else rank >= limits.FOUND_SITEMAP_CHILDREN
        )

    def leave_out(self, url: str, message: str) -> None:
        self.skipped[url] = Problem(Outcome.OVER_LIMIT, message)

    def take_feed(self, url: str, response: ChannelResponse, depth: int = 0) -> None:
        """Note the entries of a feed, a sitemap or an index."""
        feed = response.feed
        assert feed
        self.known[url] = Known(response.validators)
        self.memory.name = self.memory.name or feed.title
        if feed.unusable:
            message = f"{feed.unusable} entries of {url} have neither a web address nor a text."
            self.skipped[url] = Problem(Outcome.NO_ARTICLES, message)
        if feed.format == "index":
            return self._take_index(url, feed, depth)
        is_the_sources = self._vouch_for(url, feed)
        if feed.format == "feed":
            return self.add(feed.entries, anywhere=is_the_sources)
        entries = self._from_sitemaps + (feed.entries if self.named else self._sift(url, feed))
        limit = limits.NAMED_SITEMAP_LINKS if self.named else limits.FOUND_SITEMAP_LINKS
        if len(entries) > limit:
            self.leave_out(
                url, f"Of the entries of {url} and the source's other sitemaps, {limit:,} are read."
            )
        self._from_sitemaps = newest(entries, limit)
        return None

    def take_listing(self, url: str, page: ChannelResponse) -> bool:
        """Note the article links of a page, and return whether it has any."""
        assert page.links
        articles = page.links.articles or page.links.guesses
        if self.memory.section:
            inside = [link for link in articles if is_under(link, self.memory.section)]
            # Where the section's name is in its articles' addresses, the other links are side columns.
            articles = inside if 3 * len(inside) >= len(articles) else articles
        if not articles:
            self.failures.setdefault(url, FetchError(Outcome.NO_ARTICLES, f"{url} links to no articles."))
            return False
        if len(articles) >= limits.MAX_PAGE_LINKS:
            self.leave_out(url, f"Of the links on {url}, the first {limits.MAX_PAGE_LINKS} are read.")
        self.known[url] = Known(page.validators, is_page=True)
        self.add(FeedEntry(link) for link in articles)
        return True

    def add(
        self, entries: Iterable[FeedEntry], *, anywhere: bool = False, may_be_archive: bool = False
    ) -> None:
        """Make links of entries. Those that may lead `anywhere` are judged by where they end up."""
        sites = tuple(self.memory.sites)
        for entry in entries:
            item = entry.item and replace(entry.item, outlet_sites=sites)
            archive = may_be_archive and not self._is_recent(entry.date)
            link = Link(clean_url(entry.url), entry.date, archive, item=item)
            if anywhere:
                reason = None if may_be_wanted(link, self.source) else Outcome.EXCLUDED
            else:
                reason = ruled_out(entry.url, self.source, sites)
            self.links.setdefault(url_key(entry.url), replace(link, ruled_out=reason) if reason else link)

    def discovery(self, before: Memory) -> Discovery:
        """Return the poll's result. If nothing could be read, its memory is the one from `before`."""
        memory = self.memory
        if not self.has_read:
            return Discovery((), tuple(before.channels), before.name, before.dump(), self._problem())
        memory.polls += 1
        known = before.known | self.known
        reachable = _reachable(memory.channels, known)
        memory.known = {url: known[url] for url in reachable} | self.known
        # Sitemaps come last, so that no link of a feed or a listing counts as archive.
        self.add(self._additions)
        self.add(self._from_sitemaps, may_be_archive=not self.named)
        expected = {*memory.channels, *(child for url in reachable for child in known[url].children)}
        failed = {url: self.failures[url].problem for url in expected & self.failures.keys()}
        links, channels = tuple(self.links.values()), tuple(memory.channels)
        return Discovery(links, channels, memory.name, memory.dump(), skipped=self.skipped | failed)

    def _vouch_for(self, url: str, feed: Feed) -> bool:
        """Return whether a feed or sitemap is the source's own, and if so adopt the sites it speaks for."""
        sites = self.memory.sites
        named = [url, feed.home or url, *(entry.url for entry in feed.entries)]
        if not any(site_of(each) in sites for each in named):
            return False
        if site_of(url) in sites:
            self.memory.sites = sorted({*sites, *outlet_sites(feed, sites)})
        return True

    def _take_index(self, url: str, index: Feed, depth: int) -> None:
        entries = [entry for entry in index.entries if self.named or holds_articles(entry.url)]
        limit = limits.NAMED_SITEMAP_CHILDREN if self.named else limits.FOUND_SITEMAP_CHILDREN
        chosen = newest_sitemaps(entries, limit if depth < limits.MAX_INDEX_DEPTH else 0)
        if len(chosen) < len(entries):
            self.leave_out(
                url, f"Of the {len(entries):,} sitemaps in {url}, the newest {len(chosen)} are read."
            )
        self.known[url].children = {each.url: each.date.isoformat() if each.date else None for each in chosen}

    def _sift(self, url: str, sitemap: Feed) -> list[FeedEntry]:
        """Return the entries of a found sitemap that their dates must judge, and set its additions aside."""
        sifted = sift(sitemap.entries, self.memory.known.get(url, Known()))
        self.known[url].marks, self.known[url].undated = sifted.marks, len(sifted.undated)
        if self.memory.polls:
            self._additions += sifted.added
        with_undated = self._in_full or not self.memory.polls or not sifted.is_explained
        return sifted.dated + sifted.undated if with_undated else sifted.dated

    def _is_recent(self, date: datetime | None) -> bool:
        return date is not None and date > self._now - limits.RECENT

    def _problem(self) -> Problem:
        """Return why nothing could be read: the source's own failure, not the 404 of a guessed address."""
        problems = {url: failure.problem for url, failure in self.failures.items()}
        own = problems.get(self.source.url)
        if own and (own.outcome is not Outcome.NO_ARTICLES or self.memory.home):
            return own
        telling = (problem for problem in problems.values() if problem.outcome not in _USUAL_FOR_A_GUESS)
        message = f"{self.source.url} offers no feed, sitemap or links to articles."
        return next(telling, Problem(Outcome.NO_ARTICLES, message))


def _reachable(channels: list[str], known: dict[str, Known]) -> list[str]:
    """Return the channels and the sitemaps under them. One that failed this time is still remembered."""
    urls = [url for url in channels if url in known]
    for url in urls:
        urls += [child for child in known[url].children if child in known and child not in urls]
    return urls
