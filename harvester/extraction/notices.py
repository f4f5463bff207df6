"""Recognise consent notices by their words, whatever their boxes are called."""

from harvester.extraction import phrases
from harvester.extraction.blocks import Box, Layout
from harvester.extraction.declared import Declared
from harvester.extraction.roles import FOREIGN

_MOST_NOTICES = 10
_MOST_BLOCKS = 200


def mark_notices(layout: Layout, declared: Declared) -> bool:
    """Give the role FOREIGN to the boxes around a notice that speak of little else. True if there is one."""
    if declared.claims_story and phrases.NOTICE_TOPIC.search(declared.page_title.lower()):
        return False  # a story about notices quotes them
    openings = [block for block in layout.blocks if _opens_notice(block.text)][:_MOST_NOTICES]
    for block in openings:
        box: Box | None = block.box
        size = 0
        while box and (box.end - box.start == size or _is_notice(layout, box)):
            box.role |= FOREIGN
            box, size = box.parent, box.end - box.start
    return bool(openings)


def _opens_notice(text: str) -> bool:
    likely = "ookie" in text or "artner" in text or "partenaires" in text or "socios" in text
    return likely and bool(phrases.NOTICE.search(text[:400].lower()))


def _is_notice(layout: Layout, box: Box) -> bool:
    if box.end - box.start > _MOST_BLOCKS:
        return False
    prose = [b for b in layout.blocks[box.start : box.end] if b.size > 60 and b.linked < 0.6]
    on_topic = sum(bool(phrases.NOTICE_WORDS.search(block.text[:1000].lower())) for block in prose)
    return on_topic >= 0.8 * len(prose)
