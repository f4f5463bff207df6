"""Which addresses belong to a source."""

from collections import Counter
from collections.abc import Collection
from fnmatch import fnmatchcase

from harvester.discovery.feeds import Feed
from harvester.options import Source
from harvester.results import Outcome
from harvester.urls import site_of


def ruled_out(url: str, source: Source, sites: Collection[str]) -> Outcome | None:
    if site_of(url) not in sites:
        return Outcome.OFF_SITE
    return None if is_wanted(url, source) else Outcome.EXCLUDED


def is_wanted(url: str, source: Source) -> bool:
    return not matches(url, source.exclude) and (not source.include or matches(url, source.include))


def matches(url: str, patterns: Collection[str]) -> bool:
    """A pattern may begin at the scheme, the host or the path. Letter case does not count."""
    from_host = url.partition("://")[2]
    spellings = (url, from_host, from_host.removeprefix("www."), "/" + from_host.partition("/")[2])
    return any(fnmatchcase(text.lower(), pattern.lower()) for pattern in patterns for text in spellings)


def outlet_sites(feed: Feed, own: Collection[str]) -> set[str]:
    """The further sites of a feed or sitemap that the user named, and that lies at the `own` sites.

    It has some only when a feed service hosts it: when neither it nor any entry claims to be from there.
    """
    listed = Counter(site_of(entry.url) for entry in feed.entries)
    claimed = {site_of(feed.home)} if feed.home else set()
    if not (claimed | listed.keys()).isdisjoint(own):
        return set()
    return claimed | {site for site, count in listed.items() if 2 * count > listed.total()}
