"""The headline, and the block of the page that shows it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from harvester.extraction.markup.blocks import Box, Layout
from harvester.extraction.markup.text import letters, size_of, tidy
from harvester.extraction.metadata.declared import Declared

_SEPARATOR = re.compile(r" (?:[-–—·•»«/~]|::|--) | ?[|｜] ?")
_WORD = re.compile(r"[\u2e80-\u9fff]|\w+")
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?/?(?:index\.\w+)?")
_LONGEST_TITLE = 300
_MOST_HEADINGS = 300


@dataclass(frozen=True, slots=True)
class Headline:
    """`at` is the index of the last block that shows the headline, if any does."""

    text: str | None
    at: int | None

    @property
    def is_sentence(self) -> bool:
        """A section's heading is a word or two."""
        return size_of(self.text or "") > 20


def find_headline(layout: Layout, declared: Declared) -> Headline:
    """Find the heading that readers see by its likeness to the declared titles, and choose among them."""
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
        if letters(title) in heading and len(title) > 0.5 * len(shown.text) and (formal or shared):
            return Headline(title, shown.at)
    return Headline(formal, shown.at) if formal in titles else shown


def _shown(layout: Layout, declared: Declared, titles: list[str]) -> Headline:
    wanted = {_words(part) for title in titles for part in (title, max(_SEPARATOR.split(title), key=len))}
    headings = [box for box in layout.boxes if box.tag in ("h1", "h2", "h3") and box.end - box.start <= 4]
    best, best_fit = Headline(None, None), 0.0
    for box in headings[:_MOST_HEADINGS]:
        text = " ".join(block.text for block in layout.blocks[box.start : box.end])
        if len(text) > _LONGEST_TITLE:
            continue
        words = _words(text)
        match = max((2 * len(words & title) / (len(words) + len(title) or 1) for title in wanted), default=0)
        if box.tag == "h1":
            fit = match + 0.3 if match > 0.25 or not titles or len(words) > 3 else 0.1
        else:
            fit = match if match > 0.7 else 0.0
        fit -= 0.05 * layout.blocks[box.start].linked
        if fit > best_fit and not declared.is_site(text) and not _links_home(box):
            best, best_fit = Headline(text, box.end - 1), fit
    if best_fit < 0.6:
        for index, block in enumerate(layout.blocks):
            if block.text in titles and not block.linked:
                return Headline(block.text, index)
    return best if best_fit > 0.1 else Headline(None, None)


def _under_masthead(layout: Layout, masthead: Headline) -> Headline:
    """A plain page may give its title and <h1> to the site's name, and begin the story after a menu."""
    start = (masthead.at or 0) + 1
    for index, (block, following) in enumerate(pairwise(layout.blocks[start : start + 15]), start):
        if block.linked < 0.5 and block.size > 20:
            is_past_menu = any(link.linked > 0.5 for link in layout.blocks[start:index])
            is_headline = block.box.tag == "h2" and is_past_menu and following.linked < 0.5
            return Headline(block.text, index) if is_headline else masthead
    return masthead


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


def _links_home(heading: Box) -> bool:
    link = heading.node.css_first("a[href]")
    return bool(link and (href := link.attrs.get("href")) and _HOME.fullmatch(href))


def _without_site(title: str, declared: Declared, *, guess: bool) -> str:
    """Drop the site's name from either end; with `guess`, also a short tail that is probably one."""
    cuts = list(_SEPARATOR.finditer(title))
    if not cuts:
        return title
    if declared.is_site(title[: cuts[0].start()]):
        return title[cuts[0].end() :]
    head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
    is_label = guess and len(tail) < len(head) and (len(tail.split()) <= 3 or "|" in cuts[-1][0])
    return head if is_label or declared.is_site(tail) else title
