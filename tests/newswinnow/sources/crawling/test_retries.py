"""No failure loses a page that a source still lists."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from newswinnow.moments import now
from newswinnow.pipeline.schedule import forget_finished_work
from newswinnow.sources.crawling import pace
from newswinnow.storage import tables
from tests.support.crawling import LONG_AGO, crawl, poll, report, set_times
from tests.support.installation import add_source
from tests.support.sites import page, story

STORY = story(1)
MAINTENANCE = page("Back soon", "<h1>Back soon</h1>")


@pytest.mark.parametrize("failure", [{"status": 403}, {"status": 404}, {"body": MAINTENANCE}])
def test_crawl_now_tries_a_listed_page_again_though_its_feed_is_unchanged(one_machine, site, failure):
    site.add(STORY.path, **failure)
    source = add_source(one_machine, site.feed([STORY], headers={"ETag": '"same"'}))
    assert crawl(one_machine, source) == []
    site.add(STORY.path, STORY.html())
    assert [each.body for each in crawl(one_machine, source)] == [STORY.body]
    assert report(one_machine, source).outcomes == {"article": 1}


def test_polls_try_a_refused_page_again_after_its_back_off_and_only_while_it_is_listed(installation, site):
    site.add(STORY.path, status=403)
    add_source(installation, site.feed([STORY, "/withdrawn"]))
    assert poll(installation) == poll(installation) == []
    assert site.hits(STORY.path) == 1
    site.add(STORY.path, STORY.html())
    site.feed([STORY])
    set_times(installation, tables.links.c.retry_at, now())
    assert len(poll(installation)) == 1
    assert site.hits("/withdrawn") == 1


def test_a_refused_entry_of_an_undated_sitemap_is_tried_again(one_machine, site):
    site.front_page()
    site.robots(f"Sitemap: {site.sitemap([STORY.path])}")
    add_source(one_machine, site.url())
    assert poll(one_machine) == []
    site.add(STORY.path, STORY.html())
    set_times(one_machine, tables.links.c.retry_at, now())
    assert len(poll(one_machine)) == 1


def test_a_failed_link_that_has_left_its_feed_does_not_keep_polls_unconditional(one_machine, site):
    add_source(one_machine, site.feed(["/withdrawn"]))
    poll(one_machine)
    site.feed([], headers={"ETag": '"empty"'})
    set_times(one_machine, tables.links.c.retry_at, now())
    poll(one_machine)
    poll(one_machine)
    assert site.visits[-1].headers["If-None-Match"] == '"empty"'


def test_a_site_that_was_down_for_longer_than_the_retries_last_is_read_once_it_is_back(one_machine, site):
    site.add(STORY.path, status=500)
    source = add_source(one_machine, site.feed([STORY]))
    for _ in range(len(pace.RETRIES) + 1):
        crawl(one_machine, source)
    site.add("/feed.xml", status=500)
    poll(one_machine)
    site.feed([STORY])
    site.add(STORY.path, STORY.html())
    assert len(poll(one_machine)) == 1


def test_a_link_that_no_poll_lists_for_long_is_forgotten_unless_it_gave_an_article(installation, site):
    site.publish([1])
    twin = site.add("/twin", STORY.html())
    source = add_source(installation, site.feed([STORY, twin, "/gone", "/sport/a"]), exclude="/sport/*")
    poll(installation)
    site.feed(["/sport/a"])
    set_times(installation, tables.links.c.listed_at, LONG_AGO)
    set_times(installation, tables.sources.c.succeeded_at, now() - timedelta(days=1))
    poll(installation)
    assert report(installation, source).outcomes == {"article": 1, "excluded": 1}


def test_a_host_that_has_long_been_free_is_forgotten(installation):
    free_at = {"idle.example": LONG_AGO, "paused.example": now() + timedelta(minutes=5)}
    with installation.database.write() as connection:
        rows = [{"host": host, "free_at": moment.timestamp()} for host, moment in free_at.items()]
        connection.execute(tables.hosts.insert(), rows)
    forget_finished_work(installation)
    with installation.database.read() as connection:
        assert connection.scalars(select(tables.hosts.c.host)).all() == ["paused.example"]
