"""The requests that the harvester's spiders make."""

from typing import Any

from scrapy import Request
from scrapy.http import Response

from harvester.fetching.errors import FetchError
from harvester.results import Outcome


def web_request(url: str, callback: Any = None, **kwargs: Any) -> Request:
    """Return a Scrapy request, or raise a `FetchError` for an address that a browser would refuse."""
    try:
        return Request(url, callback, dont_filter=True, **kwargs)
    except ValueError:  # a host such as "a.1"
        raise FetchError(Outcome.REFUSED_ADDRESS, f"{url} is not a web address.") from None


def render_request(page: Response, callback: Any, **kwargs: Any) -> Request:
    """Return a request for a fetched page as it stands once its scripts have run."""
    return web_request(page.url, callback, meta={"render": page, "dont_redirect": True}, **kwargs)
