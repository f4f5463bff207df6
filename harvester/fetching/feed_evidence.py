"""A feed's date, title and full text serve where the page has none."""

from dataclasses import replace
from datetime import UTC, datetime

from harvester.article import Article, PageKind
from harvester.errors import HarvesterError
from harvester.extraction import extract_feed_item, fill_from_feed
from harvester.results import FeedItem, FetchedPage, Link, Outcome
from harvester.urls import clean_url, same_site, site_of

_NOT_THE_SOURCES = (Outcome.EXCLUDED, Outcome.OFF_SITE, Outcome.REFUSED_ADDRESS)


def with_feed_evidence(page: FetchedPage, extracted: Article | None, link: Link) -> FetchedPage:
    """Return the page, completed by its feed item. `extracted` is what was read, even if it is no article."""
    if not (item := link.item) or page.outcome in _NOT_THE_SOURCES:
        return page
    keeps_link = _is_dead_end(link, item, page)
    if page.other_outlet and not keeps_link:  # no feed may put words into another outlet's mouth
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
    if keeps_link:
        page, filled = (
            replace(page, url=link.url, other_outlet=False),
            replace(filled, url=clean_url(link.url)),
        )
    return replace(page, article=filled, links=(), from_feed=True)


def _is_dead_end(link: Link, item: FeedItem, page: FetchedPage) -> bool:
    """Return whether an outlet's own link failed, perhaps at a sign-in page where all its links end."""
    is_click_counter = not page.other_outlet and not same_site(link.url, page.url)
    return page.problem is not None and site_of(link.url) in item.outlet_sites and not is_click_counter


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
