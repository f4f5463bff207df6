import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harvester import Closed, MemoryLedger, Outcome, RunControl, Source, Withdrawn
from harvester.fetching.middlewares.robots import RobotsRules
from harvester.urls import host_of
from tests.support.sites import Reply, story


class NotingLedger:
    """Makes nobody wait, and notes what was asked of it."""

    def __init__(self):
        self.holds, self.pauses, self.threads = [], [], set()

    def acquire(self, host, seconds):
        self.holds.append(seconds)
        self.threads.add(threading.current_thread())
        return 0

    def release(self, host, pause):
        self.pauses.append(pause)


def test_robots_txt_is_read_once_and_obeyed_on_every_hop(harvester, site):
    site.robots("User-agent: *\nDisallow: /private/\nAllow: /private/open")
    for path in ("/private/open", "/private/shut"):
        site.add(path, story(1).html())
    assert harvester.fetch(site.url("/private/open")).article
    for url in (site.url("/private/shut"), site.redirect("/short", "/private/shut")):
        assert harvester.fetch(url).problem.outcome is Outcome.ROBOTS
    assert (site.hits("/robots.txt"), site.hits("/private/shut")) == (1, 0)


def test_a_site_that_forbids_everything_is_asked_nothing_more(harvester, site):
    site.robots("User-agent: *\nDisallow: /")
    assert harvester.discover(Source(site.url())).problem.outcome is Outcome.ROBOTS
    assert [visit.path for visit in site.visits] == ["/robots.txt"]


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("\ufeffUser-agent: *\r\nDisallow: /a", False),
        ("User-agent: other\rDisallow: /b\r\rUser-agent: *\rDisallow: /a", False),
        ("User-agent: *\nDisallow: /\n\nUser-agent: NewsWinnow\nDisallow:", True),
        ("User-agent: newswinnow/1.0\nUser-agent: other\nDisallow: /a", False),
        ("User-agent: news\nDisallow: /", True),
        ("User-agent: *\nDisallow: /b\nUser-agent: x\nAllow: /\nUser-agent: *\nDisallow: /*.html$", False),
        ("<html>Not found</html>", True),
    ],
)
def test_rules(text, allowed):
    assert RobotsRules.read(text.encode()).allows("https://example.com/a.html") is allowed


@pytest.mark.parametrize("status", [403, 404])
def test_robots_txt_that_is_unavailable_allows_everything(harvester, site, status):
    site.add("/robots.txt", "User-agent: *\nDisallow: /", status=status)
    assert harvester.fetch(site.add("/story", story(1).html())).article


def test_robots_txt_that_fails_allows_nothing_until_it_answers(harvester, site):
    site.add("/robots.txt", status=500)
    url = site.add("/story", story(1).html())
    assert harvester.fetch(url).problem.transient
    assert site.hits("/story") == 0
    site.redirect("/robots.txt", site.add("/rules", "User-agent: *\nAllow: /"))
    assert harvester.fetch(url).article


def test_every_request_takes_a_turn_and_the_ledger_never_blocks_the_event_loop(make_harvester, site):
    ledger = NotingLedger()
    site.front_page(feed=site.redirect("/rss", site.feed(site.publish([1]))))
    make_harvester(ledger, crawl_delay=2, request_timeout=600).discover(Source(site.url()))
    assert ledger.pauses == [2] * len(site.visits)
    assert max(ledger.holds) <= 40
    assert all(thread.name.startswith("harvester-ledger") for thread in ledger.threads)


@pytest.mark.parametrize(("asked", "kept"), [(0.5, 1), (7, 7), (120, 120), (86400, 600)])
def test_crawl_delay_lengthens_the_pause_up_to_a_cap(make_harvester, site, asked, kept):
    ledger = NotingLedger()
    site.robots(f"User-agent: *\nCrawl-delay: {asked}")
    make_harvester(ledger, crawl_delay=1).fetch(site.url("/story"))
    assert ledger.pauses[-2:] == [kept, kept]


