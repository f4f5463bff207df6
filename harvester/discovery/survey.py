"""What a poll asks for: a source's known channels, and a survey when they are missing, dead or old.

Each function here yields the spider's requests one by one, and goes on once the last has been answered.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from harvester import limits
from harvester.article import PageKind
from harvester.discovery.documents import ChannelResponse
from harvester.discovery.feeds import FeedEntry
from harvester.discovery.finding import adopt, find_channels, find_feeds
from harvester.discovery.links import PageLinks
from harvester.discovery.memory import Memory
from harvester.discovery.poll import Poll
from harvester.fetching.errors import FetchError, blocked
from harvester.results import Outcome
from harvester.urls import is_under, site_of, url_key

if TYPE_CHECKING:
    from harvester.discovery.spider import DiscoverySpider, Steps

_SURVEY_EVERY = 24 * 3600
_SURVEY_SOON = 3600  # after a failure that may pass


def poll_source(spider: DiscoverySpider, before: Memory) -> Steps[None]:
    poll, memory = spider.poll, spider.poll.memory
    is_due = not 0 < memory.survey_due - time.time() <= _SURVEY_EVERY  # or the clock has gone back
    if is_due or not (yield from _read_known(spider)):
        poll.restart()
        yield from _survey(spider)
        yield from _keep_unrefuted(spider, before.channels)
        memory.survey_due = time.time() + _SURVEY_EVERY
    if not poll.has_read:
        # A timeout ends the poll, so the next one starts elsewhere: one address that hangs hides no other.
        before.channels = before.channels[1:] + before.channels[:1]
        before.survey_due = time.time() + _SURVEY_SOON
    elif any(failure.problem.transient for failure in poll.failures.values()):
        memory.survey_due = min(memory.survey_due, time.time() + _SURVEY_SOON)


def other_spellings(url: str, outcome: Outcome) -> list[str]:
    """Return where else a bare domain may answer. A bad certificate never leads to http."""
    host = urlsplit(url).netloc
    if url != f"https://{host}/" or ":" in host or host[-1].isdigit():
        return []
    with_www = [f"https://www.{host}/"] if host == site_of(url) else []
    return {Outcome.UNREACHABLE: [*with_www, f"http://{host}/"], Outcome.BAD_CERTIFICATE: with_www}.get(
        outcome, []
    )


def _read_known(spider: DiscoverySpider) -> Steps[bool]:
    """Read the channels found earlier. Return False if one is gone for good, or if none answers."""
    poll, is_gone = spider.poll, False
    if poll.memory.article:
        poll.add([FeedEntry(poll.memory.article)])
    for url in poll.memory.channels:
        if not (yield from spider.read_channel(url)):
            is_gone |= not poll.failures[url].problem.transient
    return poll.has_read and not is_gone


def _keep_unrefuted(spider: DiscoverySpider, earlier: list[str]) -> Steps[None]:
    """Hold on to the channels that a survey missed only because they, or the page that names them, failed."""
    poll = spider.poll
    for url in earlier:
        is_doubted = url in poll.failures or poll.source.url in poll.failures
        if not is_doubted or url in poll.memory.channels:
            continue
        if (yield from spider.read_channel(url)) or poll.failures[url].problem.transient:
            poll.memory.channels.append(url)


def _survey(spider: DiscoverySpider) -> Steps[None]:
    """Fill the poll's memory with the source's channels, and the poll with their links."""
    poll = spider.poll
    url, memory = poll.source.url, poll.memory
    memory.channels = []
    memory.sites = sorted({site_of(url), *memory.sites})
    try:
        page = yield from _open(spider, url)
        memory.sites = sorted({site_of(url), site_of(page.url)})
        memory.section = memory.article = None
        if page.feed:
            memory.channels = [url]
            if page.feed.format == "feed":
                memory.home = page.feed.home or urljoin(url, "/")
            poll.take_feed(url, page)
            yield from spider.read_children(url)
        elif memory.home:
            raise FetchError(Outcome.NO_ARTICLES, f"{url} is no longer a feed.")
        elif not page.links:
            raise FetchError(Outcome.NOT_HTML, f"{url} is not a web page, a feed or a sitemap.")
        else:
            memory.name = page.links.name or memory.name
            survey_page = _survey_site if _is_root(url) or _is_root(page.url) else _survey_inner_page
            yield from survey_page(spider, page, page.links)
    except FetchError as error:
        poll.failures[url] = error
        if memory.home and not error.problem.transient:
            yield from _replace_feed(spider, memory.home)
        elif _is_root(url):  # a site that turns us away at the door often leaves its feeds open
            yield from find_channels(spider, url, PageLinks())


def _open(spider: DiscoverySpider, url: str) -> Steps[ChannelResponse]:
    try:
        return (yield from spider.open_page(url, may_be_article=not _is_root(url)))
    except FetchError as error:
        for spelling in [] if spider.poll.host_failure(url) else other_spellings(url, error.problem.outcome):
            with suppress(FetchError):
                return (yield from spider.open_page(spelling))
        raise


def _survey_site(spider: DiscoverySpider, home: ChannelResponse, found: PageLinks) -> Steps[None]:
    poll = spider.poll
    yield from find_channels(spider, home.url, found)
    if not poll.has_news:
        _adopt_listing(poll, home)
        yield from _walk_sections(spider, home.url, found.sections)
    if not poll.memory.channels and home.kind is PageKind.BLOCKED:
        poll.failures[poll.source.url] = blocked(home.url)


def _walk_sections(spider: DiscoverySpider, home: str, sections: Iterable[str]) -> Steps[None]:
    """Read, breadth first, the sections that a front page leads to."""
    queue = deque((url, 1) for url in sections)
    seen = {url_key(home)}
    while queue and len(seen) <= limits.MAX_SECTIONS:
        url, depth = queue.popleft()
        if url_key(url) in seen:
            continue
        seen.add(url_key(url))
        try:
            page = yield from spider.open_page(url)
        except FetchError as error:
            spider.poll.failures[url] = error
            continue
        if page.links and page.links.articles:
            _adopt_listing(spider.poll, page)
        if page.links and depth < limits.MAX_SECTION_DEPTH:
            queue.extend((section, depth + 1) for section in page.links.sections)
    if any(url_key(url) not in seen for url, _ in queue):
        spider.poll.leave_out(home, f"Of the sections of {home}, {limits.MAX_SECTIONS} are read.")


def _survey_inner_page(spider: DiscoverySpider, page: ChannelResponse, found: PageLinks) -> Steps[None]:
    """Survey an article as itself, a section by its own feed or links, and any other page as its site."""
    poll = spider.poll
    if page.kind in (PageKind.ARTICLE, PageKind.PARTIAL):
        poll.memory.article = page.url
        poll.add([FeedEntry(page.url)])
        return
    if page.kind is PageKind.BLOCKED and not found.articles:
        raise blocked(page.url)
    poll.memory.section = page.url
    name = url_key(page.url).rpartition("/")[2].partition(".")[0].lower()
    own_feeds = [url for url in found.feeds + found.likely_feeds if _is_section_feed(url, page.url, name)]
    if not (yield from adopt(spider, own_feeds, limits.MAX_FEEDS)) and not _adopt_listing(poll, page):
        poll.memory.section = None
        yield from find_channels(spider, page.url, found)


def _replace_feed(spider: DiscoverySpider, home: str) -> Steps[None]:
    """Look for the successor of a feed that the user named, on the page that the feed called its own."""
    with suppress(FetchError):
        page = yield from spider.open_page(home)
        yield from find_feeds(spider, page.url, page.links or PageLinks())


def _is_section_feed(url: str, section: str, name: str) -> bool:
    parts = urlsplit(url.lower())
    return is_under(url, section) or name in f"{parts.path}?{parts.query}"


def _adopt_listing(poll: Poll, page: ChannelResponse) -> bool:
    if page.url not in poll.memory.channels and poll.take_listing(page.url, page):
        poll.memory.channels.append(page.url)
        return True
    return False


def _is_root(url: str) -> bool:
    return not any(mark in url_key(url) for mark in "/?")
