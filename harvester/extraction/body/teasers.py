"""Recognise teasers for a site's other stories by their shape: a linked headline over one short paragraph."""

from harvester.extraction import phrases
from harvester.extraction.markup.blocks import HEADINGS, Block, Box, Layout
from harvester.extraction.markup.text import size_of
from harvester.extraction.metadata.declared import Declared, types_of
from harvester.extraction.metadata.title import Headline

_LONGEST_SUMMARY = 500
_LONGEST_HEADLINE = 120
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


def is_headline_link(block: Block) -> bool:
    return block.linked > 0.8 and block.size >= (12 if block.box.tag in HEADINGS else 30)


def opens_with_headline(block: Block) -> bool:
    """Whether a linked headline and its summary share this paragraph."""
    if not 0.1 < block.linked <= 0.8 or block.size > _LONGEST_SUMMARY or block.box.end - block.box.start > 1:
        return False
    link = block.box.node.css_first("a[href]")
    headline = " ".join(link.text().split()) if link else ""
    if size_of(headline) < 20 or not block.text.startswith(headline):
        return False
    summary = block.text.removeprefix(headline).lstrip()
    return not (summary[:1].islower() or summary.startswith(","))  # or the link only begins a sentence


def ends_with_read_on(block: Block) -> bool:
    return bool(block.linked and phrases.READ_ON.search(block.text[-40:].lower()))


def is_inward(href: str, declared: Declared) -> bool:
    """The items of a listicle link to other sites, and those of a live blog to places on the page."""
    if not href or "#" in href:
        return False
    return "//" not in href or declared.is_site(href.split("/", 3)[2].removeprefix("www."))


def before_other_stories(blocks: list[Block], story: list[int]) -> list[int]:
    """The story up to a heading such as "Latest headlines", if only headlines and teasers follow that."""
    teasers, kept = 0, set(story)
    for index in range(story[-1], story[0], -1) if story else ():
        block = blocks[index]
        if block.size < 50 and phrases.OTHER_STORIES.match(block.text.lower()):
            # One paragraph under a link may be the story going on after an inset.
            return story if teasers == 1 else [earlier for earlier in story if earlier < index]
        if index not in kept:
            continue
        if opens_with_headline(block) or ends_with_read_on(block):
            teasers += 1
        elif block.size > _LONGEST_HEADLINE or block.text.endswith((".", '."', ".”")):
            if not is_headline_link(blocks[index - 1]):
                break
            teasers += 1
    return story


def _summary(blocks: list[Block]) -> Block | None:
    long = [block for block in blocks if block.size > 25]
    if len(long) < 2 or long[0].linked < 0.8:
        return None
    prose = [block for block in long if block.size > 70 and block.linked < 0.5]
    return prose[0] if len(prose) == 1 and prose[0].size < _LONGEST_SUMMARY else None


def _links_inward(box: Box, declared: Declared) -> bool:
    link = box.node.css_first("a[href]")
    return is_inward((link and link.attrs.get("href")) or "", declared)
