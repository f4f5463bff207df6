"""Weigh a page's text, and find the box that holds the story."""

from collections import defaultdict
from itertools import accumulate

from harvester.extraction.markup.blocks import HEADINGS, Block, Box, Layout
from harvester.extraction.markup.roles import APART, EXTRA, FOREIGN, MARGIN, STORY

TEXT_TAGS = HEADINGS | {"p", "ul", "ol", "dl", "li", "table", "tbody", "tr", "blockquote", "pre"}

_LABEL_SIZE = 30  # letters that a block has before it counts as prose
_ABOVE_HEADLINE = 0.3
_FADE = 0.9
_HALVING_LINKS = 12
_NAMED_STORY = 1.15


def _worth(block: Block) -> float:
    """How strongly a block speaks for the box around it: prose for, links against."""
    if block.linked > 0.6:
        return -0.5 * block.size - 5
    if block.aside > 0.7:
        return 0
    prose = block.size * (1 - 1.5 * block.linked) - _LABEL_SIZE
    return max(prose, 2 if block.box.tag in ("p", "li", "td") else -2)


class Weights:
    """The worth of each block, and of the boxes that stand apart from any story around them."""

    def __init__(self, layout: Layout, headline_at: int | None) -> None:
        self.layout = layout
        self.headline_at = headline_at
        self.values = [_worth(block) for block in layout.blocks]
        for index in range(0 if headline_at is None else headline_at + 1):
            if self.values[index] > 0:
                self.values[index] *= _ABOVE_HEADLINE
        self._sums = [0.0, *accumulate([value if value > 0 else 0 for value in self.values])]
        self._trust: dict[Box | None, float] = {None: 1.0}

    def between(self, start: int, end: int) -> float:
        """The worth of the prose in a range of blocks."""
        return self._sums[end] - self._sums[start]

    def prose(self, box: Box) -> float:
        return self._sums[box.end] - self._sums[box.start]

    def is_apart(self, box: Box) -> bool:
        """Go by the box's role, unless it wraps the story itself, as `sidebar-layout` or `video-post` may."""
        if not (role := box.role) & APART:
            return False
        prose, page = self.prose(box), self._sums[-1]
        if box.holds(self.headline_at) and prose > 0.3 * page:
            return False
        if role & FOREIGN:
            return True
        if role & STORY and prose > 0.2 * page:
            return False
        is_long = prose > max(800, 0.25 * page)
        return role & APART != EXTRA or not (is_long or (box.has_exhibit and box.end - box.start > 1))

    def trust(self, box: Box) -> float:
        """How far the text in a box may be taken for the story, given the boxes around it."""
        unknown = []
        outer: Box | None = box
        while outer and outer not in self._trust:
            unknown.append(outer)
            outer = outer.parent
        trust = self._trust[outer]
        for inner in reversed(unknown):
            if self.is_apart(inner):
                trust = min(trust, 0.05 if inner.role & FOREIGN else 0.25 if inner.role & MARGIN else 0.5)
            self._trust[inner] = trust
        return trust


def find_container(weights: Weights) -> Box:
    """The box with the best sum. Sums fade on the way up, so a wider box must add prose to win."""
    layout = weights.layout
    scores: dict[Box | None, float] = defaultdict(float)
    # Comments and teasers follow the story and are strewn with links: each link passed lowers the rest.
    links_passed, has_begun, at = 0, False, weights.headline_at
    for index, value in enumerate(weights.values):
        scores[layout.blocks[index].box] += value / (1 + links_passed / _HALVING_LINKS)
        if has_begun:
            links_passed += value < -2
        else:
            has_begun = value > 80 and at is not None and index > at
    best, best_claim = layout.boxes[-1], 0.0
    for box in layout.boxes:
        score = scores[box]
        if score > 2:
            if score * _NAMED_STORY > best_claim:
                claim = score * weights.trust(box) * (_NAMED_STORY if box.role & STORY else 1)
                if claim > best_claim:
                    best, best_claim = box, claim
            if weights.is_apart(box):
                continue
            if box.end - box.start > 2 and box.tag not in TEXT_TAGS:
                score *= _FADE
        elif score < -100 and weights.is_apart(box):
            score *= 0.3  # a list of related links counts little against the story that it lies in
        scores[box.parent] += score
    while (
        best.parent and (best.tag in TEXT_TAGS or best.end - best.start == 1) and not weights.is_apart(best)
    ):
        best = best.parent
    return best
