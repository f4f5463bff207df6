"""Which part of a site a source stands for."""

import re
from urllib.parse import urlsplit

from harvester.urls import host_of, is_under

_OF_A_CHANNEL = re.compile(r"(?:feed|rss|atom|sitemap)s?2?|.+\.(?:xml|rss|atom|rdf|json|php|html?|gz)")


def lies_within(url: str, source_url: str) -> bool:
    """Return whether a page is in the part of its host that a source's address names, as a feed's may."""
    if host_of(url) != host_of(source_url):  # a feed on a feed service names no part
        return True
    section = [name for name in _names(source_url) if not _OF_A_CHANNEL.fullmatch(name)]
    return _names(url)[: len(section)] == section


def is_section_page_of(url: str, source_url: str) -> bool:
    """Return whether the source's address is that of a section, and the page is under it."""
    return bool(_names(source_url)) and is_under(url, source_url)


def _names(url: str) -> list[str]:
    return list(filter(None, urlsplit(url).path.lower().split("/")))
