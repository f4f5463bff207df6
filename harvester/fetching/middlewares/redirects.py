"""Which redirects Scrapy's redirect middleware gets to follow."""

import re
import time

from scrapy import Request
from scrapy.http import Response

from harvester.fetching.errors import FetchError
from harvester.fetching.requests import web_request
from harvester.fetching.responses import header
from harvester.limits import MAX_REDIRECTS, REDIRECT_SECONDS
from harvester.results import Outcome
from harvester.urls import host_of, web_url

_REDIRECTS = {301, 302, 303, 307, 308}
_CONSENT_HOST = re.compile(r"(?:consent|cookiewall|cookies?|guce|myprivacy)\.(?:[^.]+\.|localhost)")


class RedirectLimits:
    def process_response(self, request: Request, response: Response) -> Response:
        meta, location = request.meta, header(response, "Location")
        if response.status not in _REDIRECTS or not location or meta.get("dont_redirect"):
            return response
        first = meta.get("redirect_urls", [request.url])[0]
        if not (target := web_url(location, request.url)):
            message = f"{request.url} redirects to something other than a web address."
            raise FetchError(Outcome.REFUSED_ADDRESS, message)
        web_request(target)
        if _CONSENT_HOST.match(host_of(target)) and host_of(target) != host_of(first):
            raise FetchError(Outcome.BLOCKED, f"{first} leads to a consent page at {host_of(target)}.")
        deadline = meta.get("redirect_deadline", time.monotonic() + REDIRECT_SECONDS)
        if time.monotonic() > deadline:
            raise FetchError(Outcome.TIMEOUT, f"{first} still redirects after {REDIRECT_SECONDS:g} seconds.")
        meta["redirect_deadline"] = deadline + meta.get("crawl_delay", 0)
        if meta.get("redirect_times", 0) >= MAX_REDIRECTS:
            raise FetchError(
                Outcome.TOO_MANY_REDIRECTS, f"{first} redirects more than {MAX_REDIRECTS} times."
            )
        return response
