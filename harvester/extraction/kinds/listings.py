"""Recognise a listing: a front or section page, whose text is that of teasers for articles."""

import re
from collections import Counter

from harvester.extraction.body.teasers import (
    ends_with_read_on,
    is_headline_link,
    is_inward,
    opens_with_headline,
)
from harvester.extraction.kinds.signs import BRIEF, MANY_HEADLINES, OPENING, ParsedPage
from harvester.extraction.markup.blocks import ALL_LINK, HALF_LINK, HEADINGS, Block, Box
from harvester.extraction.markup.text import HEADLINE, LONGEST_HEADLINE, one_line
from harvester.extraction.metadata.address import PICTURE, is_home, names_an_article
from harvester.extraction.metadata.declared import types_of
from harvester.urls import web_url

_SECTION_PATH = re.compile(
    r"/(?:tags?|category|topics?|authors?|section|search)/[^/]+/?$|/page/\d+/?$|/(?:search/?)?\?[sq]="
    r"|/(?:19|20)\d\d/\d\d(?:/\d\d)?/?$"
)
_SECTION_TYPES = {"CollectionPage", "SearchResultsPage", "ProfilePage"}

# The teasers that make a listing of a section's page, of any page, and of one that passes for an article.
_SECTION_TEASERS, _TEASERS, _TEASERS_DESPITE_SIGNS = 3, 4, 8
_SECTION_HEADLINES = 5
_SHORTEST_TEASER, _LONGEST_TEASER = 30, 1.5 * BRIEF
_LARGEST_TEASER_SHARE = 0.4
_TEASER_MARGIN = 2  # blocks before and after the body, where the first and last teasers' links are

_CARD_BLOCKS = range(2, 11)
_CARD_HEAD = 4  # the blocks among which a card has its heading
_MOST_CARD_LINKS = 10
_CARDS_SHARE = 0.7

# A blurb lies among this many linked headlines, or links of any kind.
_BLURB_HEADLINES, _BLURB_LINKS = 8, 20
_NEAR_HEADLINE = 10  # blocks
_SHORTEST_SENTENCE, _SHORTEST_UNSTOPPED_SENTENCE = 25, 40


def is_listing(page: ParsedPage) -> bool:
    """Return whether the page's text is that of teasers, or a blurb among them."""
    if not page.body or page.is_from_data:
        return False
    claims_article = page.declared.claims_article
    signs_of_article = claims_article + page.is_signed
    if is_home(page.url) and not (signs_of_article and page.is_titled and not _calls_itself_home(page)):
        return True
    is_section = _is_section(page)
    is_vouched_for = signs_of_article > is_section
    if is_vouched_for and page.is_titled:
        # A round-up is made of cards too. But a linked headline may be that of the first card.
        may_be_round_up = claims_article or page.declared.shared_as == "article"
        return (page.has_linked_headline or not may_be_round_up) and _is_made_of_cards(page)
    if _is_made_of_cards(page) or _is_blurb(page):
        return True
    runs = _runs_of_prose(page.layout.blocks, page.body, page.headline.at)
    teasers = sum(run > _SHORTEST_TEASER for run in runs)
    if is_vouched_for:
        return teasers >= _TEASERS_DESPITE_SIGNS and max(runs) < BRIEF
    has_little_else = teasers >= _SECTION_TEASERS or page.size < OPENING
    if is_section and page.headline_links >= _SECTION_HEADLINES and has_little_else:
        return True
    if not (claims_article or page.is_titled) and (is_section or _is_hub(page)):
        return True
    return teasers >= _TEASERS and max(runs) < min(_LONGEST_TEASER, _LARGEST_TEASER_SHARE * page.size)


def _is_section(page: ParsedPage) -> bool:
    """Return whether the address or the metadata is that of a front or section page."""
    return (
        (is_home(page.url) if page.url else _calls_itself_home(page))
        or bool(_SECTION_PATH.search(page.url))
        or any(_SECTION_TYPES.intersection(types_of(thing)) for thing in page.declared.pages[:1])
    )


def _calls_itself_home(page: ParsedPage) -> bool:
    """Return whether the page's canonical address and Open Graph type are a front page's.

    They are, even where a blogging tool describes the front page as a dated article.
    """
    canonical = page.declared.canonical and web_url(page.declared.canonical, page.url)
    return page.declared.shared_as == "website" and is_home(canonical or "")


