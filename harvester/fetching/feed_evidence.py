"""A feed's date, title and full text serve where the page has none."""

from dataclasses import replace
from datetime import UTC, datetime

from harvester.article import Article, PageKind
from harvester.errors import HarvesterError
from harvester.extraction import extract_feed_item, fill_from_feed
from harvester.results import FeedItem, FetchedPage, Outcome

_NOT_THE_SOURCES = (Outcome.EXCLUDED, Outcome.OFF_SITE, Outcome.REFUSED_ADDRESS)


def with_feed_evidence(page: FetchedPage, extracted: Article | None, item: FeedItem) -> FetchedPage:
    """Return the page, completed by its feed item. `extracted` is what was read, even if it is no article."""
    if page.outcome in _NOT_THE_SOURCES:
        return page
    if page.other_outlet:  # no feed may put words into another outlet's mouth
        item = item.without_text()
    try:
        listed = _extract(item, page.url)
    except HarvesterError:  # past the limits on a page
        listed = _extract(item.without_text(), page.url)
    if not item.has_page:
        return FetchedPage(page.url, listed, from_feed=True) if listed.body else page
    article = page.article or extracted or Article(page.url, PageKind.BLOCKED)
    filled = fill_from_feed(article, listed)
    if filled.body == article.body:
        return replace(page, article=filled) if page.article else page
    return replace(page, article=filled, links=(), from_feed=True)


def _extract(item: FeedItem, url: str) -> Article:
    return extract_feed_item(
        url,
        title=item.title,
        published=item.published,
        content=item.content if item.has_page else item.content or item.summary,
        summary=item.summary,
        authors=tuple(item.authors),
        language=item.language,
        fetched=datetime.now(UTC),
    )
