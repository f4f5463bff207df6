"""Pages that only send the reader on, by a refresh or by a script, become redirects.

Scrapy's meta refresh middleware would also leave a whole article for the address in its <noscript>.
"""

import asyncio
import re

from scrapy import Request
from scrapy.http import Response

from harvester.fetching.errors import page_limits
from harvester.fetching.forwarding_pages import forwarding_target
from harvester.fetching.responses import header, is_html
from harvester.urls import clean_url

_HEAD_BYTES = 16 << 10
_SIGN_OF_REFRESH = re.compile(rb"""content\s*=\s*["']?\s*[\d.]+\s*[;,]""")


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
        return forwarding_target(
            response.body, response.url, header(response, "Content-Type"), header(response, "Refresh")
        )
