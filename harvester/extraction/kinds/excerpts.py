"""Recognise a body that its own page shows to be an excerpt."""

from harvester.extraction import phrases
from harvester.extraction.kinds.signs import LINE_OPENING, OPENING, ParsedPage
from harvester.extraction.markup.text import ELLIPSES

_AFTER_BODY = 3  # blocks
_LETTERS_IN_A_WORD = 5
_EXCERPT_SHARE = 0.3  # of the declared length
_FEWEST_WORDS, _MOST_DIGITS = 200, 5


def is_excerpt(page: ParsedPage) -> bool:
    """Return whether a short body points to the full article, or is a fraction of its declared length."""
    if page.size > OPENING or not page.body or page.is_from_data:
        return False
    last, *after = page.layout.blocks[page.body[-1] : page.body[-1] + 1 + _AFTER_BODY]
    trails_off = last.text.endswith(ELLIPSES)
    for block in (last, *after):
        line = block.text[-LINE_OPENING:].lower()
        if block.linked and (
            phrases.FULL_ARTICLE.search(line) or (trails_off and phrases.READ_ON.search(line))
        ):
            return True
    words = str(page.declared.linked("wordCount"))
    is_long = words.isdecimal() and len(words) <= _MOST_DIGITS and int(words) >= _FEWEST_WORDS
    return is_long and page.size < _EXCERPT_SHARE * _LETTERS_IN_A_WORD * int(words)
