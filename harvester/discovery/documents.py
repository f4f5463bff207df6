"""What discovery reads from one response: a feed's entries, or a page's links."""

from dataclasses import dataclass, replace

from scrapy.http import Response

from harvester.article import PageKind
from harvester.discovery.feeds import Feed, read_feed
from harvester.discovery.links import PageLinks, read_links
from harvester.fetching.errors import page_limits
from harvester.fetching.responses import as_served, extract_response, header, is_html

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_MAX_VALIDATOR_LENGTH = 200


@dataclass(frozen=True, slots=True)
class ChannelResponse:
    url: str  # where it was finally served
    validators: dict[str, str]  # the headers of the next conditional request
    crawl_delay: float
    is_unchanged: bool
    feed: Feed | None
    links: PageLinks | None = None  # set for a web page
    kind: PageKind | None = None  # set for a web page that may be an article


def read_as_feed(response: Response) -> ChannelResponse:
    given = {asking: header(response, answering) for answering, asking in _VALIDATORS.items()}
    served, content_type = as_served(response), header(response, "Content-Type")
    with page_limits(response.url):
        feed = read_feed(served.body, served.url, content_type, served.served_at) if served.body else None
    return ChannelResponse(
        response.url,
        {name: value for name, value in given.items() if 0 < len(value) <= _MAX_VALIDATOR_LENGTH},
        response.meta.get("crawl_delay", 0),
        is_unchanged=response.status == 304,
        feed=feed,
    )


def read_as_page(response: Response, *, may_be_article: bool) -> ChannelResponse:
    """Return the response as a feed if it is one, and else as a web page if it is that."""
    read = read_as_feed(response)
    if read.feed or read.is_unchanged or not is_html(response):
        return read
    links = read_page_links(response)
    # A page without links may be a bot check.
    needs_kind = may_be_article or not (links.articles or links.feeds)
    return replace(read, links=links, kind=extract_response(response).kind if needs_kind else None)


def read_page_links(response: Response) -> PageLinks:
    with page_limits(response.url):
        return read_links(response.body, header(response, "Content-Type"), response.url)
