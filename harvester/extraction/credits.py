"""The short lines around a story in which a page shows its byline and date."""

from dataclasses import dataclass

from harvester.extraction.blocks import Block, Box
from harvester.extraction.container import Weights
from harvester.extraction.roles import EXTRA, FOREIGN, MARGIN

_LONGEST_LINE = 140


@dataclass(frozen=True, slots=True)
class Credits:
    """Lines near the headline and lines just after the story, the likeliest first."""

    above: list[Block]
    below: list[Block]


def find_credits(weights: Weights, story: list[int]) -> Credits:
    """Leave out the lines of other stories and of comments, whose dates and names are not this story's."""
    blocks, at = weights.layout.blocks, weights.headline_at
    if not story:
        return Credits([], [])
    opening = next((index for index in story if blocks[index].size > _LONGEST_LINE), story[0])
    if at is None or at > story[-1]:
        at = max(story[0] - 4, -1)
    after_headline = range(at + 1, min(at + 20, max(opening, at + 6) + 3))
    near = [*after_headline, *range(max(opening - 6, at + 1), opening), *range(at - 1, max(at - 5, -1), -1)]
    around: set[Box | None] = {None}
    for index in (max(at, 0), story[0]):
        box: Box | None = blocks[index].box
        while box and box not in around:
            around.add(box)
            box = box.parent

    def lines(indexes: list[int]) -> list[Block]:
        found = [blocks[index] for index in dict.fromkeys(indexes) if 0 <= index < len(blocks)]
        return [b for b in found if b.size < _LONGEST_LINE and _belongs(b.box, around)]

    below = [*range(story[-1] - 1, story[-1] + 7)]
    return Credits(lines(near), lines(below))


def _belongs(box: Box | None, around: set[Box | None]) -> bool:
    """Whether no box between this one and those `around` the story is of another story or of the margin."""
    while box and box not in around:
        in_story_footer = box.tag == "footer" and box.parent and box.parent.tag == "article"
        is_other = (
            box.tag == "article"
            or box.role & FOREIGN
            or (box.role & MARGIN and not in_story_footer and not box.role & EXTRA)
        )
        if is_other:
            return False
        box = box.parent
    return True
