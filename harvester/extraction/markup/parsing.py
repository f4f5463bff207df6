"""Turn a page's bytes into a tree."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from harvester.confinement import tighter_limit
from harvester.errors import HarvesterError, PageTooDeep, PageTooLarge
from harvester.extraction.markup.text import decoded
from harvester.limits import MAX_DEPTH, MAX_PAGE_BYTES, MAX_TAGS, TREE_CPU_SECONDS

_OPENING_BYTES = 32 << 10


def parse(html: bytes | str, content_type: str | None) -> LexborHTMLParser:
    """Return the page's tree, decoded and parsed as a browser would. Call it from a `confined` function."""
    if len(html) > MAX_PAGE_BYTES:
        raise PageTooLarge(f"The page is larger than {MAX_PAGE_BYTES >> 20} MB.")
    text = html if isinstance(html, str) else decoded(html, content_type)
    markup = text.removeprefix("\ufeff").encode(errors="ignore")  # drops lone surrogates
    if len(markup) > MAX_TAGS and markup.count(b"<") > MAX_TAGS:
        raise PageTooLarge(f"The page has more than {MAX_TAGS:,} tags.")
    # Nesting takes the parser quadratic time, so it would run out of that before the cause could be named.
    if (opening := markup[:_OPENING_BYTES]).count(b"<") > MAX_DEPTH and _is_left_deep(_tree(opening)):
        raise PageTooDeep
    return _tree(markup)


def _tree(markup: bytes) -> LexborHTMLParser:
    try:
        with tighter_limit(TREE_CPU_SECONDS):
            # With mutation events on, the parser takes quadratic time over the options of a <select>.
            return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:  # HTML has no syntax errors, so only an allocation can fail
        raise MemoryError from None


def _is_left_deep(tree: LexborHTMLParser) -> bool:
    """Return whether too many elements were open where the markup ended."""
    node = tree.root
    for _ in range(MAX_DEPTH):
        if node is None:
            return False
        node = node.last_child
    return True


def drop_site_footer(tree: LexborHTMLParser) -> None:
    """Remove the site's footer, which spares the walk a seventh of a typical page."""
    for footer in tree.css("footer:not(article *, main *)")[-1:]:
        if footer.css_first("h1, article, main") is None:  # an unclosed footer can swallow the page
            footer.decompose(recursive=False)


def select(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    """Return the elements that match, less those that lie inside another match."""
    try:
        matches = {node.mem_id: node for node in tree.css(selector)}
    except (SelectolaxError, UnicodeError):
        raise HarvesterError(f"{selector!r} is not a valid CSS selector.") from None
    outermost = []
    for node in matches.values():
        outer = node.parent
        while outer is not None and outer.mem_id not in matches:
            outer = outer.parent
        if outer is None:
            outermost.append(node)
    return outermost


def check_selector(selector: str) -> None:
    """Raise HarvesterError unless `selector` is CSS that `extract` can use."""
    select(LexborHTMLParser(""), selector)
