"""Recognise what publishers set into a story: teasers, captions, offers, labels."""

import re

from harvester.extraction import phrases
from harvester.extraction.body.container import TEXT_TAGS
from harvester.extraction.markup.blocks import HEADINGS, Block, Box
from harvester.extraction.markup.roles import STORY

_SENTENCE_ENDS = tuple('.!?。！？…"”’»«“」)।؟')
_LABELLED_LINK = re.compile(r"[^.:|]{2,30}[:|] (?!http|www)|[>»►▶👉➡]")
_LARGEST_INSET = 600


def is_inset(box: Box, part: list[Block], *, before: bool, after: bool) -> bool:
    """Judge a box that holds the blocks in `part`, before, after or between the story's paragraphs."""
    if box.tag in ("ul", "ol"):
        return (before or after) and sum(block.linked > 0.2 for block in part) > 0.7 * len(part)
    if box.tag in TEXT_TAGS or box.has_exhibit:
        return False
    size = sum(block.size for block in part)
    if size < _LARGEST_INSET and any(block.linked > 0.8 and block.size > 25 for block in part):
        return True
    if all(block.box.tag in HEADINGS for block in part):
        return False
    if box.has_widget and size < _LARGEST_INSET:
        return True
    if not box.role & STORY and (after or (before and size < 100)):
        return True
    return size < 40 and not part[-1].text.endswith(_SENTENCE_ENDS)


def is_trailer(block: Block) -> bool:
    """Whether a story's last block is a heading left over, or asks something of the reader."""
    is_prompt = block.size < 150 and phrases.PAYWALL.search(block.text.lower())
    return block.box.tag in HEADINGS or _is_appeal(block) or bool(is_prompt)


def _is_appeal(block: Block) -> bool:
    return block.size < 300 and bool(phrases.APPEAL.search(block.text.lower()))


def is_story_text(block: Block) -> bool:
    """Judge one block by its own words and links."""
    text = block.text
    if block.aside > 0.7 or text.startswith('{"'):
        return False
    if block.box.tag in ("td", "th") and block.size < 60:
        return True
    if block.size < 350:
        opening = text[:100].lower()
        if phrases.POINTER.match(opening) or phrases.LABEL.match(opening) or _is_caption(text):
            return False
    if not block.linked or text.startswith(("http://", "https://", "www.")):
        return True
    most_linked = 0.8 if text.endswith(_SENTENCE_ENDS) else 0.45 if _LABELLED_LINK.match(text) else 0.7
    return block.linked < most_linked and not _is_appeal(block)


def _is_caption(text: str) -> bool:
    return (
        "©" in text
        or text.endswith(("Getty Images", "Getty Images)"))
        or (":" in text and bool(phrases.PHOTO_CREDIT.search(text.lower())))
    )
