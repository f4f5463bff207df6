"""Turn a page's bytes into a tree."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError
from w3lib.encoding import html_to_unicode

from harvester.errors import HarvesterError
from harvester.extraction.markup.confinement import require_light
from harvester.extraction.markup.limits import PageTooLarge, check_size, count_tags, tamed


def parse(html: bytes | str, content_type: str | None) -> LexborHTMLParser:
    """Return the page's tree, decoded and parsed as a browser would, once it has passed the limits.

    Call it from a function that is `confined_if_heavy`.
    """
    check_size(html)
    text = html if isinstance(html, str) else html_to_unicode(content_type, html)[1]
    markup = text.removeprefix("\ufeff").encode(errors="ignore")  # drops lone surrogates
    tag_count = count_tags(markup)
    require_light(markup, tag_count)
    try:
        # With mutation events on, the parser takes quadratic time over the options of a <select>.
        return LexborHTMLParser(tamed(markup, tag_count), options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:  # HTML has no syntax errors, so only an allocation can fail
        raise PageTooLarge("The page needs more memory than there is.") from None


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
