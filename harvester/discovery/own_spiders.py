"""A user's spider in place of discovery, for one hard source."""

from collections.abc import Mapping
from typing import Any

from scrapy import Spider

from harvester.discovery.scope import may_be_wanted
from harvester.discovery.stamps import read_stamp
from harvester.errors import HarvesterError
from harvester.fetching.runs import SpiderRun
from harvester.fetching.settings import load_class
from harvester.options import Source
from harvester.results import Discovery, FeedItem, Link, Outcome, Problem
from harvester.urls import clean_url, site_of, web_url

_ITEM_FIELDS = ("title", "published", "content")


def load_spider(name: str | type) -> type[Spider]:
    spider = load_class(name)
    if not (isinstance(spider, type) and issubclass(spider, Spider)):
        raise HarvesterError(f"{name} is not a subclass of scrapy.Spider.")
    return spider


def discovery_of(run: SpiderRun, source: Source) -> Discovery:
    """Return the poll that a spider's items make. Each has a `url`, and may say what a feed would."""
    links = {link.url: link for item in run.items if (link := _link(item, source))}
    skipped = {url: error.problem for url, error in run.errors.items()}
    if links:
        return Discovery(tuple(links.values()), (source.url,), skipped=skipped)
    nothing = Problem(Outcome.NO_ARTICLES, f"The spider for {source.url} yields no item with a `url`.")
    return Discovery(problem=next(iter(skipped.values()), nothing))


def _link(item: Any, source: Source) -> Link | None:
    if not isinstance(item, Mapping) or not item.get("url") or not (url := web_url(item["url"], source.url)):
        return None
    said: dict[str, Any] = {name: str(item[name]) for name in _ITEM_FIELDS if item.get(name)}
    listed = FeedItem(**said, outlet_sites=(site_of(url),))
    link = Link(clean_url(url), read_stamp(listed.published or ""), item=listed)
    return link if may_be_wanted(link, source) else Link(link.url, link.date, ruled_out=Outcome.EXCLUDED)
