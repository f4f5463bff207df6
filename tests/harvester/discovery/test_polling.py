import json
from datetime import UTC, datetime, timedelta

import pytest

from harvester import Outcome, Source, limits
from tests.support.sites import Reply, page, story

ONE, TWO, THREE = (story(number) for number in range(3))


class Watch:
    """Polls one source again and again, keeping its memory as JSON."""

    def __init__(self, harvester, site):
        self.harvester, self.site = harvester, site
        self.saved = "null"

    def __call__(self, path="/"):
        self.site.visits.clear()
        self.found = self.harvester.discover(Source(self.site.url(path)), json.loads(self.saved))
        self.saved = json.dumps(self.found.memory)
        self.asked = [visit.path for visit in self.site.visits]
        return [link.url.removeprefix(self.site.origin) for link in self.found.links]

    def let_a_day_pass(self):
        self.saved = json.dumps({**self.found.memory, "survey_due": self.found.memory["survey_due"] - 86400})


@pytest.fixture
def poll(harvester, site):
    return Watch(harvester, site)


def test_a_later_poll_is_one_conditional_request(poll, site):
    site.front_page(feed=site.feed([ONE], headers={"ETag": '"1"'}))
    assert poll() == [ONE.path]
    assert (poll(), poll.asked, poll.found.problem) == ([], ["/feed.xml"], None)
    site.feed([ONE, TWO], headers={"ETag": '"2"'})
    assert poll() == [ONE.path, TWO.path]


@pytest.mark.parametrize("validator", [{"ETag": '"1"'}, {"Last-Modified": "Fri, 01 Jan 2100 00:00:00 GMT"}])
def test_a_validator_that_lies_hides_nothing_for_long(poll, site, validator):
    site.feed([ONE], headers=validator)
    poll("/feed.xml")
    site.feed([TWO], headers=validator)
    changed = site.routes["/feed.xml"]
    site.add("/feed.xml", lambda visit: Reply(status=304) if visit.headers["If-Modified-Since"] else changed)
    assert [poll("/feed.xml") for _ in range(5)] == [[], [], [], [], [TWO.path]]


def test_a_poll_whose_memory_was_not_saved_is_repeated_in_full(harvester, site):
    source = Source(site.feed([ONE], headers={"ETag": '"1"'}))
    saved = harvester.discover(source).memory
    site.feed([TWO], headers={"ETag": '"2"'})
    lost, again = (harvester.discover(source, saved).links for _ in range(2))
    assert lost == again != ()


def test_memory_of_another_address_or_version_is_dropped(harvester, site):
    saved = harvester.discover(Source(site.feed([ONE]))).memory
    source = Source(site.feed([TWO], "/other.xml"))
    for memory in (saved, {"version": 99}):
        assert [link.url for link in harvester.discover(source, memory).links] == [site.url(TWO.path)]


@pytest.mark.parametrize("path", ["/", "/feed.xml"])
@pytest.mark.parametrize("death", [Reply(status=404), Reply("<html><body>We have moved.</body></html>")])
def test_a_feed_that_dies_is_looked_for_again(poll, site, path, death):
    site.front_page(feed=site.feed([ONE]))
    poll(path)
    site.routes["/feed.xml"] = death
    site.front_page(feed=site.feed([TWO], "/new/place"))
    assert poll(path) == [TWO.path]
    assert (poll(path), poll.asked) == ([TWO.path], ["/new/place"])


@pytest.mark.parametrize(("status", "outcome"), [(500, Outcome.SERVER_ERROR), (404, Outcome.NOT_FOUND)])
def test_a_feed_that_fails_for_long_and_returns_is_read_again(poll, site, status, outcome):
    site.feed([ONE])
    poll("/feed.xml")
    site.add("/feed.xml", status=status)
    for _ in range(3):
        assert (poll("/feed.xml"), poll.found.problem.outcome) == ([], outcome)
        poll.let_a_day_pass()
    site.feed([TWO])
    assert poll("/feed.xml") == [TWO.path]


def test_the_front_page_stands_in_while_the_feed_is_down(poll, site):
    site.front_page([THREE], feed=site.feed([ONE]))
    poll()
    site.add("/feed.xml", status=500)
    assert poll() == [THREE.path]
    site.feed([TWO])
    assert TWO.path in poll()


def test_a_survey_finds_a_new_feed_and_a_failed_one_forgets_none(poll, site):
    site.front_page(feed=site.feed([ONE], "/old"))
    poll()
    site.front_page(feed=site.feed([TWO], "/new"))
    poll.let_a_day_pass()
    assert poll() == [TWO.path]
    site.add("/", status=403)
    poll.let_a_day_pass()
    assert poll() == [TWO.path]


def test_one_address_that_hangs_does_not_hide_the_others(make_harvester, poll, site):
    site.front_page(feed=site.feed([ONE]))
    site.sitemap([TWO])
    poll()
    site.add("/feed.xml", delay=600)
    poll.harvester = make_harvester(request_timeout=1)
    assert (poll(), poll.found.problem.outcome) == ([], Outcome.TIMEOUT)
    assert poll() == [TWO.path]


def test_section_pages_are_remembered(poll, site):
    site.front_page([ONE], sections=["/world", "/weather"])
    site.front_page([TWO], "/world")
    poll()
    site.front_page([THREE], "/world")
    assert (poll(), poll.asked) == ([ONE.path, THREE.path], ["/", "/world"])


