"""The paragraphs of one body look alike: find that look, and the paragraphs nearby that share it."""

from collections import Counter

from harvester.extraction.body.container import MARGIN_TRUST, TEXT_TAGS, ProseWeights
from harvester.extraction.markup.blocks import Box

_MOST_LOOKS = 10
_AKIN_LOOK_SHARE, _OTHER_LOOK_SHARE = 0.1, 0.4  # of the prose, for a second look to be the body's too
_WIDEST_REACH = 8  # boxes above the container
_PART_WORTH = 40

# The tag and classes of a paragraph and of its parent.
Look = tuple[tuple[str, str], tuple[str, str]]


def look_of(box: Box) -> Look:
    parent = box.parent or box
    return (box.tag, box.classes), (parent.tag, parent.classes)


def main_looks(weights: ProseWeights, container: Box, inside: set[Box]) -> list[Look]:
    """Return the commonest look of the container's prose, then the others that carry much of it."""
    sizes: Counter[Look] = Counter()
    for index in range(container.start, container.end):
        box = weights.layout.blocks[index].box
        if weights.values[index] > 0 and box in inside:
            sizes[look_of(box)] += int(weights.values[index]) + 1
    if not sizes:
        return []
    (main, _), *others = sizes.most_common(_MOST_LOOKS)
    looks, total = [main], sizes.total()
    for look, size in others:
        own, parent = look
        is_akin = own == main[0] or own[0] == "li" or (parent == main[1] and own[0] in TEXT_TAGS)
        if size > (_AKIN_LOOK_SHARE if is_akin else _OTHER_LOOK_SHARE) * total:
            looks.append(look)
    return looks


def paragraphs_alike(weights: ProseWeights, container: Box, look: Look) -> list[int]:
    """Return the paragraphs of this look in and near the container: a body may be split over boxes."""
    if not any(classes for _, classes in look):
        return []  # a bare <p> in a bare <div> could be anything
    blocks, at = weights.layout.blocks, weights.headline_at
    top = container
    for _ in range(_WIDEST_REACH):
        if top.parent and top.tag not in ("article", "main") and not top.holds(at):
            top = top.parent
    start = max(top.start, at + 1) if at is not None and at < container.start else top.start
    least_trust = min(MARGIN_TRUST, weights.trust(container))
    return [
        index
        for index in range(start, top.end)
        if weights.values[index] > _PART_WORTH
        and look_of(blocks[index].box) == look
        and weights.trust(blocks[index].box) >= least_trust
    ]
