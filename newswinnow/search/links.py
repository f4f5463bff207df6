"""An article's links as the keywords by which they are found."""

from collections.abc import Iterable

from harvester.errors import HarvesterError
from harvester.urls import host_of, site_of, source_url
from newswinnow.storage.keys import address_key

_KEY_LENGTH = 16  # 64 bits tell addresses apart, at a fraction of their size in the index


def linked_domains(own_url: str, links: Iterable[str]) -> set[str]:
    """Return the hosts on other sites that the links lead to, and the registered domain of each."""
    own = site_of(own_url)
    return {name for url in links if (site := site_of(url)) != own for name in (site, host_of(url))}


def link_key(url: str) -> str:
    return address_key(url)[:_KEY_LENGTH]


def typed_domain(text: str) -> str:
    return host_of(_typed_url(text))


def typed_link_key(text: str) -> str:
    return link_key(_typed_url(text))


def _typed_url(text: str) -> str:
    try:
        return source_url(text)
    except HarvesterError as error:
        raise ValueError(text) from error
