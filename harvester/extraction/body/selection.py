"""Choose the blocks in and around the container that are the body."""

from harvester.extraction import phrases
from harvester.extraction.body.container import EXTRA_TRUST, MARGIN_TRUST, ProseWeights, find_container
from harvester.extraction.body.insets import is_body_text, is_inset, is_trailer
from harvester.extraction.body.looks import look_of, main_looks, paragraphs_alike
from harvester.extraction.body.teasers import before_other_articles
from harvester.extraction.markup.blocks import HEADINGS, Block, Box, hosts_of
from harvester.extraction.markup.roles import BODY, FOREIGN, MARGIN
from harvester.extraction.markup.text import SENTENCE

_NEAR_HEADLINE = 8  # blocks
_LONGEST_STRAY = 1000
_LONGEST_LEFTOVER = 400
_SHORTEST_REPEAT = 180
_LEAST_BEFORE_COMMENTS = 300
# Shares of the body's prose.
_MOST_OF_THE_PROSE = 0.5
_LARGEST_INSET_SHARE = 0.4
_ABOVE_HEADLINE_SHARE = 0.1


def find_body(weights: ProseWeights) -> list[int]:
    """Return the indexes of the body's blocks."""
    blocks = weights.layout.blocks
    top = container = find_container(weights)
    if _is_stray(weights, container):
        return []
    inside = _boxes_inside(weights, top, set())
    looks = main_looks(weights, container, inside)
    span = range(container.start, container.end)
    if looks and (parts := paragraphs_alike(weights, container, looks[0])):
        span = range(min(span.start, parts[0]), max(span.stop, parts[-1] + 1))
        while top.parent and (span.start < top.start or span.stop > top.end):
            top = top.parent
        hosts = hosts_of([container, *(blocks[index].box for index in parts)])
        if not hosts.issubset(inside | hosts_of([container])):
            inside = _boxes_inside(weights, top, hosts)
    body = [index for index in _under_headline(weights, span) if blocks[index].box in inside]
    if core := [index for index in body if weights.values[index] > 0 and look_of(blocks[index].box) in looks]:
        inside -= _insets(weights, inside, core)
    body = [index for index in body if blocks[index].box in inside and is_body_text(blocks[index])]
    body = before_other_articles(blocks, _before_comments(weights, _without_repeats(blocks, body)))
    while len(body) > 1 and is_trailer(blocks[body[-1]]):
        body.pop()
    return [] if _is_leftover(weights, body) else body


def _is_stray(weights: ProseWeights, container: Box) -> bool:
    """Return whether the best text of the page is only comments or a footer's blurb, far from a headline."""
    at, trust = weights.headline_at, weights.trust(container)
    if at is not None and at < container.end and container.start - at < _NEAR_HEADLINE:
        return False
    return trust < MARGIN_TRUST or (trust < EXTRA_TRUST and weights.prose(container) < _LONGEST_STRAY)


def _is_leftover(weights: ProseWeights, body: list[int]) -> bool:
    """Return whether the body is a lone caption, biography or blurb, on a page whose article is missing."""
    prose = [block for index in body if (block := weights.layout.blocks[index]).size > SENTENCE]
    if len(prose) != 1 or prose[0].size > _LONGEST_LEFTOVER:
        return False
    box: Box | None = prose[0].box
    while box and not box.holds(weights.headline_at) and not box.role & BODY:
        if weights.is_apart(box):
            return True
        box = box.parent
    return False


def _without_repeats(blocks: list[Block], body: list[int]) -> list[int]:
    """Return the body with each long passage once. Pages repeat one for phones, or as a pull quote."""
    first_seen = {blocks[index].text: index for index in reversed(body)}
    return [i for i in body if blocks[i].size < _SHORTEST_REPEAT or first_seen[blocks[i].text] == i]


def _before_comments(weights: ProseWeights, body: list[int]) -> list[int]:
    for place, index in enumerate(body):
        block = weights.layout.blocks[index]
        is_heading = block.box.tag in HEADINGS and phrases.COMMENTS.match(block.text.lower())
        if is_heading and weights.between(body[0], index) > _LEAST_BEFORE_COMMENTS:
            return body[:place]
    return body


def _boxes_inside(weights: ProseWeights, top: Box, hosts: set[Box]) -> set[Box]:
    """Return the boxes under `top`, less those that stand apart, unless they are `hosts` or most of it."""
    inside, most = {top}, _MOST_OF_THE_PROSE * weights.prose(top)
    for box in reversed(weights.layout.boxes):
        if box.parent in inside and (
            box in hosts
            or not weights.is_apart(box)
            or (weights.prose(box) > most and not box.role & (FOREIGN | MARGIN))
        ):
            inside.add(box)
    return inside


def _under_headline(weights: ProseWeights, span: range) -> range:
    """Return the part of `span` under the headline, unless much of its prose stands above."""
    at = weights.headline_at
    if at is None:
        return span
    little = _ABOVE_HEADLINE_SHARE * weights.between(span.start, span.stop)
    if at in span and weights.between(span.start, at) <= little:
        span = range(at + 1, span.stop)
    return span


def _insets(weights: ProseWeights, inside: set[Box], core: list[int]) -> set[Box]:
    """Return the boxes between and around the `core` paragraphs that hold something else."""
    blocks = weights.layout.blocks
    hosts = hosts_of(blocks[index].box for index in core)
    largest = _LARGEST_INSET_SHARE * sum(weights.values[index] for index in core)
    insets: set[Box] = set()
    for box in reversed(weights.layout.boxes):
        if box.parent in insets:
            insets.add(box)
        elif box.parent in hosts and box not in hosts and box in inside and weights.prose(box) < largest:
            part = [block for block in blocks[box.start : box.end] if block.box in inside]
            if part and is_inset(box, part, before=box.end <= core[0], after=box.start > core[-1]):
                insets.add(box)
    return insets
