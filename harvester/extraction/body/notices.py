"""Recognise consent notices by their words, whatever their boxes are called."""

from collections.abc import Callable, Iterator
from itertools import islice, takewhile

from harvester.extraction import phrases
from harvester.extraction.markup.blocks import MOSTLY_LINK, Block, Box, Layout
from harvester.extraction.markup.text import LONGEST_LABEL, SENTENCE
from harvester.extraction.metadata.declared import Declared

_MOST_NOTICES = 10
_MOST_BLOCKS = 200
_BY_A_BUTTON = 8  # blocks
_BUTTON_REACH = 4  # boxes
_MOST_CONTROLS = 30
_BUTTON_WORDS = 4
_SHORTEST_NOTICE = 15
_OPENING, _SAMPLE = 400, 1000  # the characters read of a notice's first block, and of the others
_FEW_NOTICE_WORDS, _MANY_NOTICE_WORDS = 2, 4
_MOSTLY = 0.7


def set_notices_aside(layout: Layout, headline_at: int | None, declared: Declared) -> bool:
    """Mark each notice's blocks as no part of any body, and return whether the page has a notice."""
    if declared.claims_article and phrases.NOTICE_TOPIC.search(declared.page_title.lower()):
        return False  # an article about notices quotes them
    blocks = layout.blocks
    openings = [index for index, block in enumerate(blocks) if _opens_notice(block)]
    for index in openings[_MOST_NOTICES:]:
        blocks[index].aside = 1.0
    for index in openings[:_MOST_NOTICES]:
        # The heading over the notice of a bare wall is the wall's own.
        is_walls = not declared.claims_article and (headline_at or 0) <= index
        dialog = _dialog_around(blocks, index, None if is_walls else headline_at)
        rest = takewhile(_is_on_topic, blocks[index + 1 : index + _MOST_BLOCKS])
        for block in [*dialog, *_notice_around(blocks, blocks[index]), *rest]:
            block.aside = 1.0
    return bool(openings)


def _opens_notice(block: Block) -> bool:
    text = block.text
    if block.size < _SHORTEST_NOTICE or not (
        "ookie" in text
        or "onsent" in text
        or "artner" in text
        or "dvertis" in text
        or "partenaires" in text
        or "socios" in text
    ):
        return False
    text = text[:_OPENING].lower()
    if phrases.NOTICE.search(text):
        return True
    words = set(phrases.NOTICE_WORDS.findall(text))
    names_consent = not words.isdisjoint(("cookie", "consent"))
    if len(words) < (_FEW_NOTICE_WORDS if names_consent else _MANY_NOTICE_WORDS) or not phrases.READER.search(
        text
    ):
        return False
    if (
        names_consent
        and len(words) >= _MANY_NOTICE_WORDS
        and phrases.PUBLISHER.search(text)
        and not phrases.QUOTE.search(text)
    ):
        return True
    boxes = (box for box in (block.box, block.box.parent) if box and box.length <= _BY_A_BUTTON)
    return any(map(_has_consent_button, boxes))


def _has_consent_button(box: Box) -> bool:
    controls = box.node.css("button, input, a")[:_MOST_CONTROLS]
    labels = (control.text() or control.attrs.get("value") or "" for control in controls)
    return any(
        len(label.split(None, _BUTTON_WORDS)) <= _BUTTON_WORDS
        and phrases.ACCEPT.search(label[:LONGEST_LABEL].lower())
        for label in labels
    )


def _notice_around(blocks: list[Block], opening: Block) -> list[Block]:
    """Return the blocks of the widest box around `opening` that speaks of little else."""
    if not (_is_on_topic(opening) or "ookie" in opening.text):
        return []
    notice = [opening]
    for box in _widening(opening.box):
        if not _is_mostly(_is_on_topic, wider := blocks[box.start : box.end], opening):
            break
        notice = wider
    return notice


def _dialog_around(blocks: list[Block], index: int, headline_at: int | None) -> list[Block]:
    """Return the blocks from a notice down to its button, if the site speaks to the reader all through."""
    boxes = islice(_widening(blocks[index].box), _BUTTON_REACH)
    box = next(filter(_has_consent_button, boxes), None)
    if box is None or box.holds(headline_at) or index - box.start > _BY_A_BUTTON:
        return []
    dialog = blocks[box.start : box.end]
    return dialog if _is_mostly(_is_sites_voice, dialog, blocks[index]) else []


def _widening(box: Box | None) -> Iterator[Box]:
    """Yield the boxes from this one outwards, while one could be a notice. Mere wrappers count once."""
    while box and box.length <= _MOST_BLOCKS:
        if box.is_outermost:
            yield box
        box = box.parent


def _is_mostly(test: Callable[[Block], bool], blocks: list[Block], opening: Block) -> bool:
    prose = [
        block
        for block in blocks
        if block.size > SENTENCE and block.linked < MOSTLY_LINK and block is not opening
    ]
    return sum(map(test, prose)) >= _MOSTLY * len(prose)


def _is_sites_voice(block: Block) -> bool:
    text = block.text[:_SAMPLE].lower()
    signs = (phrases.NOTICE_WORDS, phrases.READER, phrases.PUBLISHER)
    return _is_on_topic(block) or (
        any(sign.search(text) for sign in signs) and not phrases.QUOTE.search(text)
    )


def _is_on_topic(block: Block) -> bool:
    words = set(phrases.NOTICE_WORDS.findall(block.text[:_SAMPLE].lower()))
    return len(words) > 1 or "cookie" in words
