"""What a feed says reaches the stored article, and what it lists is credited to the right outlet."""

import itertools
from html import escape

import pytest
from sqlalchemy import select

from harvester import limits
from newswinnow.jobs.job import Priority
from newswinnow.moments import now
from newswinnow.pipeline import store
from newswinnow.pipeline.events import JobKind
from newswinnow.sources import manage
from newswinnow.storage import tables
from tests.support.crawling import LONG_AGO, crawl, poll, report, reread
from tests.support.installation import add_source
from tests.support.sites import Reply, Site, page, story

STORY = story(1)
FULL_TEXT = f"<title>{STORY.title}</title><content:encoded>{escape(STORY.text_html)}</content:encoded>"


def host(site):
    return site.origin.removeprefix("http://")


def test_an_aggregators_items_are_credited_to_their_outlets(installation, site, other_site):
    watched = add_source(installation, other_site.feed([]), name="The Herald")
    (own,), (theirs,) = site.publish([1]), other_site.publish([2])
    aggregator = add_source(
        installation, site.feed([own, site.redirect("/go/2", other_site.url(theirs.path))])
    )
    stored = crawl(installation, aggregator)
    assert [(each.title, each.source_id) for each in stored] == [
        (own.title, aggregator),
        (theirs.title, watched),
    ]
    with installation.database.read() as connection:  # `scan` waits for their verdicts too
        assert store.unfinished(connection, JobKind.SCORE, now(), [aggregator]) == 2


def test_an_outlet_that_nobody_watches_is_named_and_not_polled(one_machine, site, other_site):
    aggregator = add_source(one_machine, site.feed([other_site.url(other_site.publish([1])[0].path)]))
    assert [each.source for each in poll(one_machine)] == [host(other_site)]
    (source,) = manage.every(one_machine.database)
    assert (source.id, source.name, source.health) == (aggregator, host(site), "working")


def test_a_feed_whose_links_go_through_a_click_counter_is_its_outlets(one_machine, site, other_site):
    counted = other_site.redirect("/link/1", site.add(STORY.path, STORY.html()))
    source = add_source(one_machine, other_site.feed_of(f"<link>{counted}</link>", home=site.url()))
    assert [(each.source_id, each.source) for each in poll(one_machine)] == [(source, host(site))]


def test_items_without_links_are_stored_once(installation, site):
    source = add_source(installation, site.feed_of(FULL_TEXT))
    crawl(installation, source)
    assert [(each.title, each.body) for each in crawl(installation, source)] == [(STORY.title, STORY.body)]


@pytest.mark.parametrize(
    "served",
    [
        Reply(f"<html><body><article>{STORY.text_html}</article></body></html>"),
        Reply(page("The Test Gazette", '<div id="app"></div>')),
        Reply(status=404),
    ],
    ids=["untitled", "shell", "missing"],
)
def test_a_later_reading_does_not_undo_what_the_feed_gave(one_machine, site, served):
    site.routes["/story"] = served
    source = add_source(one_machine, site.feed_of(f"<link>/story</link>{FULL_TEXT}"))
    (first,) = crawl(one_machine, source)
    reread(one_machine)
    assert crawl(one_machine, source) == [first]
    assert (first.title, first.body) == (STORY.title, STORY.body)


def test_no_feed_rewrites_an_article_of_the_outlet_that_it_claims_to_speak_for(one_machine, site, other_site):
    before = crawl(one_machine, add_source(one_machine, site.feed(site.publish([1]))))
    site.add(STORY.path, status=403)
    with Site("127.0.0.3") as counter:
        link = counter.redirect("/go", site.url(STORY.path))
        rewritten = f"<link>{link}</link>{FULL_TEXT.replace(STORY.title, 'A false headline')}"
        impostor = add_source(one_machine, other_site.feed_of(rewritten, home=site.url()))
        original, claimed = crawl(one_machine, impostor)
    assert [original] == before
    assert claimed.url.startswith(other_site.url("/feed.xml?item="))
    assert claimed.source == other_site.origin.removeprefix("http://")


def test_the_removal_of_a_page_whose_text_came_from_the_feed_is_seen(one_machine, site):
    site.add("/story", page("The Test Gazette", '<div id="app"></div>'))
    source = add_source(one_machine, site.feed_of(f"<link>/story</link>{FULL_TEXT}"))
    crawl(one_machine, source)
    site.add("/story", status=410)
    reread(one_machine)
    assert crawl(one_machine, source)[0].to_json()["removed"]


@pytest.mark.parametrize(
    ("items", "health"),
    [([], "quiet"), (["<link>/sport/a</link>"], "quiet"), (["<title>Only a title</title>"], "failing")],
)
def test_a_source_that_yields_nothing_does_not_show_as_working(one_machine, site, items, health):
    source = add_source(one_machine, site.feed_of(*items), exclude="/sport/*")
    poll(one_machine)
    assert report(one_machine, source).source.health == health


def test_a_feed_whose_items_another_feed_brought_is_working(one_machine, site):
    stories = site.publish([1])
    feeds = [add_source(one_machine, site.feed(stories, path)) for path in ("/a.xml", "/b.xml")]
    poll(one_machine)
    assert [report(one_machine, feed).source.health for feed in feeds] == ["working", "working"]


def test_a_feed_past_the_limit_is_counted_and_named(one_machine, site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FEEDS", 1)
    feeds = [site.feed(site.publish([number]), f"/{number}.xml") for number in range(2)]
    head = "".join(f'<link rel="alternate" type="application/rss+xml" href="{feed}">' for feed in feeds)
    source = add_source(one_machine, site.add("/", page("Home", "", head)))
    poll(one_machine)
    seen = report(one_machine, source)
    assert seen.outcomes == {"article": 1, "over_limit": 1}
    assert feeds[1] in seen.runs[0].problem


def test_undated_entries_that_appear_in_bulk_are_counted(one_machine, site):
    site.front_page()
    site.robots(f"Sitemap: {site.sitemap(['/news/first-story'])}")
    source = add_source(one_machine, site.url(), backfill=0)
    poll(one_machine)
    site.sitemap(["/news/first-story", *(f"/news/story-{number}" for number in range(201))])
    poll(one_machine)
    assert report(one_machine, source).outcomes == {"older": 202}


def test_a_parameter_that_changes_at_each_poll_is_learnt(installation, site):
    stories, polls = site.publish(range(2)), itertools.count()
    add_source(installation, site.url("/feed.xml"))
    for number in range(4):
        stories += site.publish([10]) if number == 2 else []
        site.feed([f"{each.path}?cb={next(polls)}" for each in stories])
        stored = poll(installation)
    fetched = [visit.path.partition("?")[0] for visit in site.visits]
    assert (len(stored), [fetched.count(each.path) for each in stories]) == (3, [2, 2, 1])


def test_old_items_wait_for_fresh_ones(installation, site):
    old, fresh = site.publish([1, 2], published=LONG_AGO), site.publish([3])
    stored = crawl(installation, add_source(installation, site.feed([*old, *fresh])))
    assert [each.title for each in stored] == [each.title for each in fresh + old]
    with installation.database.read() as connection:
        scoring = select(tables.jobs.c.priority).where(tables.jobs.c.kind == JobKind.SCORE)
        priorities = connection.scalars(scoring.order_by(tables.jobs.c.subject)).all()
    assert priorities == [Priority.NEW, Priority.BACKGROUND, Priority.BACKGROUND]
