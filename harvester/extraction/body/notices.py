"""Recognise consent notices by their words, whatever their boxes are called."""

from collections.abc import Callable, Iterator
from itertools import islice, takewhile

from harvester.extraction import phrases
from harvester.extraction.markup.blocks import Block, Box, Layout
from harvester.extraction.metadata.declared import Declared

_MOST_NOTICES = 10
_MOST_BLOCKS = 200
_BY_A_BUTTON = 8  # blocks
_BUTTON_REACH = 4  # boxes
_MOST_CONTROLS = 30


def set_notices_aside(layout: Layout, headline_at: int | None, declared: Declared) -> bool:
    """Mark each notice's blocks as no part of any story. Returns whether the page has a notice."""
    if declared.claims_story and phrases.NOTICE_TOPIC.search(declared.page_title.lower()):
        return False  # a story about notices quotes them
    blocks = layout.blocks
    openings = [index for index, block in enumerate(blocks) if _opens_notice(block)]
    for index in openings[_MOST_NOTICES:]:
        blocks[index].aside = 1.0
    for index in openings[:_MOST_NOTICES]:
        # The heading over the notice of a bare wall is the wall's own.
        is_walls = not declared.claims_story and (headline_at or 0) <= index
        dialog = _dialog_around(blocks, index, None if is_walls else headline_at)
        rest = takewhile(_is_on_topic, blocks[index + 1 : index + _MOST_BLOCKS])
        for block in [*dialog, *_notice_around(blocks, blocks[index]), *rest]:
            block.aside = 1.0
    return bool(openings)


def _opens_notice(block: Block) -> bool:
    text = block.text
    if block.size < 15 or not (
        "ookie" in text
        or "onsent" in text
        or "artner" in text
        or "dvertis" in text
        or "partenaires" in text
        or "socios" in text
    ):
        return False
    text = text[:400].lower()
    if phrases.NOTICE.search(text):
        return True
    words = set(phrases.NOTICE_WORDS.findall(text))
    names_consent = not words.isdisjoint(("cookie", "consent"))
    if len(words) < (2 if names_consent else 4) or not phrases.READER.search(text):
        return False
    if (
        names_consent
        and len(words) >= 4
        and phrases.PUBLISHER.search(text)
        and not phrases.QUOTE.search(text)
    ):
        return True
    boxes = (box for box in (block.box, block.box.parent) if box and box.end - box.start <= _BY_A_BUTTON)
    return any(map(_has_consent_button, boxes))


def _has_consent_button(box: Box) -> bool:
    controls = box.node.css("button, input, a")[:_MOST_CONTROLS]
    labels = (control.text() or control.attrs.get("value") or "" for control in controls)
    return any(
        len(label.split(None, 4)) <= 4 and phrases.ACCEPT.search(label[:100].lower()) for label in labels
    )


def _notice_around(blocks: list[Block], opening: Block) -> list[Block]:
    """The blocks of the widest box around `opening` that speaks of little else."""
    if not (_is_on_topic(opening) or "ookie" in opening.text):
        return []
    notice = [opening]
    for box in _widening(opening.box):
        if not _is_mostly(_is_on_topic, wider := blocks[box.start : box.end], opening):
            break
        notice = wider
    return notice


def _dialog_around(blocks: list[Block], index: int, headline_at: int | None) -> list[Block]:
    """The box that a notice opens and its button ends, if the site speaks to the reader all through it."""
    boxes = islice(_widening(blocks[index].box), _BUTTON_REACH)
    box = next(filter(_has_consent_button, boxes), None)
    if box is None or box.holds(headline_at) or index - box.start > _BY_A_BUTTON:
        return []
    dialog = blocks[box.start : box.end]
    return dialog if _is_mostly(_is_sites_voice, dialog, blocks[index]) else []


def _widening(box: Box | None) -> Iterator[Box]:
    """The boxes from this one outwards, as long as one could be a notice. Mere wrappers count once."""
    while box and box.end - box.start <= _MOST_BLOCKS:
        if box.is_outermost:
            yield box
        box = box.parent


def _is_mostly(test: Callable[[Block], bool], blocks: list[Block], opening: Block) -> bool:
    prose = [block for block in blocks if block.size > 60 and block.linked < 0.6 and block is not opening]
    return sum(map(test, prose)) >= 0.7 * len(prose)


def _is_sites_voice(block: Block) -> bool:
    text = block.text[:1000].lower()
    signs = (phrases.NOTICE_WORDS, phrases.READER, phrases.PUBLISHER)
    return _is_on_topic(block) or (
        any(sign.search(text) for sign in signs) and not phrases.QUOTE.search(text)
    )


def _is_on_topic(block: Block) -> bool:
    words = set(phrases.NOTICE_WORDS.findall(block.text[:1000].lower()))
    return len(words) > 1 or "cookie" in words
