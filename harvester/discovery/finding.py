"""Where a site's feeds and sitemaps are looked for, and in which order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from harvester import limits
from harvester.discovery.links import PageLinks
from harvester.discovery.sitemaps import holds_articles, is_news
from harvester.fetching.errors import FetchError
from harvester.results import Outcome
from harvester.urls import web_url

if TYPE_CHECKING:
    from harvester.discovery.spider import DiscoverySpider, Steps

_FEED_PATHS = ("/feed", "/rss", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml", "/feed.json")
_SITEMAP_PATHS = ("/sitemap.xml", "/news-sitemap.xml", "/sitemap_index.xml", "/sitemap-news.xml")


def find_channels(spider: DiscoverySpider, home: str, found: PageLinks) -> Steps[None]:
    has_feed = yield from find_feeds(spider, home, found)
    if spider.poll.host_failure(home):
        return
    try:
        named = yield from spider.sitemaps_in_robots(home)
    except FetchError as error:
        spider.poll.failures.setdefault(urljoin(home, "/robots.txt"), error)
        return
    sitemaps = [url for link in named if (url := web_url(link, home)) and holds_articles(url)]
    if not (yield from adopt(spider, sorted(sitemaps, key=is_news, reverse=True), limits.MAX_SITEMAPS)):
        yield from _adopt_first(spider, home, _SITEMAP_PATHS[: 1 if has_feed else None])


def find_feeds(spider: DiscoverySpider, home: str, found: PageLinks) -> Steps[bool]:
    """Return whether a feed was found."""
    return (
        (yield from adopt(spider, found.feeds, limits.MAX_FEEDS))
        or (yield from adopt(spider, found.likely_feeds, limits.MAX_FEEDS))
        or (yield from _adopt_first(spider, home, _FEED_PATHS))
        or (bool(found.likely_feeds) and (yield from _adopt_directory(spider, found.likely_feeds[0])))
    )


def adopt(spider: DiscoverySpider, urls: Iterable[str], limit: int) -> Steps[bool]:
    """Make channels of the first addresses that are feeds or sitemaps, and return whether any is."""
    poll, candidates, has_any = spider.poll, list(dict.fromkeys(urls)), False
    for url in candidates[:limit]:
        if (yield from spider.read_channel(url)):
            has_any = True
            poll.memory.channels += [url] * (url not in poll.memory.channels)
    for url in candidates[limit : limits.MAX_PAGE_LINKS]:
        poll.leave_out(
            url, f"{url} comes after the first {limit} of its kind. Add it as a source of its own."
        )
    return has_any


def _adopt_first(spider: DiscoverySpider, home: str, paths: Iterable[str]) -> Steps[bool]:
    for path in paths:
        if (yield from adopt(spider, [urljoin(home, path)], 1)):
            return True
    return False


def _adopt_directory(spider: DiscoverySpider, url: str) -> Steps[bool]:
    """Adopt the feeds that a page lists, since a link called "RSS" often leads to such a page."""
    if spider.poll.failures[url].problem.outcome is not Outcome.NO_ARTICLES:
        return False
    del spider.poll.failures[url]
    try:
        found = (yield from spider.open_page(url)).links or PageLinks()
    except FetchError:
        return False
    return (yield from adopt(spider, found.feeds + found.likely_feeds, limits.MAX_FEEDS))
