"""Articles from responses that were served earlier: those of a WARC file, or our own snapshots."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from harvester.article import Article, PageKind
from harvester.errors import HarvesterError
from harvester.extraction import extract, join_pages
from harvester.results import ServedResponse
from harvester.urls import web_url
from newswinnow.articles.warc import WarcEntry

_PAGE_TYPES = ("text/html", "application/xhtml+xml")


def read_page(entry: WarcEntry) -> Article | str | None:
    """Return the record's article, or why it cannot be read, or None if it is no web page."""
    response = entry.response
    if response is None:
        return entry.problem
    if response.status != 200 or not (_content_type(response) or "text/html").lower().startswith(_PAGE_TYPES):
        return None
    if not web_url(response.url):
        return f"{response.url[:100]!r} is not a web address."
    try:
        article = article_of([response])
    except HarvesterError as error:
        return f"{response.url}: {error}"
    is_cut = entry.truncated and article.kind is PageKind.ARTICLE
    return replace(article, kind=PageKind.PARTIAL) if is_cut else article


def article_of(pages: Sequence[ServedResponse], body_selector: str | None = None) -> Article:
    """Return the article that the pages make together."""
    extracted = (
        extract(
            page.body,
            page.url,
            content_type=_content_type(page),
            body_selector=body_selector,
            fetched=page.served_at,
        )
        for page in pages
    )
    return reduce(join_pages, extracted)


def has_text(article: Article) -> bool:
    """Return whether a page is an article, whole or in part, and not a listing or a wall."""
    return article.kind in (PageKind.ARTICLE, PageKind.PARTIAL)


def _content_type(response: ServedResponse) -> str | None:
    return next((value.strip() for name, value in response.headers if name.lower() == "content-type"), None)
