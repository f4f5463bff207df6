"""Recognise the next articles, which a page that scrolls on and on has loaded below its own."""

import re

from harvester.extraction.markup.blocks import HALF_LINK, HEADINGS, Block, Box, Layout, hosts_of
from harvester.extraction.markup.text import HEADLINE, LONGEST_HEADLINE, SENTENCE
from harvester.extraction.metadata.authors import is_byline
from harvester.extraction.metadata.declared import Declared

_MOST_ARTICLES = 5  # more headings of one look are those of a live blog's posts or a listicle's items
_LEAST_BODY = 200
_LEAST_PARAGRAPHS = 3  # under a heading that is no <h1>
_CREDIT_REACH = 4  # blocks
_DATE = re.compile(r"(?<!\d)\d\d?\D{1,12}(?:19|20)\d\d|(?:19|20)\d\d\D\d\d?\D\d")


def set_next_articles_aside(layout: Layout, headline_at: int | None, declared: Declared) -> None:
    """Mark everything from the next article's box onwards as no part of the body."""
    if headline_at is None or declared.is_live_blog:
        return
    blocks = layout.blocks
    around = hosts_of([blocks[headline_at].box])
    own = _article_around(blocks[headline_at].box)
    starts = [
        _start_of(box, around)
        for box in layout.boxes
        if box.start > headline_at
        and (box.tag == "h1" or (box.tag == "article" and own))
        and _is_next_article(box, own, blocks, headline_at)
    ] + _twins(layout, around, headline_at)
    if (
        starts
        and len(set(starts)) <= _MOST_ARTICLES
        and _prose(blocks[headline_at + 1 : min(starts)]) >= _LEAST_BODY
    ):
        for block in blocks[min(starts) :]:
            block.aside = 1.0


def _is_next_article(box: Box, own: Box | None, blocks: list[Block], headline_at: int) -> bool:
    """Return whether an <h1> heads another article, or an <article> is a twin of the page's own."""
    headline = blocks[headline_at].box
    if box.tag == "article":
        is_twin = own is not None and box.start >= own.end and _kind(box) == _kind(own)
        paragraphs = [b for b in blocks[box.start : box.end] if b.size > SENTENCE] if is_twin else []
        is_headed = any(b.box.tag in HEADINGS for b in blocks[box.start : box.start + _CREDIT_REACH])
        return (
            is_headed and len(paragraphs) >= _LEAST_PARAGRAPHS and _prose(blocks[headline_at : box.start]) > 0
        )
    article = _article_around(box)
    if own and own.holds(box.start):
        return False
    if own and article:
        return True
    if _kind(box) != _kind(headline):
        return False
    # Sections of one article may each have an <h1>, but they have no date or byline of their own.
    if _has_credit(blocks[box.end : box.end + _CREDIT_REACH]):
        return True
    outer, own_outer = box.parent or box, headline.parent or headline
    is_twin = outer.tag != "section" and _kind(outer) == _kind(own_outer) and not own_outer.holds(box.start)
    return is_twin and blocks[box.start].size > HEADLINE


def _twins(layout: Layout, around: set[Box], headline_at: int) -> list[int]:
    """Return the starts of the boxes that follow the article's own, look like it, and are signed like one."""
    blocks = layout.blocks
    own = {box.parent: box for box in around if box.classes and box.tag != "section"}
    return [
        box.start
        for box in layout.boxes
        if box.start > headline_at and box.parent in own and box.length > _LEAST_PARAGRAPHS
        if _kind(box) == _kind(own[box.parent]) and blocks[box.start].box.tag in HEADINGS
        if _has_credit(blocks[box.start + 1 : box.start + _CREDIT_REACH])
        and _prose(blocks[headline_at : own[box.parent].end]) >= _LEAST_BODY
    ]


def _has_credit(blocks: list[Block]) -> bool:
    lines = (block.text for block in blocks if block.size < LONGEST_HEADLINE)
    return any(is_byline(line) or (_DATE.search(line) and not line.endswith(".")) for line in lines)


def _kind(box: Box) -> tuple[str, list[str]]:
    """Return a box's tag and its first class. The later classes often name the post and its topics."""
    return box.tag, re.sub(r"\d", "", box.classes).split()[:1]


def _article_around(box: Box | None) -> Box | None:
    while box and box.tag != "article":
        box = box.parent
    return box


def _start_of(box: Box, around: set[Box]) -> int:
    """Return the first block of the next article: that of its <article>, or else its headline."""
    article = _article_around(box)
    return article.start if article and article not in around else box.start


def _prose(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks if block.size > SENTENCE and block.linked < HALF_LINK)
