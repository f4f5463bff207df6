"""One page in, one article out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import dropwhile

from selectolax.lexbor import LexborHTMLParser

from harvester.article import Article, ClaimReview, PageKind
from harvester.confinement import confined
from harvester.extraction.body.container import ProseWeights
from harvester.extraction.body.content import BodyContent, within_limit
from harvester.extraction.body.galleries import find_body_and_slides
from harvester.extraction.body.next_articles import set_next_articles_aside
from harvester.extraction.body.notices import set_notices_aside
from harvester.extraction.body.standfirst import with_standfirst
from harvester.extraction.body.teasers import set_teasers_aside
from harvester.extraction.dates.publication import DATELINE, find_dates
from harvester.extraction.embedded.completion import completed
from harvester.extraction.embedded.hydration import hydrated_dates
from harvester.extraction.embedded.wrapped import is_story_of, may_wrap_its_story, unwrapped
from harvester.extraction.kinds.decision import kind_of
from harvester.extraction.kinds.signs import ParsedPage
from harvester.extraction.markup.blocks import Block, lay_out
from harvester.extraction.markup.parsing import drop_site_footer, parse, select
from harvester.extraction.markup.text import storable
from harvester.extraction.metadata.address import lead_image, own_address
from harvester.extraction.metadata.authors import find_authors, is_byline
from harvester.extraction.metadata.claim_reviews import find_claim_reviews
from harvester.extraction.metadata.credits import Credits
from harvester.extraction.metadata.declared import read_declared
from harvester.extraction.metadata.language import language_of
from harvester.extraction.metadata.title import find_headline
from harvester.extraction.pagination import find_next_page
from harvester.limits import PAGE_CPU_SECONDS
from harvester.urls import clean_url, url_key, web_url

_LONGEST_CREDIT_LINE = 80
_ENOUGH_FOR_LANGUAGE = 200


@confined(PAGE_CPU_SECONDS)
def extract(
    html: bytes | str,
    url: str = "",
    *,
    content_type: str | None = None,
    body_selector: str | None = None,
    fetched: datetime | None = None,
) -> Article:
    """Return the article on one page.

    Args:
        html: The page. Bytes are decoded as a browser would decode them.
        url: Where the page was finally served; empty for a local file.
        content_type: The response's Content-Type header.
        body_selector: CSS for the elements that hold the body. Where it matches no text, it is ignored.
        fetched: When the page was fetched, by default now. No later date is believed.

    Raises:
        PageTooLarge, PageTooDeep: The page is past a limit.
    """
    url = storable(url)
    page = _read(parse(html, content_type), url, body_selector)
    if may_wrap_its_story(page):
        opened = _read(parse(unwrapped(page.tree.raw_html), None), url, body_selector)
        page = opened if is_story_of(page, opened) else page
    declared, content = page.declared, page.content
    body, title = within_limit(content.text), storable(page.headline.text or "")
    language = language_of(body if page.size > _ENOUGH_FOR_LANGUAGE else f"{title} {body}", declared.language)

    credits = Credits(page.layout, page.headline.at, page.body)
    languages = (language, declared.language)
    published, modified = find_dates(
        page.tree, declared, credits, url, hydrated_dates(page), languages, fetched
    )
    authors = find_authors(declared, credits)
    page = replace(page, is_dated=bool(published.value), has_author=not all(map(declared.is_site, authors)))

    kind = kind_of(page)
    address = clean_url(url or declared.canonical)
    base = web_url(declared.base, address) or address
    next_page = find_next_page(page.tree, address, base) if kind is PageKind.ARTICLE else None
    reviews = find_claim_reviews(page.tree, declared, base)
    if kind is PageKind.LISTING and _is_review_page(address, reviews):  # a film, or a page that scripts fill
        kind = PageKind.PARTIAL
    return Article(
        url=own_address(url, declared),
        kind=PageKind.PARTIAL if kind is PageKind.ARTICLE and (next_page or body != content.text) else kind,
        title=title or None,
        authors=authors,
        published=published.value,
        published_from=published.place,
        modified=modified.value,
        modified_from=modified.place,
        body=body,
        language=language,
        image=lead_image(url, declared),
        links=content.links(base),
        next_page=next_page,
        claim_reviews=reviews,
    )


def _read(tree: LexborHTMLParser, url: str, body_selector: str | None) -> ParsedPage:
    """Return the page with its headline and its body."""
    declared = read_declared(tree, url)
    drop_site_footer(tree)
    layout = lay_out(tree.body or tree.css("html")[0])
    headline = find_headline(layout, declared)
    has_notice = set_notices_aside(layout, headline.at, declared)
    set_teasers_aside(layout, headline, declared)

    if body_selector and (blocks := _selected(tree, body_selector)):
        texts = {block.text for block in blocks}
        body = [index for index, block in enumerate(layout.blocks) if block.text in texts]
        return ParsedPage(url, tree, declared, layout, headline, body, BodyContent(blocks), has_notice)
    set_next_articles_aside(layout, headline.at, declared)
    body = find_body_and_slides(ProseWeights(layout, headline.at), declared)
    text = list(dropwhile(lambda index: _is_credit_line(layout.blocks[index]), body))
    content = BodyContent([layout.blocks[i] for i in with_standfirst(layout, headline.at, text, declared)])
    return completed(ParsedPage(url, tree, declared, layout, headline, body, content, has_notice))


def _is_review_page(address: str, reviews: Sequence[ClaimReview]) -> bool:
    """Return whether a page declares one review, and names itself as that review's address."""
    if len(reviews) != 1 or not (reviews[0].url and web_url(address)):
        return False
    return "/" in url_key(address) and url_key(reviews[0].url) == url_key(address)


def _selected(tree: LexborHTMLParser, selector: str) -> list[Block]:
    return [block for node in select(tree, selector) for block in lay_out(node).blocks]


def _is_credit_line(block: Block) -> bool:
    """Return whether a paragraph is a byline or a date, which a plain page sets as it does its text."""
    text = block.text
    is_line = block.size < _LONGEST_CREDIT_LINE and not text.endswith(".")
    return is_line and (is_byline(text) or bool(DATELINE.match(text)))
