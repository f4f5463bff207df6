"""The short lines around a story in which a page shows its byline and date."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from harvester.extraction.markup.blocks import HEADINGS, Block, Box, Layout, hosts_of
from harvester.extraction.markup.roles import EXTRA, FOREIGN, MARGIN

_LONGEST_LINE = 140
_OTHER_TAGS = ("article", "figcaption")


class Credits:
    """The story's own lines, the likeliest first: not those of the masthead, of teasers or of comments."""

    def __init__(self, layout: Layout, headline_at: int | None, story: list[int]) -> None:
        self._blocks = layout.blocks if story else []
        self._story = story or [0]
        self._has_headline = headline_at is not None and headline_at <= self._story[-1]
        self._at = (headline_at or 0) if self._has_headline else self._story[0]

    @cached_property
    def above(self) -> list[Block]:
        """Lines between the headline and the story's first long paragraph, then those over the headline."""
        blocks, story, at = self._blocks, self._story, self._at
        opening = next((index for index in story if blocks and blocks[index].size > _LONGEST_LINE), story[0])
        under = blocks[at + self._has_headline : min(at + 20, max(opening, at + 6) + 3, story[-1] + 1)]
        under += blocks[max(opening - 6, at + 1) : opening]
        over = reversed(blocks[max(at - 4, 0) : at])
        return self._own(takewhile(_is_no_teaser, under)) + self._own(over, (*_OTHER_TAGS, "header"))

    @cached_property
    def below(self) -> list[Block]:
        """Lines at the end of the story."""
        blocks, last = self._blocks, self._story[-1]
        if sum(not _is_no_teaser(block) for block in blocks[self._story[0] : last]) > 3:
            return []  # the last lines are the last teaser's
        after = takewhile(_is_no_link, blocks[last + 1 : last + 12])
        return self._own([*blocks[max(last - 1, 0) : last + 1], *after])

    def under_headline(self, pattern: re.Pattern[str]) -> list[Block]:
        """The lines just under the headline that match."""
        near = self._blocks[self._at + 1 : min(self._at + 5, self._story[-1])] if self._has_headline else []
        return self._own(line for line in takewhile(_is_no_teaser, near) if pattern.match(line.text))

    @cached_property
    def named_as_date(self) -> list[Block]:
        """The line in or after the story that the markup calls a date, if there is just one."""
        near = self._blocks[self._at : self._story[-1] + 25]
        lines = self._own(block for block in near if "date" in block.box.classes.lower())
        return lines[:1] if len({line.text for line in lines}) == 1 else []

    @cached_property
    def _around(self) -> set[Box]:
        return hosts_of(self._blocks[index].box for index in (self._at, self._story[0]))

    def _own(self, lines: Iterable[Block], other_tags: tuple[str, ...] = _OTHER_TAGS) -> list[Block]:
        short = [line for line in dict.fromkeys(lines) if line.size < _LONGEST_LINE][:40]
        return [line for line in short if _belongs(line.box, self._around, other_tags)]


def _is_no_teaser(block: Block) -> bool:
    return not (block.linked > 0.8 and block.size > 30 and block.box.tag in HEADINGS)


def _is_no_link(block: Block) -> bool:
    return block.linked * block.size < 35 or block.box.tag not in (*HEADINGS, "li")


def _belongs(box: Box | None, around: set[Box], other_tags: tuple[str, ...]) -> bool:
    """Whether no box between this one and those `around` the story belongs to something else."""
    while box and box not in around:
        is_story_footer = box.tag == "footer" and box.parent and box.parent.tag == "article"
        is_margin = box.role & MARGIN and not box.role & EXTRA and not is_story_footer
        if is_margin or box.role & FOREIGN or box.tag in other_tags:
            return False
        box = box.parent
    return True
