"""Recognise consent notices by their words, whatever their boxes are called."""

from itertools import takewhile

from harvester.extraction import phrases
from harvester.extraction.blocks import Block, Layout
from harvester.extraction.declared import Declared

_MOST_NOTICES = 10
_MOST_BLOCKS = 200


def set_notices_aside(layout: Layout, declared: Declared) -> bool:
    """Mark each notice's blocks as no part of any story. Returns whether the page has a notice."""
    if declared.claims_story and phrases.NOTICE_TOPIC.search(declared.page_title.lower()):
        return False  # a story about notices quotes them
    openings = [index for index, block in enumerate(layout.blocks) if _opens_notice(block.text)]
    for index in openings[_MOST_NOTICES:]:
        layout.blocks[index].aside = 1.0
    for index in openings[:_MOST_NOTICES]:
        rest = takewhile(_is_on_topic, layout.blocks[index + 1 : index + _MOST_BLOCKS])
        for block in [*_notice_around(layout.blocks[index], layout), *rest]:
            block.aside = 1.0
    return bool(openings)


def _opens_notice(text: str) -> bool:
    is_likely = "ookie" in text or "artner" in text or "partenaires" in text or "socios" in text
    return is_likely and bool(phrases.NOTICE.search(text[:400].lower()))


def _notice_around(opening: Block, layout: Layout) -> list[Block]:
    """The blocks of the widest box around `opening` that speaks of little else."""
    notice = [opening] if _is_on_topic(opening) or "ookie" in opening.text else []
    box = opening.box
    while box.end - box.start <= _MOST_BLOCKS:
        if box.end - box.start > len(notice):
            blocks = layout.blocks[box.start : box.end]
            prose = [b for b in blocks if b.size > 60 and b.linked < 0.6 and b is not opening]
            if not notice or sum(map(_is_on_topic, prose)) < 0.7 * len(prose):
                break
            notice = blocks
        if box.parent is None:
            break
        box = box.parent
    return notice


def _is_on_topic(block: Block) -> bool:
    words = set(phrases.NOTICE_WORDS.findall(block.text[:1000].lower()))
    return len(words) > 1 or "cookie" in words
