"""A body's blocks as the text and the links that an article keeps."""

import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, islice

from harvester.extraction.markup.blocks import Block, Box, lay_out
from harvester.extraction.markup.parsing import parse
from harvester.extraction.markup.text import storable
from harvester.urls import clean_url, web_url

MAX_BODY_CHARACTERS = 500_000
MAX_LINKS = 500
PARAGRAPH_BREAK = "\n\n"
_LONGEST_CELL = 200  # a longer one is a column of the page's layout
_LONGEST_LIGATURE = 18  # the letters that U+FDFA stands for


@dataclass(frozen=True)
class BodyContent:
    """The blocks of a body, from the page or from the data in it."""

    blocks: list[Block]

    @classmethod
    def of_markup(cls, html: str) -> "BodyContent":
        """Return all the text of an HTML fragment."""
        return cls(lay_out(parse(html, None).css("html")[0]).blocks)

    @cached_property
    def size(self) -> int:
        return sum(block.size for block in self.blocks)

    @cached_property
    def text(self) -> str:
        """Return a paragraph for each block, except that the cells of a table's row share one."""
        rows = (" | ".join([block.text for block in group]) for _, group in groupby(self.blocks, _row))
        return storable(PARAGRAPH_BREAK.join(rows))

    def links(self, base: str) -> tuple[str, ...]:
        """Return the web addresses that the text links to, once each and in order."""
        hrefs = (anchor.attrs.get("href") or "" for block in self.blocks for anchor in block.anchors)
        urls = (web_url(clean_url(href), base) for href in islice(dict.fromkeys(hrefs), 2 * MAX_LINKS))
        return tuple(dict.fromkeys(url for url in urls if url and url != base))[:MAX_LINKS]


def within_limit(text: str) -> str:
    """Return as much of a body as may be kept. A ligature counts as the letters that it stands for."""
    text = text[:MAX_BODY_CHARACTERS]
    if text.isascii() or len(text) * _LONGEST_LIGATURE <= MAX_BODY_CHARACTERS:
        return text
    widths = {character: len(unicodedata.normalize("NFKC", character)) for character in set(text)}
    return text[: bisect_right(list(accumulate(map(widths.__getitem__, text))), MAX_BODY_CHARACTERS)]


def _row(block: Block) -> Box | Block | None:
    box = block.box
    return box.parent if box.tag in ("td", "th") and box.length == 1 and block.size < _LONGEST_CELL else block
