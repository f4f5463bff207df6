"""Recognise what publishers set into a body: teasers, captions, offers, labels."""

import re

from harvester.extraction import phrases
from harvester.extraction.body.container import TEXT_TAGS
from harvester.extraction.markup.blocks import ALL_LINK, HEADINGS, MOSTLY_ASIDE, Block, Box
from harvester.extraction.markup.roles import BODY
from harvester.extraction.markup.text import HEADLINE, SENTENCE, SENTENCE_ENDS

_LABELLED_LINK = re.compile(r"[^.:|]{2,30}[:|] (?!http|www)|[>»►▶👉➡]")

# The longest text of each kind.
_LONGEST_INSET = 600
_LONGEST_POINTER = 350
_LONGEST_APPEAL = 300
_LONGEST_PROMPT = 150
_LONGEST_KICKER = 100
_LONGEST_LABEL = 40
_POINTER_OPENING = 100  # the characters in which a pointer or a label shows itself

# A list is one of links if this share of its items have this share of their text linked.
_LINKED_ITEMS, _LINKED_ITEM = 0.7, 0.2
# The share of a paragraph that may be linked, if it is no sentence, and if it opens with a label.
_MOST_LINKED_FRAGMENT, _MOST_LINKED_AFTER_LABEL = 0.7, 0.45


def is_inset(box: Box, part: list[Block], *, before: bool, after: bool) -> bool:
    """Return whether a box with the blocks in `part`, before, after or amid the paragraphs, is an inset."""
    if box.tag in ("ul", "ol"):
        links = sum(block.linked > _LINKED_ITEM for block in part)
        return (before or after) and links > _LINKED_ITEMS * len(part)
    if box.tag in TEXT_TAGS or box.has_exhibit:
        return False
    size = sum(block.size for block in part)
    if size < _LONGEST_INSET and any(block.linked > ALL_LINK and block.size > HEADLINE for block in part):
        return True
    if all(block.box.tag in HEADINGS for block in part):
        return False
    if box.has_widget and size < _LONGEST_INSET:
        return True
    if not box.role & BODY and (after or (before and size < _LONGEST_KICKER)):
        return True
    return size < _LONGEST_LABEL and not part[-1].text.endswith(SENTENCE_ENDS)


def is_trailer(block: Block) -> bool:
    """Return whether a body's last block is a heading left over, or asks something of the reader."""
    is_prompt = block.size < _LONGEST_PROMPT and phrases.PAYWALL.search(block.text.lower())
    return block.box.tag in HEADINGS or _is_appeal(block) or bool(is_prompt)


def is_body_text(block: Block) -> bool:
    """Return whether a block may be part of a body, by its own words and links."""
    text = block.text
    if block.aside > MOSTLY_ASIDE or text.startswith('{"'):
        return False
    if block.box.tag in ("td", "th") and block.size < SENTENCE:
        return True
    if block.size < _LONGEST_POINTER:
        opening = text[:_POINTER_OPENING].lower()
        if phrases.POINTER.match(opening) or phrases.LABEL.match(opening) or _is_caption(text):
            return False
    if not block.linked or text.startswith(("http://", "https://", "www.")):
        return True
    return block.linked < _most_linked(text) and not _is_appeal(block)


def _most_linked(text: str) -> float:
    if text.endswith(SENTENCE_ENDS):
        return ALL_LINK
    return _MOST_LINKED_AFTER_LABEL if _LABELLED_LINK.match(text) else _MOST_LINKED_FRAGMENT


def _is_appeal(block: Block) -> bool:
    return block.size < _LONGEST_APPEAL and bool(phrases.APPEAL.search(block.text.lower()))


def _is_caption(text: str) -> bool:
    return (
        "©" in text
        or text.endswith(("Getty Images", "Getty Images)"))
        or (":" in text and bool(phrases.PHOTO_CREDIT.search(text.lower())))
    )
