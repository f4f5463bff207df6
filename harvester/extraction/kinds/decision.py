"""Tell a story from a section page, a wall, an error page or a story's first lines."""

import re

from harvester.article import Kind
from harvester.extraction import phrases
from harvester.extraction.kinds.listings import has_other_purpose, is_listing
from harvester.extraction.kinds.signs import BRIEF, OPENING, ParsedPage

# Sizes in Latin letters.
_SHORTEST_STORY = 60
_NOTICE = 1000  # the longest text of an error page or a bot check
_WALL = '[class*="paywall" i], [id*="paywall" i], [class*="regwall" i], [class*="piano-offer" i]'


def kind_of(page: ParsedPage, *, has_notice: bool) -> Kind:
    """Each verdict but `article` loses a story if it is wrong, so each needs more than one sign."""
    if page.tree.raw_html.startswith(b"%PDF") or page.tree.raw_html.count(b"\0", 0, 1024) > 4:
        return Kind.LISTING  # no markup at all
    if page.size < _NOTICE and _says(page, phrases.CHALLENGE) and page.headline_links < 10:
        return Kind.BLOCKED
    if _says(page, phrases.ERROR):
        return Kind.LISTING
    if page.size < BRIEF and any(map(phrases.NEEDS_SCRIPT.search, page.opening_lines())):
        return Kind.LISTING
    if has_notice and _is_behind_notice(page):
        return Kind.BLOCKED
    if page.size < _SHORTEST_STORY:
        return Kind.PARTIAL if page.declared.claims_story and _is_cut(page) else Kind.LISTING
    if has_other_purpose(page) or is_listing(page) or _speaks_of_the_site(page):
        return Kind.LISTING
    return Kind.PARTIAL if _is_cut(page) else Kind.ARTICLE


def _says(page: ParsedPage, phrase: re.Pattern[str]) -> bool:
    """Whether the page has the words of an error page or a bot check, and is no story that quotes them."""
    is_signed = page.is_credited and page.headline.at is not None and page.size >= _SHORTEST_STORY
    if page.declared.claims_story + is_signed + (page.size > BRIEF) >= 2:
        return False
    lines = [page.declared.page_title, page.headline.text or ""]
    if page.size < _NOTICE and not is_signed:
        lines += page.opening_lines()
        if page.size < BRIEF and len(page.layout.blocks) < 20:
            lines += [block.text for block in page.layout.blocks]
            lines += [" ".join(node.text().split()) for node in page.tree.css("noscript")[:3]]
    return any(phrase.search(line[:300].lower()) for line in lines)


def _is_behind_notice(page: ParsedPage) -> bool:
    """Whether a page with a consent notice has little else: neither a story nor links to any."""
    if page.size < _SHORTEST_STORY:
        return page.headline_links < 10
    if page.size >= BRIEF or page.is_signed:
        return False
    at = page.headline.at
    heads_notice = at is not None and page.layout.blocks[at].aside == 1 and not page.declared.claims_story
    return heads_notice or (page.headline_links < 3 and is_listing(page))


def _speaks_of_the_site(page: ParsedPage) -> bool:
    """Whether a few undated lines tell the reader about the site, as an error page in any words does."""
    if page.size > BRIEF or page.declared.claims_story or page.is_dated:
        return False
    text = " ".join(page.opening_lines())
    return bool(
        phrases.TO_THE_READER.search(text)
        and phrases.OF_THE_SITE.search(text)
        and not phrases.QUOTE.search(text)
    )


def _is_cut(page: ParsedPage) -> bool:
    """Whether a paywall stands in place of the rest. Metered sites send its markup with the whole text."""
    blocks = page.layout.blocks
    last = page.story[-1] if page.story else page.headline.at or 0
    lines = [block.text[:300].lower() for block in blocks[max(last - 2, 0) : last + 12]]
    if any(map(phrases.REMAINDER.search, lines)):
        return True
    if page.size > OPENING:
        return False
    if any(map(phrases.PAYWALL.search, lines)):
        return True
    trails_off = bool(page.story) and blocks[last].text.endswith(("...", "…", "[…]"))
    is_brief = len(page.story) <= 3 and page.size < 2 * BRIEF
    if not (trails_off or is_brief):
        return False
    if page.declared.is_paid and page.size < BRIEF:
        return True
    has_wall = page.tree.css_first(_WALL) is not None
    return page.declared.is_paid + has_wall + trails_off >= 2
