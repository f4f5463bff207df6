"""HTML in, a normalised article out, on one parse. `page.py` holds the steps in order.
`pagination.py` joins an article's pages, and `feeds.py` adds what its feed says."""

from harvester.errors import PageTooDeep, PageTooLarge
from harvester.extraction.dates.timestamps import read_timestamp
from harvester.extraction.feeds import extract_feed_item, fill_from_feed
from harvester.extraction.markup.parsing import check_selector
from harvester.extraction.page import extract
from harvester.extraction.pagination import MAX_ARTICLE_PAGES, join_pages
from harvester.limits import MAX_PAGE_BYTES

__all__ = [
    "MAX_ARTICLE_PAGES",
    "MAX_PAGE_BYTES",
    "PageTooDeep",
    "PageTooLarge",
    "check_selector",
    "extract",
    "extract_feed_item",
    "fill_from_feed",
    "join_pages",
    "read_timestamp",
]
