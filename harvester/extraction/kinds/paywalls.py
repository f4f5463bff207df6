"""Recognise an article whose rest is behind a paywall."""

from harvester.extraction import phrases
from harvester.extraction.kinds.signs import BRIEF, LINE_OPENING, OPENING, ParsedPage
from harvester.extraction.markup.text import ELLIPSES

_WALL = '[class*="paywall" i], [id*="paywall" i], [class*="regwall" i], [class*="piano-offer" i]'
_PROMPT_BEFORE, _PROMPT_AFTER = 2, 12  # the blocks around the body's last in which a prompt stands
_FEW_PARAGRAPHS = 3


def is_behind_paywall(page: ParsedPage) -> bool:
    """Return whether a paywall hides the rest. Metered sites send its markup with the whole text."""
    blocks = page.layout.blocks
    last = page.body[-1] if page.body else page.headline.at or 0
    near = blocks[max(last - _PROMPT_BEFORE, 0) : last + _PROMPT_AFTER]
    lines = [block.text[:LINE_OPENING].lower() for block in near]
    if any(map(phrases.REMAINDER.search, lines)):
        return True
    if page.size > OPENING:
        return False
    if any(map(phrases.PAYWALL.search, lines)):
        return True
    trails_off = bool(page.body) and blocks[last].text.endswith(ELLIPSES)
    is_brief = len(page.body) <= _FEW_PARAGRAPHS and page.size < 2 * BRIEF
    if not (trails_off or is_brief):
        return False
    if page.declared.is_paid and page.size < BRIEF:
        return True
    has_wall = page.tree.css_first(_WALL) is not None
    return page.declared.is_paid + has_wall + trails_off >= 2
