"""The harvester as callers see it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

from harvester.article import Article
from harvester.discovery.discover import discover
from harvester.errors import HarvesterError
from harvester.fetching.client import Client
from harvester.fetching.ledger import HostLedger, MemoryLedger
from harvester.fetching.pages import fetch
from harvester.options import Options, Source
from harvester.results import Discovery, FetchedPage, Outcome, Problem
from harvester.urls import source_url, url_key, web_url

_DEFAULTS = Options()


class Harvester:
    """Finds and fetches articles. Its calls block, and any number of threads may make them at once.

    The web's failures come back as a `Problem`. Only a caller's mistake, the ledger and `Closed` raise.
    """

    def __init__(self, options: Options = _DEFAULTS, ledger: HostLedger | None = None) -> None:
        self._client = Client(options, ledger or MemoryLedger())

    def discover(self, source: Source, memory: Mapping[str, Any] | None = None) -> Discovery:
        """Poll a source for links. With the `memory` of its last poll, what has not changed is left out."""
        return discover(self._client, _checked(source), memory)

    def fetch(self, url: str, source: Source | None = None) -> FetchedPage:
        """Read one page. With a source, its settings apply and a redirect to another site is refused."""
        if not (address := web_url(url)):
            return FetchedPage(
                url, problem=Problem(Outcome.REFUSED_ADDRESS, f"{url[:100]!r} is not a web address.")
            )
        return fetch(self._client, address, source and _checked(source))

    def close(self) -> None:
        """Stop at once. Calls in flight raise `Closed`."""
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def harvest(source: str | Source, options: Options = _DEFAULTS) -> Iterator[Article]:
    """Each article of a site, feed or sitemap, fetched as it is asked for. Pages that fail are skipped."""
    source = Source(source) if isinstance(source, str) else source
    with Harvester(options) as harvester:
        found = harvester.discover(source)
        if found.problem:
            raise HarvesterError(found.problem.message)
        seen = set()
        for link in found.links:
            article = None if link.ruled_out else harvester.fetch(link.url, source).article
            if article and url_key(article.url) not in seen:
                seen.add(url_key(article.url))
                yield article


def _checked(source: Source) -> Source:
    return replace(source, url=source_url(source.url))
