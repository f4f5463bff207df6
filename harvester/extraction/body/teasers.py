"""Recognise teasers for a site's other articles by their shape: a linked headline over a short paragraph."""

from harvester.extraction import phrases
from harvester.extraction.markup.blocks import ALL_LINK, HALF_LINK, HEADINGS, Block, Box, Layout
from harvester.extraction.markup.text import HEADLINE, LONGEST_HEADLINE, one_line, size_of
from harvester.extraction.metadata.declared import Declared
from harvester.extraction.metadata.title import Headline

_TEASER_BLOCKS = range(2, 8)
_SHORTEST_SUMMARY, _LONGEST_SUMMARY = 70, 500
# The shortest link that is taken for a headline: in a heading, before its summary, and alone.
_HEADING_LINK, _LEADING_LINK, _PLAIN_LINK = 12, 20, 30
_LEADING_LINK_SHARE = 0.1
_LONGEST_READ_ON = 40
_LONGEST_LIST_HEADING = 50

# A page has a body besides its teasers if the blocks under its headline hold this much in real paragraphs.
_UNDER_HEADLINE = 40  # blocks
_PARAGRAPH, _LEAST_BODY = 80, 250


def set_teasers_aside(layout: Layout, headline: Headline, declared: Declared) -> None:
    """Mark the teasers as no part of the body, if the page has a body besides them."""
    at = headline.at
    if at is None or not headline.is_sentence or declared.is_live_blog:
        return
    summaries = {
        summary
        for box in layout.boxes
        if box.end - box.start in _TEASER_BLOCKS and not box.holds(at)
        if (summary := _summary(layout.blocks[box.start : box.end])) and _links_inward(box, declared)
    }
    if summaries:
        under = layout.blocks[at + 1 : at + _UNDER_HEADLINE]
        others = (block for block in under if block.size > _PARAGRAPH and block not in summaries)
        if sum(block.size for block in others if block.linked < HALF_LINK) >= _LEAST_BODY:
            for summary in summaries:
                summary.aside = 1.0


def is_headline_link(block: Block) -> bool:
    shortest = _HEADING_LINK if block.box.tag in HEADINGS else _PLAIN_LINK
    return block.linked > ALL_LINK and block.size >= shortest


def opens_with_headline(block: Block) -> bool:
    """Return whether a linked headline and its summary share this paragraph."""
    is_partly_linked = _LEADING_LINK_SHARE < block.linked <= ALL_LINK
    if not is_partly_linked or block.size > _LONGEST_SUMMARY or block.box.length > 1:
        return False
    link = block.box.node.css_first("a[href]")
    headline = one_line(link.text()) if link else ""
    if size_of(headline) < _LEADING_LINK or not block.text.startswith(headline):
        return False
    summary = block.text.removeprefix(headline).lstrip()
    return not (summary[:1].islower() or summary.startswith(","))  # or the link only begins a sentence


def ends_with_read_on(block: Block) -> bool:
    return bool(block.linked and phrases.READ_ON.search(block.text[-_LONGEST_READ_ON:].lower()))


def is_inward(href: str, declared: Declared) -> bool:
    """Return whether a link leads to another page of this site.

    The items of a listicle link to other sites, and those of a live blog to places on the page.
    """
    if not href or "#" in href:
        return False
    return "//" not in href or declared.is_site(href.split("/", 3)[2].removeprefix("www."))


def before_other_articles(blocks: list[Block], body: list[int]) -> list[int]:
    """Return the body up to a heading such as "Latest headlines", if only teasers follow that heading."""
    teasers, kept = 0, set(body)
    for index in range(body[-1], body[0], -1) if body else ():
        block = blocks[index]
        if block.size < _LONGEST_LIST_HEADING and phrases.OTHER_ARTICLES.match(block.text.lower()):
            # One paragraph under a link may be the body going on after an inset.
            return body if teasers == 1 else [earlier for earlier in body if earlier < index]
        if index not in kept:
            continue
        if opens_with_headline(block) or ends_with_read_on(block):
            teasers += 1
        elif block.size > LONGEST_HEADLINE or block.text.endswith((".", '."', ".”")):
            if not is_headline_link(blocks[index - 1]):
                break
            teasers += 1
    return body


def _summary(blocks: list[Block]) -> Block | None:
    """Return the one short paragraph under a linked headline, if that is all that the blocks hold."""
    long = [block for block in blocks if block.size > HEADLINE]
    if len(long) < 2 or long[0].linked < ALL_LINK:
        return None
    prose = [block for block in long if block.size > _SHORTEST_SUMMARY and block.linked < HALF_LINK]
    return prose[0] if len(prose) == 1 and prose[0].size < _LONGEST_SUMMARY else None


def _links_inward(box: Box, declared: Declared) -> bool:
    link = box.node.css_first("a[href]")
    return is_inward((link and link.attrs.get("href")) or "", declared)
