"""Turn a page's bytes into a tree."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError
from w3lib.encoding import html_to_unicode

from harvester.errors import HarvesterError
from harvester.extraction.limits import MAX_PAGE_BYTES, PageTooLarge


def parse(html: bytes | str, content_type: str | None) -> LexborHTMLParser:
    """Decode and parse a page as a browser would, once it has passed the limits."""
    if len(html) > MAX_PAGE_BYTES:
        raise PageTooLarge(f"The page is larger than {MAX_PAGE_BYTES >> 20} MB.")
    text = html if isinstance(html, str) else html_to_unicode(content_type, html)[1]
    markup = text.encode(errors="ignore")
    # With mutation events on, the parser takes quadratic time over the options of a <select>.
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def check_selector(selector: str) -> None:
    """Raise HarvesterError unless `selector` is CSS that `extract` can use."""
    try:
        LexborHTMLParser("").css(selector)
    except (SelectolaxError, UnicodeError):
        raise HarvesterError(f"{selector!r} is not a valid CSS selector.") from None
