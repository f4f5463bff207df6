"""The short lines around a body in which a page shows its byline and date."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import filterfalse, takewhile

from selectolax.lexbor import LexborNode

from harvester.extraction.markup.blocks import ALL_LINK, HEADINGS, Block, Box, Layout, hosts_of
from harvester.extraction.markup.roles import EXTRA, FOREIGN, MARGIN, role_of

SMALL_BOX = 3  # blocks: the markup inside such a box is taken for that of each of its lines
_LONGEST_LINE = 140
_LONGEST_CREDIT = 60  # a date in a longer paragraph is that of an event
_MOST_LINES = 40
_OF_OTHERS = FOREIGN | MARGIN
_OTHER_TAGS = ("article", "figcaption")

# How far from the headline and the body's ends a credit line stands, in blocks.
_OVER_HEADLINE = 4
_JUST_UNDER_HEADLINE, _FAR_UNDER_HEADLINE = 5, 20
_BEFORE_OPENING, _AFTER_OPENING = 6, 3
_AFTER_BODY, _FAR_AFTER_BODY = 12, 25

_TEASER_HEADING, _TEASER_LINK = 30, 35  # the shortest link to another article
_FEW_TEASERS = 3
_SIDE_COLUMN = 10  # blocks


class Credits:
    """The article's own lines, the likeliest first: not those of the masthead, teasers or comments."""

    def __init__(self, layout: Layout, headline_at: int | None, body: list[int]) -> None:
        self._blocks = layout.blocks if body else []
        self._body = body or [0]
        self._has_headline = headline_at is not None and headline_at <= self._body[-1]
        self._at = (headline_at or 0) if self._has_headline else self._body[0]

    @cached_property
    def above(self) -> list[Block]:
        """Return the lines from the headline to the first long paragraph, then those over the headline."""
        blocks, body, at = self._blocks, self._body, self._at
        opening = next((index for index in body if blocks and blocks[index].size > _LONGEST_LINE), body[0])
        end = min(at + _FAR_UNDER_HEADLINE, max(opening, at + _BEFORE_OPENING) + _AFTER_OPENING, body[-1] + 1)
        under = (
            blocks[at + self._has_headline : end] + blocks[max(opening - _BEFORE_OPENING, at + 1) : opening]
        )
        over = reversed(blocks[max(at - _OVER_HEADLINE, 0) : at])
        return self._own(takewhile(_is_no_teaser, under)) + self._own(over, (*_OTHER_TAGS, "header"))

    @cached_property
    def below(self) -> list[Block]:
        """Return the lines at the end of the body."""
        blocks, last = self._blocks, self._body[-1]
        if sum(not _is_no_teaser(block) for block in blocks[self._body[0] : last]) > _FEW_TEASERS:
            return []  # the last lines are the last teaser's
        after = takewhile(_is_no_link, blocks[last + 1 : last + _AFTER_BODY])
        return self._own([*blocks[max(last - 1, 0) : last + 1], *filterfalse(_is_one_link, after)])

    def under_headline(self, matches: Callable[[str], object]) -> list[Block]:
        """Return the lines just under the headline whose text matches."""
        end = min(self._at + _JUST_UNDER_HEADLINE, self._body[-1])
        near = self._blocks[self._at + 1 : end] if self._has_headline else []
        return self._own(line for line in takewhile(_is_no_teaser, near) if matches(line.text))

    @cached_property
    def named_as_date(self) -> list[Block]:
        """Return the line in or after the body that the markup calls a date, if there is just one."""
        near = self._blocks[self._at : self._body[-1] + _FAR_AFTER_BODY]
        lines = self._own(block for block in near if "date" in block.box.classes.lower())
        return lines[:1] if len({line.text for line in lines}) == 1 else []

    def only_line(self, is_label: Callable[[str], object]) -> list[Block]:
        """Return the page's one line with such a label, and the next line if the label stands alone."""
        labelled = [index for index, block in enumerate(self._blocks) if is_label(block.text)]
        if len(labelled) != 1:
            return []
        is_alone = not any(map(str.isdigit, self._blocks[labelled[0]].text))
        return self._own(self._blocks[labelled[0] : labelled[0] + 1 + is_alone])

    def own_elements(self, selector: str) -> list[LexborNode]:
        """Return the elements that match in the article's box, outside its prose and its teasers."""
        if not self._blocks or not self._has_headline:
            return []
        box = self._blocks[self._at].box
        while box.parent and not box.holds(self._body[0]):
            box = box.parent
        around = {each.node.mem_id for each in self._around}
        return [node for node in box.node.css(selector)[:_MOST_LINES] if _is_credit(node, around)]

    @cached_property
    def _around(self) -> set[Box]:
        return hosts_of(self._blocks[index].box for index in (self._at, self._body[0]))

    def _own(self, lines: Iterable[Block], other_tags: tuple[str, ...] = _OTHER_TAGS) -> list[Block]:
        short = [line for line in dict.fromkeys(lines) if line.size < _LONGEST_LINE][:_MOST_LINES]
        return [line for line in short if self._belongs(line.box, other_tags)]

    def _belongs(self, box: Box | None, other_tags: tuple[str, ...]) -> bool:
        """Return whether no box between this one and those around the article belongs to something else."""
        while box and box not in self._around:
            is_margin = box.role & MARGIN and not box.role & EXTRA and not self._is_own_margin(box)
            if is_margin or box.role & FOREIGN or box.tag in other_tags:
                return False
            box = box.parent
        return True

    def _is_own_margin(self, box: Box) -> bool:
        """Return whether a box is an <article>'s footer, or a small side column of it with no teaser."""
        if box.tag == "footer" and box.parent and box.parent.tag == "article":
            return True
        is_inside = any(outer.tag == "article" and outer.holds(box.start) for outer in self._around)
        lines = self._blocks[box.start : box.end] if box.length <= _SIDE_COLUMN else []
        return (
            is_inside
            and bool(lines)
            and all(b.linked * b.size < _TEASER_HEADING and b.size < _LONGEST_LINE for b in lines)
        )


def _is_credit(element: LexborNode, around: set[int]) -> bool:
    """Return whether an element lies in no paragraph of prose, no teaser and nothing else's box."""
    node: LexborNode | None = element
    while node and node.mem_id not in around:
        if node.tag in (*_OTHER_TAGS, "blockquote") or role_of(node.tag or "", node.attributes) & _OF_OTHERS:
            return False
        has_teaser = any(len(link.text(strip=True)) > _TEASER_LINK for link in node.css("a"))
        if has_teaser or (node.tag in ("p", "li") and len(node.text(strip=True)) > _LONGEST_CREDIT):
            return False
        node = node.parent
    return True


def _is_no_teaser(block: Block) -> bool:
    return not (block.linked > ALL_LINK and block.size > _TEASER_HEADING and block.box.tag in HEADINGS)


def _is_no_link(block: Block) -> bool:
    return block.linked * block.size < _TEASER_LINK or block.box.tag not in (*HEADINGS, "li")


def _is_one_link(block: Block) -> bool:
    return len(block.anchors) == 1 and block.linked > ALL_LINK and block.size > _TEASER_LINK
