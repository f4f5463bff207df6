"""Find out where a source lists its articles."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from urllib.parse import urljoin, urlsplit

from harvester import limits
from harvester.article import PageKind
from harvester.discovery.feeds import FeedEntry, read_feed
from harvester.discovery.links import PageLinks
from harvester.discovery.poll import Poll, is_under
from harvester.discovery.scope import outlet_sites
from harvester.discovery.sitemaps import holds_articles, is_news
from harvester.fetching.failure import Failure
from harvester.fetching.pages import blocked, extract_reply
from harvester.fetching.reply import Reply
from harvester.results import Outcome
from harvester.urls import site_of, url_key, web_url

_FEED_PATHS = ("/feed", "/rss", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml", "/feed.json")
_SITEMAP_PATHS = ("/sitemap.xml", "/news-sitemap.xml", "/sitemap_index.xml", "/sitemap-news.xml")


def survey(poll: Poll) -> None:
    """Fill the poll's memory with the source's channels, and the poll with their links."""
    url, memory = poll.source.url, poll.memory
    memory.channels = []
    memory.sites = sorted({site_of(url), *memory.sites})
    try:
        reply = _open(poll, url)
        memory.sites = sorted({site_of(url), site_of(reply.url)})
        memory.section = memory.article = None
        if feed := read_feed(reply.body, reply.url, reply.content_type):
            memory.sites += sorted(outlet_sites(feed, memory.sites))
            memory.channels = [url]
            if feed.format == "feed":
                memory.home = feed.home or urljoin(url, "/")
            poll.take_feed(url, reply, feed)
        elif memory.home:
            raise Failure(Outcome.NO_ARTICLES, f"{url} is no longer a feed.")
        elif not reply.is_html:
            raise Failure(Outcome.NOT_HTML, f"{url} is not a web page, a feed or a sitemap.")
        elif _is_root(url) or _is_root(reply.url):
            _survey_site(poll, reply)
        else:
            _survey_inner_page(poll, reply)
    except Failure as failure:
        poll.failures[url] = failure
        if memory.home and not failure.problem.transient:
            _replace_feed(poll, memory.home)
        elif _is_root(url):  # a site that turns us away at the door often leaves its feeds open
            _find_channels(poll, url, PageLinks())


def other_spellings(url: str, outcome: Outcome) -> list[str]:
    """Where else a bare domain that cannot be reached may answer. A bad certificate never leads to http."""
    host = urlsplit(url).netloc
    if url != f"https://{host}/" or ":" in host or host[-1].isdigit():
        return []
    with_www = [f"https://www.{host}/"] if host == site_of(url) else []
    return {Outcome.UNREACHABLE: [*with_www, f"http://{host}/"], Outcome.BAD_CERTIFICATE: with_www}.get(
        outcome, []
    )


def _open(poll: Poll, url: str) -> Reply:
    try:
        return poll.get(url)
    except Failure as failure:
        if not poll.host_failure(url):
            for spelling in other_spellings(url, failure.problem.outcome):
                with suppress(Failure):
                    return poll.get(spelling)
        raise


def _survey_site(poll: Poll, home: Reply) -> None:
    found = poll.links_of(home)
    poll.memory.name = found.name or poll.memory.name
    _find_channels(poll, home.url, found)
    if not poll.has_news:
        _walk_sections(poll, home, found)
    if not poll.memory.channels and extract_reply(home).kind is PageKind.BLOCKED:
        poll.failures[poll.source.url] = blocked(home.url)


def _find_channels(poll: Poll, home: str, found: PageLinks) -> None:
    has_feed = _find_feeds(poll, home, found)
    try:
        named = [] if poll.host_failure(home) else poll.client.rules(home).sitemaps
    except Failure as failure:
        poll.failures[home] = failure
        return
    sitemaps = [url for link in named if (url := web_url(link, home)) and holds_articles(url)]
    if not _adopt(poll, sorted(sitemaps, key=is_news, reverse=True), limits.MAX_SITEMAPS):
        _adopt_first(poll, (urljoin(home, path) for path in _SITEMAP_PATHS[: 1 if has_feed else None]))


def _find_feeds(poll: Poll, home: str, found: PageLinks) -> bool:
    return (
        _adopt(poll, found.feeds, limits.MAX_FEEDS)
        or _adopt(poll, found.likely_feeds, limits.MAX_FEEDS)
        or _adopt_first(poll, (urljoin(home, path) for path in _FEED_PATHS))
        or any(_adopt_directory(poll, url) for url in found.likely_feeds[:1])
    )


def _adopt_directory(poll: Poll, url: str) -> bool:
    """A link called "RSS" often leads to a page that lists the feeds."""
    if poll.failures[url].problem.outcome is not Outcome.NO_ARTICLES:
        return False
    del poll.failures[url]
    try:
        found = poll.links_of(poll.get(url))
    except Failure:
        return False
    return _adopt(poll, found.feeds + found.likely_feeds, limits.MAX_FEEDS)


def _replace_feed(poll: Poll, home: str) -> None:
    """Look for the successor of a feed that the user named, on the page that the feed called its own."""
    with suppress(Failure):
        page = poll.get(home)
        _find_feeds(poll, page.url, poll.links_of(page))


def _walk_sections(poll: Poll, home: Reply, found: PageLinks) -> None:
    """Read the front page and then, breadth first, the sections that it leads to."""
    _adopt_page(poll, home, found)
    queue = deque((url, 1) for url in found.sections)
    seen = {url_key(home.url)}
    while queue and len(seen) <= limits.MAX_SECTIONS:
        url, depth = queue.popleft()
        if url_key(url) in seen:
            continue
        seen.add(url_key(url))
        try:
            page = poll.get(url)
            found = poll.links_of(page)
        except Failure as failure:
            poll.failures[url] = failure
            continue
        if found.articles:
            _adopt_page(poll, page, found)
        if depth < limits.MAX_SECTION_DEPTH:
            queue.extend((section, depth + 1) for section in found.sections)


def _survey_inner_page(poll: Poll, page: Reply) -> None:
    """An article gives itself, and a section its own feed or links. Another page stands for its site."""
    kind = extract_reply(page).kind
    found = poll.links_of(page)
    poll.memory.name = found.name or poll.memory.name
    if kind in (PageKind.ARTICLE, PageKind.PARTIAL):
        poll.memory.article = page.url
        poll.add([FeedEntry(page.url, None)])
        return
    if kind is PageKind.BLOCKED and not found.articles:
        raise blocked(page.url)
    poll.memory.section = page.url
    name = url_key(page.url).rpartition("/")[2].partition(".")[0].lower()
    own_feeds = [url for url in found.feeds + found.likely_feeds if _is_section_feed(url, page.url, name)]
    if not _adopt(poll, own_feeds, limits.MAX_FEEDS) and not _adopt_page(poll, page, found):
        poll.memory.section = None
        _find_channels(poll, page.url, found)


def _is_section_feed(url: str, section: str, name: str) -> bool:
    parts = urlsplit(url.lower())
    return is_under(url, section) or name in f"{parts.path}?{parts.query}"


def _adopt(poll: Poll, urls: Iterable[str], limit: int) -> bool:
    read = [url for url in islice(dict.fromkeys(urls), limit) if poll.read(url)]
    poll.memory.channels += [url for url in read if url not in poll.memory.channels]
    return bool(read)


def _adopt_first(poll: Poll, urls: Iterable[str]) -> bool:
    return any(_adopt(poll, [url], 1) for url in urls)


def _adopt_page(poll: Poll, page: Reply, found: PageLinks) -> bool:
    if page.url not in poll.memory.channels and poll.take_page(page.url, page, found):
        poll.memory.channels.append(page.url)
        return True
    return False


def _is_root(url: str) -> bool:
    return not any(mark in url_key(url) for mark in "/?")
