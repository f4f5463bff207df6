"""Tell an article from a listing, a wall, an error page or an article's first lines."""

import re

from harvester.article import PageKind
from harvester.extraction import phrases
from harvester.extraction.kinds.excerpts import is_excerpt
from harvester.extraction.kinds.listings import is_listing
from harvester.extraction.kinds.paywalls import is_behind_paywall
from harvester.extraction.kinds.signs import BRIEF, LINE_OPENING, MANY_HEADLINES, ParsedPage
from harvester.extraction.kinds.site_pages import has_other_purpose, speaks_of_the_site
from harvester.extraction.markup.text import SENTENCE, one_line

_LONGEST_ERROR = 1000  # the text of an error page or a bot check
_BARE_PAGE = 20  # blocks
_MOST_NOSCRIPTS = 3
_FEW_HEADLINES = 3
_BINARY_SAMPLE, _BINARY_NULLS = 1024, 4


def kind_of(page: ParsedPage) -> PageKind:
    """Return the page's kind. Any but `article` loses an article if it is wrong, so it needs two signs."""
    markup = page.tree.raw_html
    if markup.startswith(b"%PDF") or markup.count(b"\0", 0, _BINARY_SAMPLE) > _BINARY_NULLS:
        return PageKind.LISTING
    if page.size < _LONGEST_ERROR and _says(page, phrases.CHALLENGE) and page.headline_links < MANY_HEADLINES:
        return PageKind.BLOCKED
    if _says(page, phrases.ERROR):
        return PageKind.LISTING
    if page.size < BRIEF and any(map(phrases.NEEDS_SCRIPT.search, page.opening_lines())):
        return PageKind.LISTING
    if page.has_notice and _is_behind_notice(page):
        return PageKind.BLOCKED
    if page.size < SENTENCE:
        return (
            PageKind.PARTIAL if page.declared.claims_article and is_behind_paywall(page) else PageKind.LISTING
        )
    if has_other_purpose(page) or is_listing(page) or speaks_of_the_site(page):
        return PageKind.LISTING
    return PageKind.PARTIAL if is_behind_paywall(page) or is_excerpt(page) else PageKind.ARTICLE


def _says(page: ParsedPage, phrase: re.Pattern[str]) -> bool:
    """Return whether the page has these stock words, and is no article that quotes them."""
    is_signed = page.is_credited and page.headline.at is not None and page.size >= SENTENCE
    if page.declared.claims_article + is_signed + (page.size > BRIEF) >= 2:
        return False
    lines = [page.declared.page_title, page.headline.text or ""]
    if page.size < _LONGEST_ERROR and not is_signed:
        lines += page.opening_lines()
        if page.size < BRIEF and len(page.layout.blocks) < _BARE_PAGE:
            lines += [block.text for block in page.layout.blocks]
            lines += [one_line(node.text()) for node in page.tree.css("noscript")[:_MOST_NOSCRIPTS]]
    return any(phrase.search(line[:LINE_OPENING].lower()) for line in lines)


def _is_behind_notice(page: ParsedPage) -> bool:
    """Return whether a page with a consent notice has little else: neither an article nor links to any."""
    if page.size < SENTENCE:
        return page.headline_links < MANY_HEADLINES
    if page.size >= BRIEF or page.is_signed:
        return False
    at = page.headline.at
    heads_notice = at is not None and page.layout.blocks[at].aside == 1 and not page.declared.claims_article
    return heads_notice or (page.headline_links < _FEW_HEADLINES and is_listing(page))
