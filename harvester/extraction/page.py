"""One page in, one article out."""

from datetime import datetime
from itertools import dropwhile, groupby

from selectolax.lexbor import LexborHTMLParser

from harvester.article import Article
from harvester.extraction.body.container import ProseWeights
from harvester.extraction.body.notices import set_notices_aside
from harvester.extraction.body.selection import find_body
from harvester.extraction.body.teasers import set_teasers_aside
from harvester.extraction.dates.publication import DATELINE, find_dates
from harvester.extraction.kinds.decision import kind_of
from harvester.extraction.kinds.signs import ParsedPage
from harvester.extraction.markup.blocks import Block, Box, lay_out
from harvester.extraction.markup.parsing import drop_site_footer, parse, select
from harvester.extraction.markup.text import storable
from harvester.extraction.metadata.address import lead_image, own_address
from harvester.extraction.metadata.authors import find_authors, is_byline
from harvester.extraction.metadata.credits import Credits
from harvester.extraction.metadata.declared import Declared, read_declared
from harvester.extraction.metadata.language import language_of
from harvester.extraction.metadata.title import find_headline


def extract(
    html: bytes | str,
    url: str = "",
    *,
    content_type: str | None = None,
    body_selector: str | None = None,
    fetched: datetime | None = None,
) -> Article:
    """Read one page.

    Args:
        html: The page. Bytes are decoded as a browser would decode them.
        url: Where the page was finally served; empty for a local file.
        content_type: The response's Content-Type header.
        body_selector: CSS for the elements that hold the body. Where it matches no text, it is ignored.
        fetched: When the page was fetched, by default now. No later date is believed.

    Raises:
        PageTooLarge, PageTooDeep: The page is past a limit.
    """
    url = storable(url)
    tree = parse(html, content_type)
    declared = read_declared(tree, url)
    drop_site_footer(tree)
    root = tree.css("html")[0]
    layout = lay_out(tree.body or root)
    headline = find_headline(layout, declared)
    has_notice = set_notices_aside(layout, headline.at, declared)
    set_teasers_aside(layout, headline, declared)

    if body_selector and (blocks := _selected(tree, body_selector)):
        texts = {block.text for block in blocks}
        indexes = [index for index, block in enumerate(layout.blocks) if block.text in texts]
    else:
        indexes = find_body(ProseWeights(layout, headline.at))
        blocks = list(dropwhile(_is_credit_line, (layout.blocks[index] for index in indexes)))
        if sum(block.size for block in blocks) < 200 and (embedded := _embedded(declared)):
            indexes, blocks = [], embedded
    body = _paragraphs(blocks)
    size = sum(block.size for block in blocks)
    title = storable(headline.text or "")
    language = language_of(body if size > 200 else f"{title} {body}", root.attrs.get("lang") or "")

    credits = Credits(layout, headline.at, indexes)
    published, modified = find_dates(tree, declared, credits, url, language, fetched)
    authors = find_authors(declared, credits)
    has_author = not all(map(declared.is_site, authors))
    page = ParsedPage(url, tree, declared, layout, headline, indexes, size, bool(published.value), has_author)
    return Article(
        url=own_address(url, declared),
        kind=kind_of(page, has_notice=has_notice),
        title=title or None,
        authors=authors,
        published=published.value,
        published_from=published.place,
        modified=modified.value,
        modified_from=modified.place,
        body=body,
        language=language,
        image=lead_image(url, declared),
    )


def _selected(tree: LexborHTMLParser, selector: str) -> list[Block]:
    return [block for node in select(tree, selector) for block in lay_out(node).blocks]


def _is_credit_line(block: Block) -> bool:
    """A plain page sets its byline and date as it does its paragraphs."""
    text = block.text
    return block.size < 80 and not text.endswith(".") and (is_byline(text) or bool(DATELINE.match(text)))


def _embedded(declared: Declared) -> list[Block]:
    """Return the body in the JSON-LD, where pages that are built by JavaScript often carry it."""
    text = declared.linked("articleBody")
    if not isinstance(text, str) or len(text) < 400 or declared.is_paid:
        return []
    tree = parse(text.replace("\n", "<br>"), None)
    return lay_out(tree.css("html")[0]).blocks


def _paragraphs(blocks: list[Block]) -> str:
    """A paragraph for each block, except that the cells of a table's row share one."""
    paragraphs = (" | ".join([block.text for block in group]) for _, group in groupby(blocks, _row))
    return storable("\n\n".join(paragraphs))


def _row(block: Block) -> Box | Block | None:
    box = block.box
    return box.parent if box.tag in ("td", "th") and box.end - box.start == 1 and block.size < 200 else block
