"""Tell a story from a section page, a wall, an error page or a story's first lines."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from harvester.article import Kind
from harvester.extraction import phrases
from harvester.extraction.address import is_home
from harvester.extraction.blocks import Block, Layout
from harvester.extraction.declared import Declared, types_of
from harvester.extraction.teasers import ends_with_read_on, is_headline_link, opens_with_headline
from harvester.extraction.title import Headline

# Sizes are in Latin letters.
_SHORTEST_STORY = 60
_BRIEF = 400
_NOTICE = 1000  # the longest text of an error page or a bot check
_OPENING = 1500  # the longest text that a paywall leaves free
_SECTION_PATH = re.compile(r"/(?:tags?|category|topics?|authors?|section|search)/[^/]+/?$|/page/\d+/?$")
_SECTION_TYPES = {"CollectionPage", "SearchResultsPage", "ProfilePage"}
_WALL = '[class*="paywall" i], [id*="paywall" i], [class*="regwall" i], [class*="piano-offer" i]'


@dataclass(frozen=True, slots=True)
class Reading:
    """What has been read from a page. `story` holds indexes into the layout's blocks."""

    url: str
    tree: LexborHTMLParser
    declared: Declared
    layout: Layout
    headline: Headline
    story: list[int]
    size: int
    is_credited: bool  # has a date or an author
    has_notice: bool


def kind_of(page: Reading) -> Kind:
    """Each verdict but `article` loses a story if it is wrong, so each needs more than one sign."""
    if page.tree.raw_html.startswith(b"%PDF") or page.tree.raw_html.count(b"\0", 0, 1024) > 4:
        return Kind.LISTING  # no markup at all
    links = sum(map(is_headline_link, page.layout.blocks))
    if page.size < _NOTICE and not _is_vouched_for(page):
        lines = _telling_lines(page)
        if links < 10 and any(map(phrases.CHALLENGE.search, lines)):
            return Kind.BLOCKED
        if any(map(phrases.ERROR.search, lines)):
            return Kind.LISTING
    if page.size < _BRIEF and any(phrases.NEEDS_SCRIPT.search(line) for line in _story_lines(page)):
        return Kind.LISTING
    if page.size < _SHORTEST_STORY:
        if page.has_notice and links < 10:
            return Kind.BLOCKED
        return Kind.PARTIAL if page.declared.claims_story and _is_cut(page) else Kind.LISTING
    if _is_listing(page, links):
        return Kind.BLOCKED if page.has_notice and links < 3 else Kind.LISTING
    return Kind.PARTIAL if _is_cut(page) else Kind.ARTICLE


def _is_vouched_for(page: Reading) -> bool:
    """Whether the page is a story even if it has the words of an error page or a bot check."""
    is_signed = page.is_credited and page.headline.at is not None and page.size >= _SHORTEST_STORY
    return is_signed or (page.declared.claims_story and page.size > _BRIEF)


def _story_lines(page: Reading) -> list[str]:
    return [page.layout.blocks[index].text[:300].lower() for index in page.story[:3]]


def _telling_lines(page: Reading) -> list[str]:
    """The lines in which an error page or a bot check says what it is."""
    lines = [page.declared.page_title, page.headline.text or ""]
    if page.size < _BRIEF and len(page.layout.blocks) < 20:
        lines += [block.text for block in page.layout.blocks]
        lines += [" ".join(node.text().split()) for node in page.tree.css("noscript")[:3]]
    return [line[:300].lower() for line in lines] + _story_lines(page)


def _is_listing(page: Reading, links: int) -> bool:
    blocks, story, at = page.layout.blocks, page.story, page.headline.at
    if not story:
        return False
    is_section = (
        is_home(page.url)
        or bool(_SECTION_PATH.search(page.url))
        or any(_SECTION_TYPES.intersection(types_of(thing)) for thing in page.declared.pages[:1])
    )
    is_titled = at is not None and at < story[-1] and page.headline.is_sentence
    is_signed = is_titled and page.is_credited and not blocks[at or 0].linked
    signs_of_story = page.declared.claims_story + is_signed
    if signs_of_story > is_section and is_titled:
        return False
    runs = _runs_of_prose(blocks, story, at)
    teasers = sum(run > 30 for run in runs)
    if signs_of_story > is_section:
        return teasers >= 8 and max(runs) < _BRIEF
    if is_section and links >= 5 and (teasers >= 3 or page.size < _OPENING):
        return True
    if teasers >= 4 and max(runs) < 1.5 * _BRIEF and max(runs) < 0.4 * page.size:
        return True
    if page.size < _BRIEF:
        has_sentence = any(_is_sentence(blocks[index]) for index in story)
        follows_headline = (
            at is not None and story[0] - 10 < at < story[-1] and (is_titled or page.is_credited)
        )
        return not has_sentence or (links >= 8 and not follows_headline)
    return False


def _runs_of_prose(blocks: list[Block], story: list[int], at: int | None) -> list[int]:
    """A teaser is a little prose beside a link to its story. A story has longer runs of prose."""
    kept = set(story)
    runs = [0]
    for index in range(max(story[0] - 2, 0), min(story[-1] + 2, len(blocks))):
        block = blocks[index]
        if is_headline_link(block) and index != at:
            runs.append(0)
            continue
        if opens_with_headline(block):
            runs.append(0)
        if index in kept:
            runs[-1] += block.size
        if ends_with_read_on(block):
            runs.append(0)
    return runs


def _is_sentence(block: Block) -> bool:
    return block.linked <= 0.5 and block.size >= (25 if block.text.endswith(".") else 40)


def _is_cut(page: Reading) -> bool:
    """Whether a paywall stands in place of the rest. Metered sites send its markup with the whole text."""
    blocks = page.layout.blocks
    last = page.story[-1] if page.story else page.headline.at or 0
    lines = [block.text[:300].lower() for block in blocks[max(last - 2, 0) : last + 12]]
    if any(map(phrases.REMAINDER.search, lines)):
        return True
    if page.size > _OPENING:
        return False
    if any(map(phrases.PAYWALL.search, lines)):
        return True
    trails_off = bool(page.story) and blocks[last].text.endswith(("...", "…", "[…]"))
    is_brief = len(page.story) <= 3 and page.size < 2 * _BRIEF
    if not (trails_off or is_brief):
        return False
    if page.declared.is_paid and page.size < _BRIEF:
        return True
    has_wall = page.tree.css_first(_WALL) is not None
    return page.declared.is_paid + has_wall + trails_off >= 2
