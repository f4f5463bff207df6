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
from newswinnow.articles.saved_pages import read_page
from newswinnow.articles.warc import is_warc, read_warc
from newswinnow.logs import redact
from newswinnow.settings import Settings, explain


def extract_pages(pages: Sequence[str], settings: Settings) -> Iterator[dict[str, Any]]:
    """Yield a record for each page, also those in a WARC file. One that cannot be read has an `error`."""
    with ExitStack() as stack:
        crawler = None
        for page in pages:
            try:
                if "://" in page:
                    crawler = crawler or stack.enter_context(
                        harvester.Harvester(settings.harvester_options())
                    )
                    yield _record(page, _fetched(crawler, source_url(page)))
                elif Path(page).is_file() and is_warc(Path(page)):
                    yield from _archived(page)
                else:
                    yield _record(page, _saved(Path(page)))
            except (HarvesterError, PermissionError) as error:
                yield _failure(page, str(error))


def _record(page: str, article: Article) -> dict[str, Any]:
    return {
        "input": page,
        "source": host_of(article.url) or None,
        **asdict(article),
        "url": article.url or None,
    }


def _failure(page: str, reason: str) -> dict[str, Any]:
    return {"input": redact(page), "error": redact(reason if page in reason else f"{page}: {reason}")}


def _archived(file: str) -> Iterator[dict[str, Any]]:
    for entry in read_warc(Path(file)):
        if page := read_page(entry):
            problem = f"{file}, byte {entry.offset}: {page}"
            yield _record(file, page) if isinstance(page, Article) else _failure(file, problem)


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
