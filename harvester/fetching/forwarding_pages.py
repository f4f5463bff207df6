"""Where a page that only sends the reader on leads."""

import re

from selectolax.lexbor import LexborHTMLParser

from harvester.confinement import confined
from harvester.extraction.markup.parsing import parse
from harvester.limits import PAGE_CPU_SECONDS
from harvester.urls import web_url

_MAX_SECONDS = 10
_OWN_TEXT = 500  # characters in paragraphs; a page with more has something of its own to show
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*(?:[;,]\s*(?:url\s*=\s*)?["']?([^"']*))?""", re.IGNORECASE)
_SCRIPTED = re.compile(
    r"""\blocation(?:(?:\.href)?\s*=|\.(?:replace|assign)\()\s*(["'])([^"']+)\1\s*(?![\s+])"""
)


@confined(PAGE_CPU_SECONDS)
def forwarding_target(html: bytes, url: str, content_type: str, refresh_header: str) -> str | None:
    tree = parse(html, content_type)
    if sum(len(node.text()) for node in tree.css("p")) > _OWN_TEXT:
        return None
    if refresh := _refresh(refresh_header, url) or _meta_refresh(tree, "meta:not(noscript *)", url):
        return refresh
    without_scripts = _meta_refresh(tree, "noscript meta", url)
    jump = _SCRIPTED.search(" ; ".join(node.text() for node in tree.css("script")))
    by_script = web_url(jump[2].replace("\\/", "/"), url) if jump else None
    # A page that scripts fill also names addresses for old browsers, and for readers who sign out.
    if tree.css_first("script[src]") and without_scripts != by_script:
        return None
    return without_scripts or by_script


def _meta_refresh(tree: LexborHTMLParser, selector: str, url: str) -> str | None:
    node = tree.css_first(f'{selector}[http-equiv="refresh" i]')
    return _refresh(node.attrs.get("content") or "", url) if node else None


def _refresh(instruction: str, url: str) -> str | None:
    found = _REFRESH.match(instruction)
    return web_url(found[2] or url, url) if found and int(found[1]) <= _MAX_SECONDS else None
