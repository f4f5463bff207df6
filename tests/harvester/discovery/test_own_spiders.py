import json

import pytest
import scrapy
from scrapy.exceptions import IgnoreRequest

from harvester import HarvesterError, Outcome, Source
from tests.support.sites import story

ONE, TWO = story(1), story(2)


class ApiSpider(scrapy.Spider):
    def parse(self, response):
        listed = response.json()
        yield from listed["items"]
        yield from response.follow_all(listed["more"])


class DeskKey:
    def process_request(self, request):
        if "/shop" in request.url:
            raise IgnoreRequest
        request.headers["X-Key"] = "desk"


def api(site, path, items=(), more=()):
    return site.add(path, json.dumps({"items": items, "more": more}), content_type="application/json")


def test_a_users_spider_finds_one_sources_articles(make_harvester, site, other_site):
    site.publish([1])
    source = Source(api(site, "/api", [{"url": ONE.path}], ["/api2"]))
    api(site, "/api2", [{"url": "/app/2", "title": TWO.title, "content": TWO.text_html}], ["/api2", "/api3"])
    harvester = make_harvester(source_spiders={site.origin: ApiSpider})
    found = harvester.discover(source)
    assert [harvester.fetch(link, source).article.body for link in found.links] == [ONE.body, TWO.body]
    assert (site.hits("/api2"), found.skipped[site.url("/api3")].outcome) == (1, Outcome.NOT_FOUND)
    assert harvester.discover(Source(other_site.feed([ONE]))).links


def test_a_users_spider_is_as_polite_and_as_guarded_as_ours(make_harvester, site, other_site, monkeypatch):
    monkeypatch.setattr("harvester.limits.RUN_REQUESTS", 4)
    site.robots("User-agent: *\nDisallow: /private")
    more = [site.url("/private"), other_site.url("/inside"), "file:///nowhere", site.url("/fifth")]
    source = Source(api(site, "/api", [{"url": ONE.path}], more))
    harvester = make_harvester(allow_networks=("127.0.0.1",), source_spiders={source.url: ApiSpider})
    skipped = harvester.discover(source).skipped
    assert [skipped[url].outcome for url in more] == [
        "robots",
        "refused_address",
        "refused_address",
        "over_limit",
    ]
    assert [visit.path for visit in site.visits + other_site.visits] == ["/robots.txt", "/api"]


def test_a_spider_that_finds_nothing_says_so_and_its_errors_reach_the_caller(make_harvester, site):
    harvester = make_harvester(source_spiders={site.origin: ApiSpider})
    assert harvester.discover(Source(api(site, "/api"))).problem.outcome is Outcome.NO_ARTICLES
    with pytest.raises(KeyError):
        harvester.discover(Source(site.add("/odd", "{}", content_type="application/json")))


def test_a_users_middleware_sees_every_request(make_harvester, site):
    harvester = make_harvester(downloader_middlewares=(DeskKey,))
    assert harvester.fetch(site.redirect("/short", site.add("/story", ONE.html()))).article
    assert [visit.headers["X-Key"] for visit in site.visits] == ["desk"] * 3
    assert harvester.fetch(site.url("/shop")).outcome is Outcome.EXCLUDED
    counted = ("scheduler/enqueued", "downloader/request_count", "harvester/outcome/article")
    assert [harvester.stats[name] for name in counted] == [3, 3, 1]


@pytest.mark.parametrize(
    "options",
    [
        {"downloader_middlewares": ("nowhere.Key",)},
        {"source_spiders": {"example.com": "json.NoSuchSpider"}},
        {"source_spiders": {"example.com": "json.JSONDecoder"}},
    ],
)
def test_a_class_that_cannot_serve_is_named_at_once(make_harvester, options):
    with pytest.raises(HarvesterError, match=r"nowhere\.Key|json\."):
        make_harvester(**options)