@pytest.mark.parametrize(
    ("status", "asked", "kept"),
    [
        (429, "120", 120),
        (503, "Sun, 01 Mar 2020 10:05:00 GMT", 300),
        (429, "999999", 3600),
        (429, "soon", 60),
    ],
)
def test_retry_after_pauses_the_host_for_every_worker(make_harvester, site, other_site, status, asked, kept):
    ledger = MemoryLedger()
    one, other = make_harvester(ledger), make_harvester(ledger)
    headers = {"Retry-After": asked, "Date": "Sun, 01 Mar 2020 10:00:00 GMT"}
    assert one.fetch(site.add("/busy", status=status, headers=headers)).problem.retry_after == kept
    site.visits.clear()
    problem = other.fetch(site.url("/another")).problem
    assert problem.outcome is Outcome.RATE_LIMITED and 0 < problem.retry_after <= kept
    assert not site.visits
    assert other.fetch(other_site.add("/story", story(1).html())).article


def test_workers_that_share_a_ledger_never_overlap_at_a_host(make_harvester, site):
    ledger, serving, alone = MemoryLedger(), threading.Lock(), []

    def serve(_):
        alone.append(serving.acquire(blocking=False))
        site.closing.wait(0.01)
        serving.release()
        return Reply('<rss version="2.0"><channel/></rss>')

    workers = [make_harvester(ledger, crawl_delay=0.01) for _ in range(2)]
    with ThreadPoolExecutor(10) as pool:
        calls = [
            pool.submit(workers[n % 2].discover, Source(site.add(f"/feed{n}", serve))) for n in range(10)
        ]
    assert not any(call.result().problem for call in calls)
    assert alone == [True] * 10


def test_a_dead_workers_hold_is_waited_out(make_harvester, site):
    ledger = MemoryLedger()
    ledger.acquire(host_of(site.url()), 0.1)
    assert make_harvester(ledger).fetch(site.add("/story", story(1).html())).article


def test_closing_ends_the_wait_for_a_turn(make_harvester, site):
    class Held(NotingLedger):
        def acquire(self, host, seconds):
            harvester.close()
            return 40

    harvester = make_harvester(Held())
    with pytest.raises(Closed):
        harvester.fetch(site.url())


def test_the_ledgers_errors_reach_the_caller(make_harvester, site):
    class Broken(NotingLedger):
        def release(self, host, pause):
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        make_harvester(Broken()).discover(Source(site.url()))


def test_a_lifted_block_is_noticed_by_the_next_poll(harvester, site):
    site.robots("User-agent: *\nDisallow: /")
    source = Source(site.feed(site.publish([1])))
    assert harvester.discover(source).problem.outcome is Outcome.ROBOTS
    site.robots("User-agent: *\nDisallow:")
    assert harvester.discover(source).links


def test_a_poll_waits_out_a_crawl_delay_that_is_longer_than_its_own_time(harvester, site, monkeypatch):
    monkeypatch.setattr("harvester.limits.POLL_SECONDS", 0.4)
    monkeypatch.setattr("harvester.discovery.poll._SLOW_REQUESTS", 1000)  # however slow the machine is
    monkeypatch.setattr("harvester.fetching.middlewares.turns.MAX_WAIT", 0.1)
    site.robots("User-agent: *\nCrawl-delay: 0.5")
    assert harvester.discover(Source(site.front_page(feed=site.feed([story(1)])))).links


def test_a_call_that_is_no_longer_wanted_makes_no_further_request(harvester, site):
    site.front_page(feed=site.redirect("/rss", site.feed([story(1)])))
    control = RunControl(is_wanted=lambda: not site.hits("/rss"))
    with pytest.raises(Withdrawn):
        harvester.submit_discover(Source(site.url()), control=control).result()
    assert [visit.path for visit in site.visits] == ["/robots.txt", "/", "/rss"]


def test_a_withdrawn_call_takes_no_other_with_it(harvester, site):
    url = site.add("/story", story(1).html())
    unwanted = harvester.submit_fetch(url, control=RunControl(is_wanted=lambda: site.closing.wait(0.1)))
    assert harvester.submit_fetch(url).result().article
    assert isinstance(unwanted.exception(), Withdrawn)


def test_closing_frees_the_hosts_that_are_held(make_harvester, site):
    ledger, arrived = MemoryLedger(), threading.Event()
    harvester = make_harvester(ledger)
    harvester.submit_fetch(site.add("/hang", lambda _: arrived.set() or Reply(delay=600)))
    arrived.wait()
    harvester.close()
    assert ledger.acquire(host_of(site.url()), 1) == 0
