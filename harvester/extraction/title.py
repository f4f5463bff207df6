"""The headline, and the block of the page that shows it."""

import re
from dataclasses import dataclass

from harvester.extraction.blocks import Layout
from harvester.extraction.declared import Declared, tidy

_SEPARATOR = re.compile(r"\s+(?:[-–—·•»«/~]|::|--)\s+|\s*[|｜]\s*")
_TOKEN = re.compile(r"[\u2e80-\u9fff]|\w+")
_LONGEST_TITLE = 300


@dataclass(frozen=True, slots=True)
class Headline:
    """`at` is the index of the last block that shows the headline, if any does."""

    text: str | None
    at: int | None


def words(text: str) -> frozenset[str]:
    return frozenset(_TOKEN.findall(text.casefold()))


def likeness(a: frozenset[str], b: frozenset[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else 0.0


def find_headline(layout: Layout, declared: Declared) -> Headline:
    """Prefer the heading that readers see, and use the declared titles to tell which heading it is."""
    sites = [words(name) for name in declared.site_names()]
    raw = [tidy(declared.linked("headline")), declared.first("og:title"), declared.first("twitter:title")]
    titles = [_without_site(title, sites) for title in [*raw, declared.page_title] if title]
    titles = [title for title in titles if words(title) not in sites] or titles
    wanted = {words(title) for title in titles}
    wanted |= {words(max(_SEPARATOR.split(title), key=len)) for title in titles}

    best, best_fit = Headline(titles[0] if titles else None, None), 0.0
    for box in layout.boxes:
        if box.tag not in ("h1", "h2", "h3") or box.end - box.start > 4:
            continue
        parts = [block.text for block in layout.blocks[box.start : box.end]]
        text = " ".join(parts)
        if len(text) > _LONGEST_TITLE or (shown := words(text)) in sites:
            continue
        match = max((likeness(shown, title) for title in wanted), default=0.0)
        if box.tag == "h1":
            fit = match + 0.3 if match > 0.25 or not titles or len(shown) > 3 else 0.0
        else:
            fit = match if match > 0.75 else 0.0
        if fit > best_fit:
            exact = [p for p in [*titles, *parts] if words(p) in wanted and words(p) < shown and match > 0.6]
            best, best_fit = Headline(text, box.end - 1), fit
    if best_fit < 0.6:
        sizes = {len(title) for title in titles}
        for index, block in enumerate(layout.blocks):
            if len(block.text) in sizes and block.text in titles and not block.linked:
                return Headline(block.text, index)
    return best


def _without_site(title: str, sites: list[frozenset[str]]) -> str:
    cuts = list(_SEPARATOR.finditer(title))
    if not cuts:
        return title
    head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
    if words(title[: cuts[0].start()]) in sites:
        return title[cuts[0].end() :]
    if words(tail) in sites or (len(tail) < len(head) and (len(tail.split()) <= 3 or "|" in cuts[-1][0])):
        return head
    return title
