"""Pages that only send the reader on, by a refresh or by a script, become redirects.

Scrapy's meta refresh middleware would also leave a whole article for the address in its <noscript>.
"""

import asyncio
import re

from scrapy import Request
from scrapy.http import Response
from selectolax.lexbor import LexborHTMLParser

from harvester.extraction.markup.confinement import confined_if_heavy
from harvester.extraction.markup.parsing import parse
from harvester.fetching.errors import page_limits
from harvester.fetching.responses import header, is_html
from harvester.urls import clean_url, web_url

_HEAD_BYTES = 16 << 10
_MAX_SECONDS = 10
_OWN_TEXT = 500  # characters in paragraphs; a page with more has something of its own to show
_SIGN_OF_REFRESH = re.compile(rb"""content\s*=\s*["']?\s*[\d.]+\s*[;,]""")
_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*(?:[;,]\s*(?:url\s*=\s*)?["']?([^"']*))?""", re.IGNORECASE)
_SCRIPTED = re.compile(
    r"""\blocation(?:(?:\.href)?\s*=|\.(?:replace|assign)\()\s*(["'])([^"']+)\1\s*(?![\s+])"""
)


class Forwarding:
    async def process_response(self, request: Request, response: Response) -> Response:
        if response.status != 200 or request.meta.get("dont_redirect") or request.meta.get("within_turn"):
            return response
        if not _may_forward(response) or not (target := await asyncio.to_thread(_target_of, response)):
            return response
        awaits_cookie = "Set-Cookie" in response.headers and "Cookie" not in request.headers
        if clean_url(target) == clean_url(response.url) and not awaits_cookie:
            return response
        return Response(response.url, 303, {"Location": target})


def _may_forward(response: Response) -> bool:
    """Return whether the page is worth parsing, which few are."""
    head = response.body[:_HEAD_BYTES].lower()
    has_sign = (
        "Refresh" in response.headers
        or (b"refresh" in head and _SIGN_OF_REFRESH.search(head))
        or (len(response.body) <= _HEAD_BYTES and (b"location" in head or b"refresh" in head))
    )
    return bool(has_sign) and is_html(response)


def _target_of(response: Response) -> str | None:
    with page_limits(response.url):
        return _target(
            response.body, response.url, header(response, "Content-Type"), header(response, "Refresh")
        )


@confined_if_heavy
def _target(html: bytes, url: str, content_type: str, refresh_header: str) -> str | None:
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
