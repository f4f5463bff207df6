"""Extracting single pages, from files or from the web, with nothing stored."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

import harvester
from harvester import Article, HarvesterError
from harvester.extraction import MAX_PAGE_BYTES
from harvester.urls import host_of, source_url
from newswinnow.logs import redact
from newswinnow.settings import Settings, explain


def extract_pages(pages: Sequence[str], settings: Settings) -> Iterator[dict[str, Any]]:
    """One record for each page, even for one that cannot be read: it has an `error`."""
    with ExitStack() as stack:
        crawler = None
        for page in pages:
            try:
                if "://" in page:
                    crawler = crawler or stack.enter_context(
                        harvester.Harvester(settings.harvester_options())
                    )
                    article = _fetched(crawler, source_url(page))
                else:
                    article = _saved(Path(page))
            except HarvesterError as error:
                yield {
                    "input": redact(page),
                    "error": redact(str(error) if page in str(error) else f"{page}: {error}"),
                }
            else:
                yield {
                    "input": page,
                    "source": host_of(article.url) or None,
                    **asdict(article),
                    "url": article.url or None,
                }


def _fetched(crawler: "harvester.Harvester", url: str) -> Article:
    page = crawler.fetch(url)
    if page.article:
        return page.article
    assert page.problem
    if page.problem.outcome in (harvester.Outcome.LISTING, harvester.Outcome.BLOCKED):
        return Article(page.url, harvester.PageKind(page.problem.outcome))
    raise HarvesterError(explain(page.problem))


def _saved(path: Path) -> Article:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            return harvester.extract(file.read(MAX_PAGE_BYTES + 1))
    except (OSError, EOFError, zlib.error) as error:
        raise HarvesterError(
            f"{path} cannot be read: {getattr(error, 'strerror', None) or error}."
        ) from error
