"""Runs of a source, against sites on loopback."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from harvester import Link
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import queue_due_sources
from newswinnow.sources import manage
from newswinnow.sources.store import links
from newswinnow.storage import tables
from tests.support.crawling import LONG_AGO, crawl, poll, report, reread
from tests.support.installation import add_source
from tests.support.sites import Reply, Site, page, story


def test_every_address_ends_in_a_counted_outcome_and_none_is_fetched_twice(installation, site):
    stories = site.publish(range(3), published=LONG_AGO)
    site.add("/report.pdf", b"%PDF-1.4", content_type="application/pdf")
    site.robots("User-agent: *\nDisallow: /private")
    others = ["/gone", "/report.pdf", "/private/a", "/sport/a"]
    source = add_source(installation, site.feed([*stories, *others]), exclude="*/sport/*")
    crawl(installation, source)
    stored = poll(installation)
    assert [(each.url, each.title, each.body) for each in stored] == [
        (site.url(each.path), each.title, each.body) for each in stories
    ]
    seen = report(installation, source)
    assert seen.outcomes == {"article": 3, "not_found": 1, "not_html": 1, "robots": 1, "excluded": 1}
    assert [site.hits(path) for path in (stories[0].path, "/gone", "/private/a", "/sport/a")] == [1, 1, 0, 0]
    assert [(run.found, sum(run.outcomes.values())) for run in seen.runs] == [(0, 0), (6, 6)]


def test_many_addresses_of_one_story_are_one_article(installation, site):
    one = story(1)
    canonical = f'<link rel="canonical" href="{site.url(one.path)}/">'
    site.add(one.path, one.html(canonical))
    light = replace(
        one, paragraphs=[*one.paragraphs, "This is the light version of the page, without its pictures."]
    )
    site.add("/light/1", light.html(canonical))
    slugs = [site.add(f"/any-slug-{number}", one.html()) for number in range(5)]
    spellings = [f"{one.path}?utm_source=x", f"{one.path}?ref=rss", f"{one.path}#top", f"{one.path}/amp"]
    source = add_source(installation, site.feed([one, *spellings, "/light/1", *slugs]))
    (stored,) = crawl(installation, source)
    assert (stored.version, stored.body) == (1, one.body)
    assert report(installation, source).outcomes == {"article": 1, "duplicate": 6}


def test_no_canonical_link_lets_one_story_replace_another(installation, site):
    first, second, third = (story(number) for number in range(3))
    with Site("127.0.0.2") as other:
        claim = f'<link rel="canonical" href="{site.url(first.path)}">'
        site.add(first.path, first.html(claim))
        site.add(second.path, second.html(claim))
        other.add(third.path, third.html(claim))
        other.add("/reprint", first.html(claim))
        crawl(installation, add_source(installation, site.feed([first, second])))
        stored = crawl(installation, add_source(installation, other.feed([third, "/reprint"])))
        assert {(each.url, each.body) for each in stored} == {
            (site.url(first.path), first.body),
            (site.url(second.path), second.body),
            (other.url(third.path), third.body),
            (other.url("/reprint"), first.body),
        }


def test_an_edit_is_a_new_version_that_is_scored_again(installation, site):
    (recent,), (old,) = site.publish([1]), site.publish([2], published=LONG_AGO)
    first, _ = crawl(installation, add_source(installation, site.feed([recent, old])))
    edited = replace(
        recent, title="A better headline", paragraphs=[*recent.paragraphs[1:], *story(3).paragraphs[:1]]
    )
    site.add(recent.path, edited.html())
    for _ in range(3):
        current, _ = reread(installation)
    assert (current.id, current.version, current.title, current.status) == (
        first.id,
        2,
        edited.title,
        "pending",
    )
    with installation.database.read() as connection:
        bodies = select(tables.versions.c.body).where(tables.versions.c.article_id == first.id)
        assert connection.scalars(bodies.order_by("version")).all() == [recent.body, edited.body]
    assert installation.finder.count(installation.finder.parse("title:better")) == 1
    assert (site.hits(recent.path), site.hits(old.path)) == (3, 1)


@pytest.mark.parametrize("fate", ["gone", "redirected"])
def test_an_article_that_is_taken_down_stays_as_it_was(one_machine, site, fate):
    taken, other = site.publish([1, 2])
    source = add_source(one_machine, site.feed([taken]))
    before = crawl(one_machine, source)
    site.add(taken.path, status=404) if fate == "gone" else site.redirect(taken.path, other.path)
    assert reread(one_machine) == before
    assert report(one_machine, source).outcomes == {"article": 1}


def test_sources_that_share_addresses_fetch_each_once(installation, site):
    stories = site.publish(range(4))
    picky = add_source(installation, site.feed(stories, "/picky.xml"), exclude="*")
    assert crawl(installation, picky) == []
    feeds = [add_source(installation, site.feed(stories, f"/feed-{number}.xml")) for number in range(5)]
    assert len(crawl(installation, *feeds)) == 4
    assert [site.hits(each.path) for each in stories] == [1] * 4


def test_the_links_of_a_section_page_are_followed(one_machine, site):
    stories = site.publish(range(20))
    source = add_source(one_machine, site.feed([site.front_page(stories, "/world/")]))
    assert len(crawl(one_machine, source)) == 20
    assert report(one_machine, source).outcomes == {"article": 20, "listing": 1}


def test_the_backfill_is_bounded_and_takes_the_newest(installation, site):
    archive = [site.publish([day], published=LONG_AGO + timedelta(days=day))[0] for day in range(6)]
    (today,) = site.publish([10])
    site.front_page()
    site.robots(f"Sitemap: {site.sitemap([*archive, today])}")
    source = add_source(installation, site.url(), backfill=2)
    crawl(installation, source)
    titles = {each.title for each in crawl(installation, source)}
    assert titles == {today.title, archive[5].title, archive[4].title}
    assert report(installation, source).outcomes == {"article": 3, "older": 4}
    manage.edit(installation.database, source, backfill=3)
    assert len(crawl(installation, source)) == 4


def test_a_new_entry_of_an_undated_sitemap_is_taken_beyond_the_backfill(one_machine, site):
    old, new = site.publish([1, 2])
    site.front_page()
    site.robots(f"Sitemap: {site.sitemap([old.path])}")
    source = add_source(one_machine, site.url(), backfill=0)
    assert crawl(one_machine, source) == []
    site.sitemap([old.path, new.path])
    assert [each.title for each in crawl(one_machine, source)] == [new.title]


def test_validators_are_saved_only_with_the_links(one_machine, site, monkeypatch):
    source = add_source(one_machine, site.feed(site.publish([1]), headers={"ETag": '"one"'}))
    with monkeypatch.context() as patch:
        patch.setattr(links, "start_backfill", lambda *_: 1 / 0)
        assert crawl(one_machine, source) == []
    assert report(one_machine, source).source.health == "failing"
    assert len(crawl(one_machine, source)) == 1
    crawl(one_machine, source)
    assert [visit.headers["If-None-Match"] for visit in site.visits if visit.path == "/feed.xml"] == [
        None,
        None,
        '"one"',
    ]


def test_a_page_that_fails_for_a_while_is_tried_again(installation, site):
    flaky, good = site.publish([1, 2])
    answers = iter([Reply(status=500), Reply(flaky.html())])
    site.add(flaky.path, lambda _: next(answers))
    source = add_source(installation, site.feed([flaky, good]))
    crawl(installation, source)
    assert len(crawl(installation, source)) == 2
    assert report(installation, source).outcomes == {"article": 2}


def test_retry_after_rests_the_whole_source(one_machine, site):
    stories = site.publish(range(3))
    site.add(stories[0].path, status=429, headers={"Retry-After": "600"})
    source = add_source(one_machine, site.feed(stories))
    assert crawl(one_machine, source) == crawl(one_machine, source) == []
    assert [site.hits(each.path) for each in stories] == [1, 0, 0]
    assert report(one_machine, source).source.next_poll_at > now() + timedelta(seconds=400)


def test_a_page_that_always_breaks_its_run_is_given_up(one_machine, site, monkeypatch):
    from harvester import Harvester

    poison, good = site.publish([1, 2])
    fetch = Harvester.submit_fetch
    monkeypatch.setattr(
        Harvester, "submit_fetch", lambda *given: 1 / 0 if poison.path in given[1].url else fetch(*given)
    )
    source = add_source(one_machine, site.feed([poison, good]))
    for _ in range(7):
        stored = crawl(one_machine, source)
    assert [each.title for each in stored] == [good.title]
    assert report(one_machine, source).outcomes == {"article": 1, "crashed": 1}


def test_a_failing_source_backs_off_and_recovers(one_machine, site):
    source = add_source(one_machine, site.add("/feed.xml", status=500))
    waits = []
    for _ in range(2):
        crawl(one_machine, source)
        failing = report(one_machine, source).source
        waits.append(round((failing.next_poll_at - failing.polled_at) / one_machine.settings.min_interval))
    assert (waits, failing.health) == ([1, 2], "failing")
    assert "500" in failing.cause
    site.feed(site.publish([1]))
    assert len(crawl(one_machine, source)) == 1
    assert (report(one_machine, source).source.health, report(one_machine, source).source.cause) == (
        "working",
        None,
    )


def test_a_bot_check_shows_in_the_health(one_machine, site):
    wall = page("Just a moment", "<p>Enable JavaScript and cookies to continue</p>")
    source = add_source(
        one_machine, site.feed([site.add(f"/news/story-{number}", wall) for number in range(2)])
    )
    assert crawl(one_machine, source) == []
    blocked = report(one_machine, source).source
    assert blocked.health == "blocked"
    assert "2 of its last 2 pages" in blocked.cause


def test_a_source_without_news_goes_quiet(installation, site):
    source = add_source(installation, site.feed(site.publish([1, 2], published=LONG_AGO)))
    crawl(installation, source)
    with installation.database.write() as connection:
        connection.execute(update(tables.sources).values(last_article_at=now() - timedelta(days=3)))
    crawl(installation, source)
    assert report(installation, source).source.health == "quiet"


def test_the_scheduler_polls_what_is_due_once_and_nothing_that_is_paused(installation, site):
    add_source(installation, site.feed(site.publish([1]), "/due.xml"))
    add_source(installation, site.feed(site.publish([2]), "/paused.xml"), paused=True)
    for _ in range(2):
        queue_due_sources(installation)
        queue_due_sources(installation)
        crawl(installation)
    assert (site.hits("/due.xml"), site.hits("/paused.xml")) == (1, 0)


def test_what_was_published_while_a_source_went_unread_is_not_taken_for_its_archive(one_machine, site):
    (old,), (missed,) = (
        site.publish([1], published=LONG_AGO),
        site.publish([2], published=now() - timedelta(days=4)),
    )
    site.front_page()
    site.robots(f"Sitemap: {site.sitemap([old])}")
    source = add_source(one_machine, site.url(), backfill=0)
    assert crawl(one_machine, source) == []
    with one_machine.database.write() as connection:
        connection.execute(update(tables.sources).values(succeeded_at=now() - timedelta(days=7)))
    site.sitemap([old, missed])
    assert [each.title for each in crawl(one_machine, source)] == [missed.title]


def test_an_address_that_passes_to_another_story_replaces_nothing(one_machine, site):
    (first,), second = site.publish([1]), story(2, published=now().replace(microsecond=0))
    crawl(one_machine, add_source(one_machine, site.feed([first])))
    site.add(first.path, second.html())
    assert [(each.body, each.version) for each in reread(one_machine)] == [(first.body, 1), (second.body, 1)]


def test_a_counter_in_the_text_does_not_multiply_a_story(one_machine, site):
    one = story(1)
    counted = [
        replace(
            one,
            paragraphs=[*one.paragraphs, f"So far this story has been read {count} times by our readers."],
        )
        for count in range(3)
    ]
    urls = [site.add(f"/any-slug-{number}", each.html()) for number, each in enumerate(counted)]
    assert len(crawl(one_machine, add_source(one_machine, site.feed(urls)))) == 1


def test_a_feed_on_a_feed_service_is_its_outlets(one_machine, site):
    (one,) = site.publish([1])
    with Site("127.0.0.2") as service:
        items = f"<link>{site.url()}</link><item><link>{site.url(one.path)}</link></item>"
        source = add_source(one_machine, service.add("/gazette", f"<rss><channel>{items}</channel></rss>"))
        (stored,) = crawl(one_machine, source)
        manage.crawl_now(one_machine.database, [source])
    with one_machine.database.read() as connection:
        lane = connection.scalar(select(tables.jobs.c.lane).where(tables.jobs.c.kind == JobKind.HARVEST))
    assert stored.source == lane == site.origin.removeprefix("http://")


def test_a_fetch_in_flight_never_settles_a_link_that_came_later(installation):
    first, second = add_source(installation, "a.example"), add_source(installation, "b.example")
    with installation.database.write() as connection:
        links.record(connection, first, {"a": Link("https://a.example/1")}, since=None)
        in_flight = links.take(connection, first)
        links.drop_fruitless(connection, [first])
        links.record(connection, second, {"b": Link("https://b.example/1")}, since=None)
        links.settle(connection, in_flight, outcome="article")
        assert links.outcomes(connection, second) == {"pending": 1}
