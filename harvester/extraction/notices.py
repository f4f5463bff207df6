"""Recognise consent notices by their words, whatever their boxes are called."""

import re
from itertools import takewhile

from harvester.extraction import phrases
from harvester.extraction.blocks import Block, Layout
from harvester.extraction.declared import Declared

_MOST_NOTICES = 10
_MOST_BLOCKS = 200
_BY_A_BUTTON = 8  # blocks
_QUOTED = re.compile('["“”«»]')


def set_notices_aside(layout: Layout, declared: Declared) -> bool:
    """Mark each notice's blocks as no part of any story. Returns whether the page has a notice."""
    if declared.claims_story and phrases.NOTICE_TOPIC.search(declared.page_title.lower()):
        return False  # a story about notices quotes them
    openings = [index for index, block in enumerate(layout.blocks) if _opens_notice(block)]
    for index in openings[_MOST_NOTICES:]:
        layout.blocks[index].aside = 1.0
    for index in openings[:_MOST_NOTICES]:
        rest = takewhile(_is_on_topic, layout.blocks[index + 1 : index + _MOST_BLOCKS])
        for block in [*_notice_around(layout.blocks[index], layout), *rest]:
            block.aside = 1.0
    return bool(openings)


def _opens_notice(block: Block) -> bool:
    text = block.text
    if not (
        "ookie" in text or "onsent" in text or "artner" in text or "partenaires" in text or "socios" in text
    ):
        return False
    text = text[:400].lower()
    if phrases.NOTICE.search(text):
        return True
    words = set(phrases.NOTICE_WORDS.findall(text))
    if len(words) < 2 or words.isdisjoint(("cookie", "consent")) or not phrases.READER.search(text):
        return False
    speaks_for_site = phrases.PUBLISHER.search(text) and not _QUOTED.search(text)
    return _is_beside_consent_button(block) or bool(len(words) >= 4 and speaks_for_site)


def _is_beside_consent_button(block: Block) -> bool:
    boxes = (box for box in (block.box, block.box.parent) if box and box.end - box.start <= _BY_A_BUTTON)
    controls = (control for box in boxes for control in box.node.css("button, input, a")[:_BY_A_BUTTON])
    labels = (control.text() or control.attrs.get("value") or "" for control in controls)
    return any(len(label.split()) <= 4 and phrases.ACCEPT.search(label.lower()) for label in labels)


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
