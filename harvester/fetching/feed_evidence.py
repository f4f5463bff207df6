"""A feed's date, title and full text serve where the page has none."""

from dataclasses import replace
from datetime import UTC, datetime

from harvester.article import Article, PageKind
from harvester.errors import HarvesterError
from harvester.extraction import extract_feed_item, fill_from_feed
from harvester.extraction.body.content import MAX_LINKS
from harvester.extraction.feeds import may_need_date, may_need_text
from harvester.options import Source
from harvester.results import FeedItem, FetchedPage, Link, Outcome
from harvester.urls import address_in_feed, clean_url, same_site, site_of, url_key

_NOT_THE_SOURCES = (Outcome.EXCLUDED, Outcome.OFF_SITE, Outcome.REFUSED_ADDRESS)


def has_more_to_say(item: FeedItem, article: Article | None) -> bool:
    """Return whether the item is worth reading, which it seldom is beside a whole article."""
    if article is None or may_need_text(article) or (item.published and may_need_date(article)):
        return True
    return bool((item.title and not article.title) or (item.authors and not article.authors))


def with_feed_evidence(
    page: FetchedPage, extracted: Article | None, link: Link, source: Source | None
) -> FetchedPage:
    """Return the page, completed by its feed item. `extracted` is what was read, even if it is no article."""
    if not (item := link.item) or page.outcome in _NOT_THE_SOURCES:
        return page
    keeps_link = _is_dead_end(link, item, page)
    article = page.article or extracted or Article(page.url, PageKind.BLOCKED)
    # No feed may put words into another outlet's mouth.
    if (page.other_outlet and not keeps_link) or not may_need_text(article):
        item = item.without_text()
    try:
        listed = _extract(item, page.url)
    except HarvesterError:  # past the limits on a page
        listed = _extract(item.without_text(), page.url)
    responses = (*page.responses, *filter(None, [item.as_served()]))
    if not item.has_page:
        return FetchedPage(page.url, listed, responses=responses, from_feed=True) if listed.body else page
    filled = fill_from_feed(article, listed)
    if filled.body == article.body:
        return replace(page, article=filled) if page.article else page
    if keeps_link:
        page = replace(page, url=link.url, other_outlet=False)
        filled = replace(filled, url=clean_url(link.url))
    return replace(page, article=_placed(filled, link, source), links=(), responses=responses, from_feed=True)


def _placed(article: Article, link: Link, source: Source | None) -> Article:
    """Return a feed's text, under the feed's address if the page is on a site that it only calls its home."""
    feed_url = link.item and link.item.feed_url
    if not feed_url or same_site(article.url, feed_url) or (source and same_site(article.url, source.url)):
        return article
    links = (article.url, *article.links)[:MAX_LINKS]
    return replace(article, url=address_in_feed(feed_url, url_key(article.url)), links=links)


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
