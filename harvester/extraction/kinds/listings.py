"""Recognise pages whose text is no story: front and section pages, products, a site's pages about itself."""

import re
from collections import Counter
from pathlib import PurePosixPath

from harvester.extraction import phrases
from harvester.extraction.body.teasers import (
    ends_with_read_on,
    is_headline_link,
    is_inward,
    opens_with_headline,
)
from harvester.extraction.kinds.signs import BRIEF, OPENING, ParsedPage
from harvester.extraction.markup.blocks import HEADINGS, Block, Box
from harvester.extraction.metadata.address import is_home, names_a_story
from harvester.extraction.metadata.declared import types_of
from harvester.urls import web_url

_SECTION_PATH = re.compile(
    r"/(?:tags?|category|topics?|authors?|section|search)/[^/]+/?$|/page/\d+/?$|/(?:search/?)?\?[sq]="
    r"|/(?:19|20)\d\d/\d\d(?:/\d\d)?/?$"
)
_SECTION_TYPES = {"CollectionPage", "SearchResultsPage", "ProfilePage"}
_OFFER_TYPES = {"Product", "ProductGroup", "JobPosting", "RealEstateListing"}
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp)\b", re.I)
_LONGEST_CARD = 10  # blocks
_MOST_CONTROLS = 200
_MENUS = 20  # links


def has_other_purpose(page: ParsedPage) -> bool:
    """Whether the page sells something, or is one that every site has, such as its terms of use."""
    if phrases.SITE_PAGE.match((page.headline.text or "").lower()):
        return True
    declared = page.declared
    if declared.claims_story:
        return False
    name = PurePosixPath(page.url.partition("?")[0]).stem
    if phrases.SITE_PAGE.match(name.lower().replace("-", " ")) and not names_a_story(page.url):
        return True
    is_offer = (
        declared.shared_as.startswith("product")
        or any(_OFFER_TYPES.intersection(types_of(thing)) for thing in declared.things)
        or page.tree.css_first('[itemtype$="schema.org/Product"] h1') is not None
    )
    buttons = page.tree.css("button, input[type=submit i]")[:_MOST_CONTROLS]
    labels = (button.attrs.get("value") if button.tag == "input" else button.text() for button in buttons)
    has_cart = any(phrases.CART.search(label[:100].lower()) for label in labels if label)
    return is_offer + has_cart + (page.size < 2 * OPENING) >= 2


def is_listing(page: ParsedPage) -> bool:
    """Whether the text is that of teasers, or a blurb among them."""
    if not page.story:
        return False
    claims_story = page.declared.claims_story
    signs_of_story = claims_story + page.is_signed
    if is_home(page.url) and not (signs_of_story and page.is_titled and not _calls_itself_home(page)):
        return True
    is_section = _is_section(page)
    is_vouched_for = signs_of_story > is_section
    if is_vouched_for and page.is_titled:
        # A round-up is made of cards too. But a linked headline may be that of the first card.
        may_be_round_up = claims_story or page.declared.shared_as == "article"
        return (page.has_linked_headline or not may_be_round_up) and _is_made_of_cards(page)
    if _is_made_of_cards(page) or _is_blurb(page):
        return True
    runs = _runs_of_prose(page.layout.blocks, page.story, page.headline.at)
    teasers = sum(run > 30 for run in runs)
    if is_vouched_for:
        return teasers >= 8 and max(runs) < BRIEF
    if is_section and page.headline_links >= 5 and (teasers >= 3 or page.size < OPENING):
        return True
    if not (claims_story or page.is_titled) and (is_section or _is_hub(page)):
        return True
    return teasers >= 4 and max(runs) < 1.5 * BRIEF and max(runs) < 0.4 * page.size


def _is_section(page: ParsedPage) -> bool:
    """Whether the address or the metadata says so."""
    return (
        (is_home(page.url) if page.url else _calls_itself_home(page))
        or bool(_SECTION_PATH.search(page.url))
        or any(_SECTION_TYPES.intersection(types_of(thing)) for thing in page.declared.pages[:1])
    )


def _calls_itself_home(page: ParsedPage) -> bool:
    """This holds even where a blogging tool describes the front page as a dated article."""
    canonical = page.declared.canonical and web_url(page.declared.canonical, page.url)
    return page.declared.shared_as == "website" and is_home(canonical or "")


def _is_hub(page: ParsedPage) -> bool:
    """Whether the page is a section, with a text about its subject beside its many headlines."""
    has_own_address = names_a_story(page.url or page.declared.canonical)
    has_sign_of_story = has_own_address or page.is_dated or page.declared.shared_as == "article"
    return page.headline_links >= 10 and not (has_sign_of_story or page.headline.is_sentence)


def _is_blurb(page: ParsedPage) -> bool:
    """Whether a short text is no sentence, or lies among links with no headline of its own."""
    blocks, story, at = page.layout.blocks, page.story, page.headline.at
    if page.size >= BRIEF:
        return False
    if not any(_is_sentence(blocks[index]) for index in story):
        return True
    follows_headline = at is not None and story[0] - 10 < at < story[-1]
    if follows_headline and (page.is_titled or page.is_credited or page.declared.claims_story):
        return False
    return page.headline_links >= 8 or sum(block.linked > 0.8 for block in blocks) >= _MENUS


def _is_made_of_cards(page: ParsedPage) -> bool:
    """Whether most of the text lies in small boxes that each have a heading and lead to another page."""
    blocks, story = page.layout.blocks, page.story
    targets: set[str] = set()
    in_cards: set[int] = set()
    for box in page.layout.boxes:
        is_near = box.end > story[0] and box.start <= story[-1] and not box.holds(page.headline.at)
        if is_near and 2 <= box.end - box.start <= _LONGEST_CARD and (target := _target(box, page)):
            targets.add(target)
            in_cards.update(range(box.start, box.end))
    return len(targets) >= 4 and sum(blocks[i].size for i in story if i in in_cards) > 0.7 * page.size


def _target(card: Box, page: ParsedPage) -> str | None:
    """Where a card leads, by its heading, its picture or a button, but not by a link within a sentence."""
    blocks = page.layout.blocks[card.start : card.end]
    has_heading = any(map(_is_heading, blocks[:4]))
    if not (card.is_outermost and has_heading) or sum(block.size for block in blocks) > OPENING:
        return None
    lines = {"", *(block.text for block in blocks)}
    for link in card.node.css("a[href]")[:_LONGEST_CARD]:
        href = link.attrs.get("href") or ""
        is_page = is_inward(href, page.declared) and not _PICTURE.search(href)
        if is_page and " ".join(link.text().split()) in lines:
            return href
    return None


def _is_heading(block: Block) -> bool:
    return block.box.tag in HEADINGS or (25 < block.size < 120 and not block.text.endswith("."))


def _runs_of_prose(blocks: list[Block], story: list[int], at: int | None) -> list[int]:
    """A teaser is a little prose beside a link to its story. A story has longer runs of prose."""
    kept = set(story)
    span = range(max(story[0] - 2, 0), min(story[-1] + 2, len(blocks)))
    buttons = Counter(blocks[index].text for index in span if blocks[index].linked > 0.8)
    runs = [0]
    for index in span:
        block = blocks[index]
        if (is_headline_link(block) and index != at) or buttons[block.text] >= 4:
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