def _is_hub(page: ParsedPage) -> bool:
    """Return whether the page is a section, with a text about its subject beside its many headlines."""
    has_own_address = names_an_article(page.url or page.declared.canonical)
    has_sign_of_article = has_own_address or page.is_dated or page.declared.shared_as == "article"
    return page.headline_links >= MANY_HEADLINES and not (has_sign_of_article or page.headline.is_sentence)


def _is_blurb(page: ParsedPage) -> bool:
    """Return whether a short text is no sentence, or lies among links with no headline of its own."""
    blocks, body, at = page.layout.blocks, page.body, page.headline.at
    if page.size >= BRIEF:
        return False
    if not any(_is_sentence(blocks[index]) for index in body):
        return True
    follows_headline = at is not None and body[0] - _NEAR_HEADLINE < at < body[-1]
    if follows_headline and (page.is_titled or page.is_credited or page.declared.claims_article):
        return False
    links = sum(block.linked > ALL_LINK for block in blocks)
    return page.headline_links >= _BLURB_HEADLINES or links >= _BLURB_LINKS


def _is_made_of_cards(page: ParsedPage) -> bool:
    """Return whether most of the text lies in small boxes that have a heading and lead to another page."""
    blocks, body = page.layout.blocks, page.body
    targets: set[str] = set()
    in_cards: set[int] = set()
    for box in page.layout.boxes:
        is_near = box.end > body[0] and box.start <= body[-1] and not box.holds(page.headline.at)
        if is_near and box.length in _CARD_BLOCKS and (target := _target(box, page)):
            targets.add(target)
            in_cards.update(range(box.start, box.end))
    size_in_cards = sum(blocks[index].size for index in body if index in in_cards)
    return len(targets) >= _TEASERS and size_in_cards > _CARDS_SHARE * page.size


def _target(card: Box, page: ParsedPage) -> str | None:
    """Return where a card leads by its heading, picture or button, but not by a link within a sentence."""
    blocks = page.layout.blocks[card.start : card.end]
    has_heading = any(map(_is_heading, blocks[:_CARD_HEAD]))
    if not (card.is_outermost and has_heading) or sum(block.size for block in blocks) > OPENING:
        return None
    lines = {"", *(block.text for block in blocks)}
    for link in card.node.css("a[href]")[:_MOST_CARD_LINKS]:
        href = link.attrs.get("href") or ""
        if is_inward(href, page.declared) and not PICTURE.search(href) and one_line(link.text()) in lines:
            return href
    return None


def _is_heading(block: Block) -> bool:
    is_like_one = HEADLINE < block.size < LONGEST_HEADLINE and not block.text.endswith(".")
    return block.box.tag in HEADINGS or is_like_one


def _runs_of_prose(blocks: list[Block], body: list[int], at: int | None) -> list[int]:
    """Return the size of the prose between one link to an article and the next. A teaser's is small."""
    kept = set(body)
    span = range(max(body[0] - _TEASER_MARGIN, 0), min(body[-1] + _TEASER_MARGIN, len(blocks)))
    buttons = Counter(blocks[index].text for index in span if _is_button(blocks[index]))
    runs = [0]
    for index in span:
        block = blocks[index]
        if (is_headline_link(block) and index != at) or buttons[block.text] >= _TEASERS:
            runs.append(0)
            continue
        if opens_with_headline(block):
            runs.append(0)
        if index in kept:
            runs[-1] += block.size
        if ends_with_read_on(block):
            runs.append(0)
    return runs


def _is_button(block: Block) -> bool:
    """Return whether a line is a link to another page. Each post of a live blog has one to share it."""
    stays = any((anchor.attrs.get("href") or "").startswith("#") for anchor in block.anchors)
    return block.linked > ALL_LINK and not stays and not block.text.lower().startswith("share")


def _is_sentence(block: Block) -> bool:
    shortest = _SHORTEST_SENTENCE if block.text.endswith(".") else _SHORTEST_UNSTOPPED_SENTENCE
    return block.linked <= HALF_LINK and block.size >= shortest
