"""The headline, and the block of the page that shows it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from harvester.extraction.markup.blocks import HALF_LINK, Box, Layout
from harvester.extraction.markup.text import letters, size_of, tidy
from harvester.extraction.metadata.declared import Declared

_SEPARATOR = re.compile(r" (?:[-–—·•»«/~@]|::|--) | ?[|｜] ?")
_WORD = re.compile(r"[\u2e80-\u9fff]|\w+")
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?/?(?:index\.\w+)?")
_LOGO = re.compile(r"logo|(?:site|blog)[-_]*name|site[-_]*title", re.I)
_LONGEST_TITLE = 300
_MOST_HEADINGS = 300
_LONGEST_HEADING = 4  # blocks
_LONGEST_LABEL, _LABEL_WORDS = 20, 3  # a section's or a site's name
_MASTHEAD_REACH = 15  # blocks
_HEADLINE_SHARE = 0.5  # of a heading that has a kicker or a subtitle too

# A heading's fit is the share of words that it has in common with a declared title, from 0 to 1.
_H1_MATCH, _SUBHEADING_MATCH = 0.25, 0.7
_H1_BONUS = 0.3
_LINK_COST = 0.05
_NO_FIT, _GOOD_FIT = 0.1, 0.6


@dataclass(frozen=True, slots=True)
class Headline:
    """`at` is the index of the last block that shows the headline, if any does."""

    text: str | None
    at: int | None

    @property
    def is_sentence(self) -> bool:
        """Return whether the headline is longer than a section's name."""
        return size_of(self.text or "") > _LONGEST_LABEL


def find_headline(layout: Layout, declared: Declared) -> Headline:
    """Return the headline: the heading that is most like the declared titles, or one of those titles."""
    formal = _without_site(tidy(declared.linked("headline")), declared, guess=False)
    shared = _without_site(declared.first("og:title", "twitter:title"), declared, guess=False)
    titles = [formal, *(_without_site(t, declared, guess=True) for t in (shared, declared.page_title))]
    titles = [title for title in titles if title and not declared.is_site(title)]
    shown = _shown(layout, declared, titles)
    if shown.text is None:
        return Headline(titles[0] if titles else declared.page_title or None, None)
    if not (formal or shared or shown.is_sentence):
        return _under_masthead(layout, shown)
    heading = letters(shown.text)
    if heading in (letters(formal), letters(shared)):
        return shown
    # A heading often holds a kicker or a subtitle besides the headline.
    for title in titles:
        if (
            letters(title) in heading
            and len(title) > _HEADLINE_SHARE * len(shown.text)
            and (formal or shared)
        ):
            return Headline(title, shown.at)
    return Headline(formal, shown.at) if formal in titles else shown


def _shown(layout: Layout, declared: Declared, titles: list[str]) -> Headline:
    headings = [
        box for box in layout.boxes if box.tag in ("h1", "h2", "h3") and box.length <= _LONGEST_HEADING
    ]
    logos = {layout.blocks[box.start].text for box in headings if _LOGO.search(box.classes)}
    parts = ([part for part in _SEPARATOR.split(title) if part not in logos] for title in titles)
    wanted = {_words(text) for text in (*titles, *(max(own, key=len, default="") for own in parts))}
    best, best_fit = Headline(None, None), 0.0
    for box in headings[:_MOST_HEADINGS]:
        text = " ".join(block.text for block in layout.blocks[box.start : box.end])
        if len(text) > _LONGEST_TITLE:
            continue
        words = _words(text)
        match = max((2 * len(words & title) / (len(words) + len(title) or 1) for title in wanted), default=0)
        if box.tag == "h1":
            is_label = titles and match <= _H1_MATCH and len(words) <= _LABEL_WORDS
            fit = _NO_FIT if is_label else match + _H1_BONUS
        else:
            fit = match if match > _SUBHEADING_MATCH else 0.0
        fit -= _LINK_COST * layout.blocks[box.start].linked
        if fit > best_fit and not declared.is_site(text) and not _is_logo(box):
            best, best_fit = Headline(text, box.end - 1), fit
    if best_fit < _GOOD_FIT:
        for index, block in enumerate(layout.blocks):
            if block.text in titles and not block.linked:
                return Headline(block.text, index)
    return best if best_fit > _NO_FIT else Headline(None, None)


def _under_masthead(layout: Layout, masthead: Headline) -> Headline:
    """Return the <h2> after the menu, on a plain page whose title and <h1> are the site's name."""
    start = (masthead.at or 0) + 1
    for index, (block, following) in enumerate(
        pairwise(layout.blocks[start : start + _MASTHEAD_REACH]), start
    ):
        if block.linked < HALF_LINK and block.size > _LONGEST_LABEL:
            is_past_menu = any(link.linked > HALF_LINK for link in layout.blocks[start:index])
            is_headline = block.box.tag == "h2" and is_past_menu and following.linked < HALF_LINK
            return Headline(block.text, index) if is_headline else masthead
    return masthead


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


def _is_logo(heading: Box) -> bool:
    """Return whether a heading is named as the site's logo or title, or links to the front page."""
    if _LOGO.search(heading.classes):
        return True
    link = heading.node.css_first("a[href]")
    return bool(link and (href := link.attrs.get("href")) and _HOME.fullmatch(href))


def _without_site(title: str, declared: Declared, *, guess: bool) -> str:
    """Return the title without the site's name; with `guess`, also without a short tail that may be it."""
    cuts = list(_SEPARATOR.finditer(title))
    if not cuts:
        return title
    if declared.is_site(title[: cuts[0].start()]):
        return title[cuts[0].end() :]
    for cut, following in pairwise(cuts):  # "Post @ Blog :: Host"
        if declared.is_site(title[cut.end() : following.start()]):
            return title[: cut.start()]
    head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
    is_label = guess and len(tail) < len(head) and (len(tail.split()) <= _LABEL_WORDS or "|" in cuts[-1][0])
    return head if is_label or declared.is_site(tail) else title
