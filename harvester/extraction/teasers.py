"""Recognise teasers for a site's other stories by their shape: a linked headline over one short paragraph."""

from harvester.extraction.blocks import Block, Box, Layout
from harvester.extraction.declared import Declared, types_of
from harvester.extraction.title import Headline

_LONGEST_SUMMARY = 500
_LEAST_STORY = 250


def set_teasers_aside(layout: Layout, headline: Headline, declared: Declared) -> None:
    """Mark the teasers as no part of the story, if the page has a story besides them."""
    at = headline.at
    if (
        at is None
        or not headline.is_sentence
        or any("LiveBlogPosting" in types_of(s) for s in declared.stories)
    ):
        return
    summaries = {
        summary
        for box in layout.boxes
        if 2 <= box.end - box.start <= 7 and not box.holds(at)
        if (summary := _summary(layout.blocks[box.start : box.end])) and _links_inward(box, declared)
    }
    if summaries:
        others = (b for b in layout.blocks[at + 1 : at + 40] if b.size > 80 and b not in summaries)
        if sum(block.size for block in others if block.linked < 0.5) >= _LEAST_STORY:
            for summary in summaries:
                summary.aside = 1.0


def _summary(blocks: list[Block]) -> Block | None:
    long = [block for block in blocks if block.size > 25]
    if len(long) < 2 or long[0].linked < 0.8:
        return None
    prose = [block for block in long if block.size > 70 and block.linked < 0.5]
    return prose[0] if len(prose) == 1 and prose[0].size < _LONGEST_SUMMARY else None


def _links_inward(box: Box, declared: Declared) -> bool:
    """The items of a listicle link to other sites, and those of a live blog to places on the page."""
    link = box.node.css_first("a[href]")
    href = (link and link.attrs.get("href")) or "#"
    return "#" not in href and (
        "//" not in href or declared.is_site(href.split("/", 3)[2].removeprefix("www."))
    )
