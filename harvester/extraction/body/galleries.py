"""Tell a slideshow, whose captions are the article, from a gallery that is only set into one."""

import re

from harvester.extraction import phrases
from harvester.extraction.body.container import EXTRA_TRUST, ProseWeights
from harvester.extraction.body.insets import is_body_text
from harvester.extraction.body.selection import find_body
from harvester.extraction.body.teasers import is_headline_link
from harvester.extraction.markup.blocks import HEADINGS, Block, Box, hosts_of
from harvester.extraction.markup.text import HEADLINE, SENTENCE
from harvester.extraction.metadata.declared import Declared, types_of

_NAME = re.compile(r"galler[iy]|galeri|slide(?:s|r|show)?\b|carousel|swiper|fotostrecke|diaporama", re.I)
_TYPES = {"ImageGallery", "MediaGallery"}
_STEM = re.compile(r"[\u2e80-\u9fff]{2}|\b\w{5}")
_LEAST_SLIDES = 3
_LEAST_PROSE = 150
_MOST_GALLERIES = 30
_SHORTEST_BODY = 200
_SHARED_WORDS = 0.3  # of the headline's, for captions to be on its subject
_NEAR_BODY = 15  # blocks


def find_body_and_slides(weights: ProseWeights, declared: Declared) -> list[int]:
    """Return the indexes of the body's blocks, with a slideshow's captions but no other gallery's."""
    layout, at = weights.layout, weights.headline_at
    if at is None or not (galleries := _galleries(weights, at)):
        return find_body(weights)
    blocks = layout.blocks
    slides = {gallery: _slides(blocks, gallery) for gallery in galleries}
    for gallery in galleries:
        for block in blocks[gallery.start : gallery.stop]:
            block.aside = 1.0
    body = find_body(ProseWeights(layout, at))
    size, end = sum(blocks[index].size for index in body), max(body, default=at)
    for gallery, captions in slides.items():
        is_longer = sum(blocks[index].size for index in captions) > size
        if is_longer and gallery.start <= end + _NEAR_BODY and _is_own(gallery, weights, at, size, declared):
            body += _introduction(weights, range(at + 1, gallery.start)) + captions
    return sorted(set(body))


def _introduction(weights: ProseWeights, span: range) -> list[int]:
    """Return the prose over a slideshow, which its markup often names as part of the gallery."""
    blocks = weights.layout.blocks
    prose = (index for index in span if blocks[index].size > SENTENCE and is_body_text(blocks[index]))
    return [index for index in prose if weights.trust(blocks[index].box) >= EXTRA_TRUST]


def _galleries(weights: ProseWeights, at: int) -> list[range]:
    """Return the runs of blocks under the headline that are pictures with captions, and no teasers."""
    blocks = weights.layout.blocks
    pictured = [box for box in weights.layout.boxes if box.has_widget and box.start > at]
    candidates = _runs_of_figures(pictured) + [
        (range(box.start, box.end), box)
        for box in pictured
        if box.length >= _LEAST_SLIDES and weights.prose(box) > _LEAST_PROSE
        if _is_named(box) or phrases.GALLERY.match(blocks[box.start].text.lower())
    ]
    galleries: list[range] = []
    for span, box in sorted(candidates, key=lambda found: (found[0].start, -found[0].stop))[:_MOST_GALLERIES]:
        is_new = not galleries or span.start >= galleries[-1].stop
        if (
            is_new
            and weights.trust(box) >= EXTRA_TRUST
            and _is_of_pictures(blocks[span.start : span.stop], box)
        ):
            galleries.append(span)
    return galleries


def _runs_of_figures(boxes: list[Box]) -> list[tuple[range, Box]]:
    """Return each run of several figures with nothing between them, and the box that holds it."""
    runs: list[list[Box]] = []
    for figure in (box for box in boxes if box.tag == "figure"):
        if runs and runs[-1][-1].end == figure.start:
            runs[-1].append(figure)
        else:
            runs.append([figure])
    return [
        (range(run[0].start, run[-1].end), run[0].parent or run[0])
        for run in runs
        if len(run) >= _LEAST_SLIDES
    ]


def _is_named(box: Box) -> bool:
    return bool(_NAME.search(f"{box.classes} {box.node.id or ''}"))


def _is_of_pictures(inside: list[Block], box: Box) -> bool:
    pictures = len(box.node.css("img"))
    paragraphs = sum(block.size > SENTENCE for block in inside)
    is_of_teasers = sum(map(is_headline_link, inside)) >= _LEAST_SLIDES
    return pictures >= _LEAST_SLIDES and paragraphs <= _LEAST_SLIDES * pictures and not is_of_teasers


def _slides(blocks: list[Block], gallery: range) -> list[int]:
    """Return the captions and their headings, once each: a gallery has them again for its full screen."""
    texts: dict[str, int] = {}
    for index in gallery:
        block = blocks[index]
        if (block.size > HEADLINE or block.box.tag in HEADINGS) and is_body_text(block):
            texts.setdefault(block.text, index)
    return list(texts.values())


def _is_own(gallery: range, weights: ProseWeights, at: int, body_size: int, declared: Declared) -> bool:
    """Return whether the page calls itself a slideshow, or the captions are on the headline's subject."""
    blocks = weights.layout.blocks
    if phrases.GALLERY.match(blocks[gallery.start].text.lower()) and body_size >= _SHORTEST_BODY:
        return False
    wrappers = (box for box in hosts_of([blocks[at].box]) if box.tag == "article")
    if (
        body_size < _SHORTEST_BODY
        or any(map(_is_named, wrappers))
        or any(_TYPES.intersection(types_of(thing)) for thing in declared.things)
        or _NAME.search(declared.canonical)
    ):
        return True
    wanted = set(_STEM.findall(blocks[at].text.lower()))
    captions = " ".join(block.text for block in blocks[gallery.start : gallery.stop]).lower()
    return sum(stem in captions for stem in wanted) > _SHARED_WORDS * len(wanted)
