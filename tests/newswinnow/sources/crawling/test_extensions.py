"""A desk's own middleware, spider and proxy, given by settings."""

import json

import pytest
import scrapy

from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from tests.support.crawling import poll
from tests.support.installation import add_source, local_settings
from tests.support.sites import story


class ApiSpider(scrapy.Spider):
    def parse(self, response):
        yield from response.json()


class DeskKey:
    def process_request(self, request):
        request.headers["X-Key"] = "desk"


def test_a_source_is_read_by_its_spider_through_the_middleware_and_its_proxy(tmp_path, site, other_site):
    proxy, api, made = other_site, site.url("/api"), story(1)
    proxy.add(api, json.dumps([{"url": made.path}]), content_type="application/json")
    proxy.add(site.url(made.path), made.html())
    settings = local_settings(
        tmp_path,
        downloader_middlewares=f"{__name__}.DeskKey",
        source_spiders=f"{api}={__name__}.ApiSpider",
        source_proxies=f"{site.origin}={proxy.origin}",
    )
    with Installation(settings) as installation:
        add_source(installation, api)
        assert [each.body for each in poll(installation)] == [made.body]
    assert ([visit.headers["X-Key"] for visit in proxy.visits], site.visits) == (["desk"] * 3, [])


def test_a_class_that_cannot_be_loaded_is_named_and_nothing_is_crawled_without_it(tmp_path, site):
    with Installation(local_settings(tmp_path, downloader_middlewares="desk.Missing")) as installation:
        add_source(installation, site.feed([]))
        with pytest.raises(Unavailable, match=r"desk\.Missing cannot be loaded"):
            poll(installation)
    assert not site.visits
