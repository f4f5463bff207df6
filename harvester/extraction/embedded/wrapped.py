"""A story that is served only in `<noscript>` or in declarative shadow DOM, which the walk passes over."""

import re

from harvester.extraction.kinds.paywalls import is_behind_paywall
from harvester.extraction.kinds.signs import BRIEF, ParsedPage
from harvester.extraction.markup.text import SENTENCE

_WRAPPERS = "noscript:has(p), template[shadowrootmode], template[shadowroot]"
_WRAPPER_TAG = re.compile(rb"<(/?)(noscript|template)(\s[^<>]*+)?>", re.I)


def may_wrap_its_story(page: ParsedPage) -> bool:
    """Return whether a page shows next to no text, and has such a wrapper. A paid text is left alone."""
    if page.size >= BRIEF or page.declared.is_paid or page.tree.css_first(_WRAPPERS) is None:
        return False
    return not is_behind_paywall(page)


def unwrapped(markup: bytes) -> str:
    """Return the markup without the wrappers' own tags. Other templates stay, as no browser shows them."""
    is_shadow: list[bool] = []  # for each open template

    def kept(tag: re.Match[bytes]) -> bytes:
        if tag[2].lower() == b"noscript":
            return b""
        if tag[1]:
            return b"" if is_shadow and is_shadow.pop() else tag[0]
        is_shadow.append(b"shadowroot" in tag[0].lower())
        return b"" if is_shadow[-1] else tag[0]

    return _WRAPPER_TAG.sub(kept, markup).decode()


def is_story_of(page: ParsedPage, opened: ParsedPage) -> bool:
    """Return whether the unwrapped page adds a story to what `page` shows, and no plea to allow scripts."""
    if opened.size < BRIEF or not opened.is_titled:
        return False
    if any("javascript" in line.lower() for line in [opened.headline.text or "", *opened.opening_lines()]):
        return False
    return page.size < SENTENCE or page.content.blocks[0].text in opened.content.text
