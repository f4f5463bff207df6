"""What has been read from a page, and the signs that it is a story."""

from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from harvester.extraction.body.teasers import is_headline_link
from harvester.extraction.markup.blocks import Layout
from harvester.extraction.metadata.declared import Declared
from harvester.extraction.metadata.title import Headline

# Sizes in Latin letters.
BRIEF = 400
OPENING = 1500  # the longest text that a paywall leaves free


@dataclass(frozen=True)
class ParsedPage:
    """`story` holds indexes into the layout's blocks, and `size` is the length of the body."""

    url: str
    tree: LexborHTMLParser
    declared: Declared
    layout: Layout
    headline: Headline
    story: list[int]
    size: int
    is_dated: bool
    has_author: bool

    @property
    def is_titled(self) -> bool:
        """Whether the text stands under a headline, and not under a label or under nothing."""
        at = self.headline.at
        return at is not None and bool(self.story) and at < self.story[-1] and self.headline.is_sentence

    @property
    def is_credited(self) -> bool:
        return self.is_dated or self.has_author

    @property
    def has_linked_headline(self) -> bool:
        return self.headline.at is not None and self.layout.blocks[self.headline.at].linked > 0

    @property
    def is_signed(self) -> bool:
        return self.is_titled and self.is_credited and not self.has_linked_headline

    @cached_property
    def headline_links(self) -> int:
        return sum(map(is_headline_link, self.layout.blocks))

    def opening_lines(self) -> list[str]:
        return [self.layout.blocks[index].text[:300].lower() for index in self.story[:3]]