@pytest.mark.parametrize(("path", "budget"), [("/", 5), ("/sitemap.xml", 50)])
def test_of_thousands_of_daily_sitemaps_the_newest_are_read_and_the_settled_only_once(
    poll, site, path, budget
):
    days = [datetime.now(UTC) - timedelta(age) for age in range(3000)]
    children = [(site.sitemap([(f"/story/{n}", day)], f"/day/{n}"), day) for n, day in enumerate(days)]
    site.sitemap(children[::-1], index=True, headers={"ETag": '"1"'})
    site.front_page()
    assert poll(path) == [f"/story/{n}" for n in range(budget)]
    site.sitemap([ONE], "/day/0")
    assert ONE.path in poll(path)
    assert poll.asked == ["/sitemap.xml", "/day/0", "/day/1"]
    assert len(poll.saved) < 500 + 300 * budget


@pytest.mark.parametrize(("limit", "value"), [("POLL_REQUESTS", 3), ("POLL_SECONDS", -1)])
def test_a_poll_keeps_to_its_budget(poll, site, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    site.front_page()
    poll()
    assert poll.found.problem.outcome is Outcome.TIMEOUT
    assert len(poll.asked) <= 4


def undated(numbers):
    return [f"/story/{number}" for number in numbers]


@pytest.mark.parametrize("grown", [range(-1, 3000), range(3001), range(1, 3001)], ids=["top", "end", "rolls"])
def test_of_an_undated_sitemap_later_polls_give_only_what_was_added(poll, site, grown):
    site.front_page()
    site.sitemap(undated(range(3000)))
    poll()
    site.sitemap(undated(grown))
    assert poll() == undated(set(grown) - set(range(3000)))
    assert not poll.found.links[0].archive


def test_an_undated_sitemap_that_turns_up_later_is_no_flood(poll, site):
    site.front_page(feed=site.feed([ONE]))
    poll()
    site.sitemap(undated(range(3000)))
    poll.let_a_day_pass()
    poll()
    assert [link.url for link in poll.found.links if not link.archive] == [site.url(ONE.path)]
    site.sitemap(undated(range(3001)))
    assert poll() == [ONE.path, "/story/3000"]


def test_what_a_sitemap_gained_while_it_failed_is_found(poll, site):
    site.front_page(feed=site.feed([ONE]))
    site.sitemap([site.sitemap(undated(range(300)), "/posts.xml")], index=True)
    poll()
    site.add("/posts.xml", status=500)
    poll()
    site.sitemap(undated(range(301)), "/posts.xml")
    assert poll() == [ONE.path, "/story/300"]


def test_a_sitemap_that_stamps_everything_with_the_time_of_its_build_is_undated(poll, site):
    site.front_page()
    site.sitemap([(path, datetime.now(UTC)) for path in undated(range(300))])
    assert len(poll()) == sum(link.archive for link in poll.found.links) == 300
    site.sitemap([(path, datetime.now(UTC)) for path in undated(range(301))])
    assert poll() == ["/story/300"]


def test_memory_in_the_first_format_is_still_read(harvester, site):
    source = Source(site.front_page(feed=site.feed([ONE])))
    saved = harvester.discover(source).memory
    saved["version"], saved["listings"] = 1, saved.pop("channels")
    assert harvester.discover(source, saved).channels == (site.url("/feed.xml"),)
    assert site.hits("/") == 1


@pytest.mark.parametrize(
    "grown",
    [range(3201), [*range(1500), -1, *range(1500, 3000)]],
    ids=["too many for news", "in the unwatched middle"],
)
def test_what_an_undated_sitemap_gains_is_never_dropped_unseen(poll, site, grown):
    site.front_page()
    site.sitemap(undated(range(3000)))
    poll()
    site.sitemap(undated(grown))
    assert set(poll()) >= set(undated(range(3000, len(grown) - 1)))
    assert all(link.archive for link in poll.found.links)
    assert poll.found.skipped[site.url("/sitemap.xml")].outcome is Outcome.OVER_LIMIT


def test_an_entry_in_the_middle_of_a_short_sitemap_is_news(poll, site):
    site.front_page()
    site.sitemap(undated(range(0, 1600, 2)))
    poll()
    site.sitemap(undated(sorted([801, *range(0, 1600, 2)])))
    assert poll() == ["/story/801"]


def test_ten_feeds_are_read_and_the_rest_are_named(poll, site):
    feeds = [site.feed([f"/story/{number}"], f"/feed{number}") for number in range(11)]
    head = "".join(f'<link rel="alternate" type="application/rss+xml" href="{url}">' for url in feeds)
    site.add("/", page("Home", "", head))
    assert poll() == undated(range(10))
    assert {url: problem.outcome for url, problem in poll.found.skipped.items()} == {
        feeds[10]: Outcome.OVER_LIMIT
    }


def test_a_channel_that_fails_beside_one_that_works_is_named(poll, site):
    site.front_page(feed=site.feed([ONE]))
    sitemap = site.sitemap([TWO])
    poll()
    site.add("/sitemap.xml", status=500)
    assert (poll(), poll.found.skipped[sitemap].outcome) == ([ONE.path], Outcome.SERVER_ERROR)


def test_a_poll_in_full_gives_what_has_not_changed(harvester, site):
    source = Source(site.front_page(feed=site.feed([ONE], headers={"ETag": '"1"'})))
    site.sitemap(["/undated"])
    first = harvester.discover(source)
    assert harvester.discover(source, first.memory).links == ()
    assert harvester.submit_discover(source, first.memory, in_full=True).result().links == first.links
