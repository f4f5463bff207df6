"""Which addresses a source wants, and which belong to its outlet."""

from collections import Counter
from collections.abc import Collection
from fnmatch import fnmatchcase

from harvester.discovery.feeds import Feed
from harvester.fetching.errors import FetchError
from harvester.options import Source
from harvester.results import Link, Outcome
from harvester.urls import host_of, site_of, url_key


def ruled_out(url: str, source: Source, sites: Collection[str]) -> Outcome | None:
    """Return why a link of a sitemap or a listing is not to be fetched, or None if it is."""
    if site_of(url) not in sites:
        return Outcome.OFF_SITE
    return None if is_wanted(url, source) else Outcome.EXCLUDED


def is_wanted(url: str, source: Source) -> bool:
    return not matches(url, source.exclude) and (not source.include or matches(url, source.include))


def may_be_wanted(link: Link, source: Source) -> bool:
    """Return whether the patterns allow a link. One through another site is judged by where it ends up."""
    if source.include and link.item and link.item.has_page and site_of(link.url) != site_of(source.url):
        return not matches(link.url, source.exclude)
    return is_wanted(link.url, source)


def matches(url: str, patterns: Collection[str]) -> bool:
    """Return whether a pattern fits the address from its scheme, its host or its path, in any letter case."""
    from_host = url.partition("://")[2]
    spellings = (url, from_host, from_host.removeprefix("www."), "/" + from_host.partition("/")[2])
    return any(fnmatchcase(text.lower(), pattern.lower()) for pattern in patterns for text in spellings)


def check_asked(link: Link, source: Source) -> None:
    if not may_be_wanted(link, source):
        raise _excluded(link.url)


def check_served(link: Link, served: str, source: Source) -> None:
    """Raise unless the source wants the page at which its link ended up. A feed's link may end anywhere."""
    if not link.item and site_of(link.url) == site_of(source.url) and not is_own(link, served, source):
        raise FetchError(Outcome.OFF_SITE, f"{link.url} redirects to another site, {host_of(served)}.")
    if matches(served, source.exclude) or not (is_wanted(link.url, source) or is_wanted(served, source)):
        raise _excluded(served)


def is_own(link: Link, served: str, source: Source) -> bool:
    """Return whether the page at which a link ended up belongs to the source's outlet."""
    sites = {site_of(source.url), *(link.item.outlet_sites if link.item else [site_of(link.url)])}
    # A redirect that keeps the path leads to another domain of the same outlet.
    path = url_key(link.url).partition("/")[2]
    has_moved = site_of(link.url) in sites and bool(path) and url_key(served).endswith(f"/{path}")
    return site_of(served) in sites or has_moved


def outlet_sites(feed: Feed, own: Collection[str]) -> set[str]:
    """Return the sites that a source's own feed or sitemap speaks for, beside the `own` ones.

    That is the site that it calls its home and, if nothing in it is from an own site, that of most entries.
    """
    listed = Counter(site_of(entry.url) for entry in feed.entries)
    claimed = {site_of(feed.home)} if feed.home else set()
    if not (claimed | listed.keys()).isdisjoint(own):
        return claimed
    return claimed | {site for site, count in listed.items() if 2 * count > listed.total()}


def _excluded(url: str) -> FetchError:
    return FetchError(Outcome.EXCLUDED, f"The source's patterns leave out {url}.")
