"""A news source in, normalised articles out.

Scrapy loads when a `Harvester` is first named, and the HTML parser when `extract` is.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harvester.article import Article, ClaimReview, PageKind
from harvester.errors import Closed, HarvesterError, Withdrawn
from harvester.fetching.ledger import HostLedger, MemoryLedger
from harvester.options import Options, Render, RunControl, Source
from harvester.results import Discovery, FeedItem, FetchedPage, Link, Outcome, Problem, ServedResponse

if TYPE_CHECKING:
    from harvester.crawling import Harvester, harvest
    from harvester.extraction import extract

__all__ = [
    "Article",
    "ClaimReview",
    "Closed",
    "Discovery",
    "FeedItem",
    "FetchedPage",
    "Harvester",
    "HarvesterError",
    "HostLedger",
    "Link",
    "MemoryLedger",
    "Options",
    "Outcome",
    "PageKind",
    "Problem",
    "Render",
    "RunControl",
    "ServedResponse",
    "Source",
    "Withdrawn",
    "extract",
    "harvest",
]

_LAZY = {"Harvester": "crawling", "harvest": "crawling", "extract": "extraction"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
