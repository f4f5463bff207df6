"""Turn a page's bytes into a tree."""

from codecs import BOM_UTF8

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError
from w3lib.encoding import html_encoding, html_to_unicode

from harvester.errors import HarvesterError
from harvester.extraction.markup.limits import PageTooLarge, check_size, tamed


def parse(html: bytes | str, content_type: str | None) -> LexborHTMLParser:
    """Decode and parse a page as a browser would, once it has passed the limits."""
    check_size(html)
    if isinstance(html, bytes) and html_encoding(content_type, html) == "utf-8":
        markup = html.removeprefix(BOM_UTF8)  # the parser's own encoding
    else:
        text = html if isinstance(html, str) else html_to_unicode(content_type, html)[1]
        markup = text.removeprefix("\ufeff").encode(errors="ignore")  # drops lone surrogates
    try:
        # With mutation events on, the parser takes quadratic time over the options of a <select>.
        return LexborHTMLParser(tamed(markup), options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:  # HTML has no syntax errors, so only an allocation can fail
        raise PageTooLarge("The page needs more memory than there is.") from None


def drop_site_footer(tree: LexborHTMLParser) -> None:
    """Spare the walk a seventh of a typical page."""
    for footer in tree.css("footer:not(article *, main *)")[-1:]:
        if footer.css_first("h1, article, main") is None:  # an unclosed footer can swallow the page
            footer.decompose(recursive=False)


def select(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    """The elements that match, less those that lie inside another match."""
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
