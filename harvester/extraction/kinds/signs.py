"""What has been read from a page, and the signs that it holds an article."""

from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from harvester.extraction.body.content import BodyContent
from harvester.extraction.body.teasers import is_headline_link
from harvester.extraction.markup.blocks import Layout
from harvester.extraction.metadata.declared import Declared
from harvester.extraction.metadata.title import Headline

BRIEF = 400  # the size of a news brief
OPENING = 1500  # the longest text that a paywall leaves free
MANY_HEADLINES = 10  # linked ones, as a front page has
LINE_OPENING = 300  # the characters of a line in which a stock phrase is looked for
_OPENING_LINES = 3


@dataclass(frozen=True)
class ParsedPage:
    """`body` holds the indexes of the blocks that show the body, and `content` is the body itself."""

    url: str
    tree: LexborHTMLParser
    declared: Declared
    layout: Layout
    headline: Headline
    body: list[int]
    content: BodyContent
    has_notice: bool
    is_dated: bool = False
    has_author: bool = False

    @property
    def size(self) -> int:
        return self.content.size

    @property
    def is_from_data(self) -> bool:
        """Return whether the body ends in text from the page's data, and not in text that it shows."""
        return self.content.blocks[-1:] != [self.layout.blocks[index] for index in self.body[-1:]]

    @property
    def is_titled(self) -> bool:
        """Return whether the text stands under a headline, and not under a label or under nothing."""
        at = self.headline.at
        return at is not None and bool(self.body) and at < self.body[-1] and self.headline.is_sentence

    @property
    def is_credited(self) -> bool:
        return self.is_dated or self.has_author

    @property
    def has_linked_headline(self) -> bool:
        return self.headline.at is not None and self.layout.blocks[self.headline.at].linked > 0

    @property
    def is_signed(self) -> bool:
        """Return whether the text has a headline of its own, and a date or an author."""
        return self.is_titled and self.is_credited and not self.has_linked_headline

    @cached_property
    def headline_links(self) -> int:
        return sum(map(is_headline_link, self.layout.blocks))

    def opening_lines(self) -> list[str]:
        """Return the start of each of the body's first paragraphs, in lower case."""
        return [block.text[:LINE_OPENING].lower() for block in self.content.blocks[:_OPENING_LINES]]
