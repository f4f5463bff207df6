"""Pause, Crawl now and edits, while a worker is at work."""

import select
import socket
import threading
from contextlib import ExitStack

import pytest

from newswinnow.jobs.drain import drain
from newswinnow.jobs.roles import Queue
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.queues import new_worker
from newswinnow.sources import bulk, manage
from newswinnow.storage import tables
from tests.support.commands import eventually
from tests.support.crawling import LONG_AGO, crawl, poll, report, set_times
from tests.support.installation import add_source
from tests.support.sites import Reply


def act_during(site, path, action):
    """Do something while the request for a path is in flight, the first time."""
    reply = site.routes.get(path, Reply(status=404))

    def answer(_):
        site.routes[path] = reply
        action()
        return reply

    site.add(path, answer)


@pytest.mark.parametrize("action", [bulk.BulkAction.PAUSE, bulk.BulkAction.REMOVE])
@pytest.mark.parametrize("stage", ["survey", "pages"])
def test_no_request_follows_the_one_in_flight(one_machine, site, action, stage):
    stories = site.publish(range(3))
    source = add_source(one_machine, site.front_page(feed=site.feed(stories)))
    in_flight = "/" if stage == "survey" else stories[0].path
    act_during(site, in_flight, lambda: bulk.apply(one_machine.database, action, [source]))
    crawl(one_machine, source)
    assert site.visits[-1].path == in_flight


def test_the_waiting_links_of_a_paused_source_pass_to_another_feed(installation, site):
    stories = site.publish(range(3))
    first = add_source(installation, site.feed(stories))
    act_during(site, stories[0].path, lambda: manage.edit(installation.database, first, paused=True))
    assert len(crawl(installation, first)) == 1
    assert len(crawl(installation, add_source(installation, site.feed(stories, "/all.xml")))) == 3
    assert [site.hits(each.path) for each in stories] == [1, 1, 1]


@pytest.mark.parametrize("forbidden", ["/", "/news/"])
def test_crawl_now_reads_robots_txt_again(one_machine, site, forbidden):
    site.robots(f"User-agent: *\nDisallow: {forbidden}")
    source = add_source(one_machine, site.feed(site.publish([1])))
    with new_worker(one_machine, Queue.HARVEST, [JobKind.HARVEST]) as worker:
        drain(worker, eager=True)
        for health in ("blocked", "working"):
            manage.crawl_now(one_machine.database, [source])
            eventually(lambda: manage.get(one_machine.database, source).health == health)  # noqa: B023
            site.robots("")


def test_crawl_now_during_a_poll_gives_another(installation, site):
    source = add_source(installation, site.feed([]))

    def publish_and_ask():
        site.feed(site.publish([1]))
        manage.crawl_now(installation.database, [source])

    act_during(site, "/feed.xml", publish_and_ask)
    assert len(crawl(installation, source)) == 1


def test_the_page_follows_a_source_whose_address_was_corrected(one_machine, site):
    source = add_source(one_machine, site.url("/mistyped.xml"))
    poll(one_machine)
    set_times(one_machine, tables.sources.c.polled_at, LONG_AGO)
    assert not report(one_machine, source).is_changing
    manage.edit(one_machine.database, source, url=site.feed(site.publish([1])))
    assert report(one_machine, source).is_changing
    assert len(poll(one_machine)) == 1
    assert report(one_machine, source).source.health == "working"


def test_sources_that_wait_take_no_thread_each(one_machine):
    with ExitStack() as stack:
        silent = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(40)]
        ids = [add_source(one_machine, f"127.0.0.1:{each.getsockname()[1]}") for each in silent]
        manage.crawl_now(one_machine.database, ids)
        before = threading.active_count()
        drain(stack.enter_context(new_worker(one_machine, Queue.HARVEST, [JobKind.HARVEST])), eager=True)
        eventually(lambda: len(select.select(silent, [], [], 0)[0]) == len(silent))
        assert threading.active_count() - before < len(silent) / 2
