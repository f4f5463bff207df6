"""Weigh a page's text, and find the box that holds the body."""

from collections import defaultdict
from itertools import accumulate

from harvester.extraction.markup.blocks import (
    HEADINGS,
    MOSTLY_ASIDE,
    MOSTLY_LINK,
    Block,
    Box,
    Layout,
)
from harvester.extraction.markup.roles import APART, BODY, EXTRA, FOREIGN, MARGIN

TEXT_TAGS = HEADINGS | {"p", "ul", "ol", "dl", "li", "table", "tbody", "tr", "blockquote", "pre"}

# A block's worth is about the number of its letters that are prose.
_LABEL_SIZE = 30  # the letters that a block has before it counts as prose
_LABEL_WORTH = 2  # for a label in a paragraph, a list or a table; against it anywhere else
_LINK_COST, _LINK_LETTER_COST = 5, 0.5  # of a block that is a link
_INLINE_LINK_COST = 1.5  # of each linked letter in prose
_ABOVE_HEADLINE = 0.3  # the share of its worth that text above the headline keeps
_OPENING_WORTH = 80  # of the first real paragraph
_HALVING_LINKS = 12  # text counts half once this many links lie between it and that paragraph

# What a box passes on to the box around it.
_FADE = 0.9
_LINK_LIST_WORTH, _LINK_LIST_FADE = -100, 0.3
_NAMED_BODY_BONUS = 1.15

# The share of the page's prose above which a box is the article's, whatever else it is named.
_WRAPPER_SHARE, _NAMED_BODY_SHARE, _LONG_EXTRA_SHARE = 0.3, 0.2, 0.25
_LONG_EXTRA = 800

# How far the text in a box of each role may be taken for the body.
FOREIGN_TRUST, MARGIN_TRUST, EXTRA_TRUST = 0.05, 0.25, 0.5


def _worth(block: Block) -> float:
    """Return how strongly a block speaks for the box around it: prose for, links against."""
    if block.linked > MOSTLY_LINK:
        return -_LINK_LETTER_COST * block.size - _LINK_COST
    if block.aside > MOSTLY_ASIDE:
        return 0
    prose = block.size * (1 - _INLINE_LINK_COST * block.linked) - _LABEL_SIZE
    return max(prose, _LABEL_WORTH if block.box.tag in ("p", "li", "td") else -_LABEL_WORTH)


class ProseWeights:
    """The worth of each block, and which boxes stand apart from any article around them."""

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
        """Return the worth of the prose in a range of blocks."""
        return self._sums[end] - self._sums[start]

    def prose(self, box: Box) -> float:
        return self._sums[box.end] - self._sums[box.start]

    def is_apart(self, box: Box) -> bool:
        """Return whether a box's role keeps it out of the body.

        It does not if the box wraps the article itself, as a `sidebar-layout` or a `video-post` may.
        """
        if not (role := box.role) & APART:
            return False
        prose, page = self.prose(box), self._sums[-1]
        if box.holds(self.headline_at) and prose > _WRAPPER_SHARE * page:
            return False
        if role & FOREIGN:
            return True
        if role & BODY and prose > _NAMED_BODY_SHARE * page:
            return False
        is_long = prose > max(_LONG_EXTRA, _LONG_EXTRA_SHARE * page)
        return role & APART != EXTRA or not (is_long or (box.has_exhibit and box.length > 1))

    def trust(self, box: Box) -> float:
        """Return how far the text in a box may be taken for the body, given the boxes around it."""
        unknown = []
        outer: Box | None = box
        while outer and outer not in self._trust:
            unknown.append(outer)
            outer = outer.parent
        trust = self._trust[outer]
        for inner in reversed(unknown):
            if self.is_apart(inner):
                role = inner.role
                own = FOREIGN_TRUST if role & FOREIGN else MARGIN_TRUST if role & MARGIN else EXTRA_TRUST
                trust = min(trust, own)
            self._trust[inner] = trust
        return trust


def find_container(weights: ProseWeights) -> Box:
    """Return the box with the best sum. Sums fade on the way up, so a wider box must add prose to win."""
    layout = weights.layout
    scores = _own_scores(weights)
    best, best_claim = layout.boxes[-1], 0.0
    for box in layout.boxes:
        score = scores[box]
        if score > _LABEL_WORTH:
            if score * _NAMED_BODY_BONUS > best_claim:
                claim = score * weights.trust(box) * (_NAMED_BODY_BONUS if box.role & BODY else 1)
                if claim > best_claim:
                    best, best_claim = box, claim
            if weights.is_apart(box):
                continue
            if box.length > 2 and box.tag not in TEXT_TAGS:
                score *= _FADE
        elif score < _LINK_LIST_WORTH and weights.is_apart(box):
            score *= _LINK_LIST_FADE  # related links count little against the article that they lie in
        scores[box.parent] += score
    while best.parent and (best.tag in TEXT_TAGS or best.length == 1) and not weights.is_apart(best):
        best = best.parent
    return best


def _own_scores(weights: ProseWeights) -> dict[Box | None, float]:
    """Return the worth of the blocks that lie directly in each box.

    Comments and teasers follow the body and are strewn with links, so each link passed lowers the rest.
    """
    scores: dict[Box | None, float] = defaultdict(float)
    links_passed, has_begun, at = 0, False, weights.headline_at
    for index, (block, value) in enumerate(zip(weights.layout.blocks, weights.values, strict=True)):
        scores[block.box] += value / (1 + links_passed / _HALVING_LINKS)
        if has_begun:
            links_passed += value < -_LABEL_WORTH
        else:
            has_begun = value > _OPENING_WORTH and at is not None and index > at
    return scores
