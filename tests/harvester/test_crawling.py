import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harvester import Closed, HarvesterError, Options, Source, harvest
from tests.support.sites import Reply

OPTIONS = Options(allow_networks=("127.0.0.0/8",), crawl_delay=0)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_one_call_harvests_a_site_and_can_be_made_twice(site):
    stories = site.publish(range(3))
    twin = site.redirect("/short/1", stories[0].path)
    site.front_page(feed=site.feed([*stories, twin, "/gone"]))
    for _ in range(2):
        articles = list(harvest(site.url(), OPTIONS))
        assert [(each.title, each.body) for each in articles] == [(each.title, each.body) for each in stories]


def test_harvesting_a_source_that_cannot_be_read_says_why(site):
    with pytest.raises(HarvesterError, match="HTTP 404"):
        list(harvest(site.url("/feed"), OPTIONS))


def test_a_mistyped_source_is_the_callers_mistake(harvester):
    with pytest.raises(HarvesterError, match="not a web address"):
        harvester.discover(Source("no such thing"))


def test_many_threads_each_get_their_own_page(harvester, site, other_site):
    stories = [(each, story) for each in (site, other_site) for story in each.publish(range(20))]
    with ThreadPoolExecutor(20) as pool:
        pages = list(pool.map(harvester.fetch, [each.url(story.path) for each, story in stories]))
    assert [page.article.title for page in pages] == [story.title for _, story in stories]
    assert site.hits("/robots.txt") == other_site.hits("/robots.txt") == 1


def test_closing_ends_the_calls_in_flight_and_those_that_wait(make_harvester, site):
    harvester = make_harvester(request_timeout=600)
    arrived = threading.Event()
    url = site.add("/hang", lambda _: arrived.set() or Reply(delay=600))
    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(harvester.fetch, url) for _ in range(3)]
        arrived.wait()
        harvester.close()
        assert [type(call.exception()) for call in calls] == [Closed] * 3
    with pytest.raises(Closed):
        harvester.discover(Source(site.url()))


def test_values_addresses_and_extraction_load_no_crawler():
    code = "import sys, harvester.urls; harvester.extract(''); print({'scrapy', 'twisted'} & {*sys.modules})"
    assert python(code).stdout == "set()\n"


def test_a_harvester_leaves_its_process_alone(site):
    done = python(f"""
import ipaddress, logging, signal
from harvester import Harvester, Options
handlers = lambda: [signal.getsignal(number) for number in signal.Signals]
before = handlers(), logging.root.level
harvester = Harvester(Options(crawl_delay=0, allow_networks=(ipaddress.ip_network("127.0.0.1"),)))
assert harvester.fetch({site.url("/gone")!r}).problem
assert before == (handlers(), logging.root.level) and not logging.root.handlers
harvester.close()
""")
    assert done.stdout == done.stderr == ""


def test_starting_and_following_a_redirect_logs_no_warning(make_harvester, site, caplog):
    (each,) = site.publish([1])
    assert make_harvester().fetch(site.redirect("/short", each.path)).article
    assert [record.message for record in caplog.records if record.levelname == "WARNING"] == []
