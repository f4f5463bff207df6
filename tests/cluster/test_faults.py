"""Two of each worker and two schedulers on real servers, with one fault after another while sites publish."""

import itertools
import signal
import threading
import time
import urllib.request
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import pairwise

import pytest

from newswinnow.articles.store import articles
from newswinnow.errors import Unavailable
from newswinnow.jobs.store import backlog
from newswinnow.reports.status import progress
from newswinnow.search.query import And
from tests.cluster.saboteur import POISON
from tests.support.commands import eventually, free_port, start
from tests.support.installation import add_source, environment
from tests.support.matching import add_factcheck, hoax_page
from tests.support.sites import Site, story

pytestmark = [pytest.mark.cluster, pytest.mark.timeout(900)]

CRAWL_DELAY = 0.4


class Repeating:
    """Calls `step` from a thread every `seconds`, for the length of a `with` block."""

    def __enter__(self):
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._repeat)
        self._thread.start()
        return self

    def _repeat(self):
        self.step()
        while not self._stopped.wait(self.seconds):
            self.step()

    def __exit__(self, *_):
        self._stopped.set()
        self._thread.join()


class Orchestrator(Repeating):
    """Restarts what dies, as Compose or Kubernetes would. No two processes share a data folder."""

    seconds = 0.3

    def __init__(self, env, folder):
        self.port = free_port()
        pairs = (["scheduler"], ["worker", "--queue", "harvest"], ["worker", "--queue", "detect"])
        self.commands = {f"{command[-1]}-{number}": command for command in pairs for number in (1, 2)}
        self.commands["web"] = ["web", "--port", str(self.port)]
        self.env, self.folder, self.processes, self.exits = env, folder, {}, []

    def step(self):
        for name, arguments in self.commands.items():
            if name in self.processes:
                if self.processes[name].poll() is None:
                    continue
                self.exits.append((name, self.processes[name].returncode))
            env = self.env | {"NEWSWINNOW_HOME": str(self.folder / name)}
            log = self.folder / f"{name}.log"
            self.processes[name] = start(*arguments, env=env, log=log, module="tests.cluster.saboteur")

    def __exit__(self, *_):
        super().__exit__()
        for process in self.processes.values():
            process.kill()
            process.wait()

    def is_ready(self):
        with (
            suppress(OSError),
            urllib.request.urlopen(f"http://127.0.0.1:{self.port}/health/ready", timeout=30),
        ):
            return True


class Newsroom(Repeating):
    """Publishes at each site in turn."""

    seconds = 0.4

    def __init__(self, sites):
        self.sites, self.turns, self.published = sites, itertools.cycle(sites), {site: [] for site in sites}
        for site in sites:
            site.feed([])

    def step(self):
        number = len(self.titles())
        self.publish(story(number) if number % 5 else hoax_page(number))

    def publish(self, made):
        site = next(self.turns)
        site.add(made.path, made.html(), delay=0.1)
        self.published[site].append(made)
        site.feed(self.published[site])

    def titles(self):
        return sorted(made.title for stories in self.published.values() for made in stories)


def searchable(installation, text="status:scored"):
    with suppress(Unavailable):
        return installation.finder.count(installation.finder.parse(text))
    return 0


@pytest.mark.parametrize("broker_name", ["redis_server", "rabbitmq"])
def test_nothing_is_lost_or_doubled(
    broker_name, request, on_servers, postgres, search_server, small_model, tmp_path
):
    broker = request.getfixturevalue(broker_name)
    env = environment(on_servers) | {
        "NEWSWINNOW_BROKER_URL": broker.url(),
        "NEWSWINNOW_MODEL": str(small_model),
        "NEWSWINNOW_MATCHING": "true",
        "NEWSWINNOW_CRAWL_DELAY": str(CRAWL_DELAY),
        "NEWSWINNOW_REQUEST_TIMEOUT": "5",
        "NEWSWINNOW_MIN_INTERVAL": "5s",
        "NEWSWINNOW_LOG_FORMAT": "json",
        "OMP_NUM_THREADS": "1",
    }
    with ExitStack() as stack:
        sites = [stack.enter_context(Site(f"127.0.0.{number}")) for number in range(1, 5)]
        newsroom = Newsroom(sites)
        for site in sites:
            add_source(on_servers, site.url("/feed.xml"), interval="5s")
        # A feed on another port of the first outlet: its runs share that host with another job's.
        mirror = stack.enter_context(Site("127.0.0.1"))
        mirrored = sites[0].publish(range(10_000, 10_030))
        add_source(on_servers, mirror.feed([sites[0].url(made.path) for made in mirrored]), interval="5s")
        cluster = stack.enter_context(Orchestrator(env, tmp_path))

        def work_goes_on():
            before = searchable(on_servers)
            eventually(lambda: searchable(on_servers) >= before + 3, 180)

        with newsroom:
            work_goes_on()
            add_factcheck(on_servers)  # so that it looks back, and new articles meet it, during the faults
            for name in ("harvest-1", "detect-1", "scheduler-1", "web"):
                cluster.processes[name].kill()
            work_goes_on()
            cluster.processes["harvest-2"].terminate()
            work_goes_on()
            broker.flush()
            work_goes_on()
            for server in (broker, search_server, postgres):
                server.stop()
                time.sleep(3)
                server.start()
                work_goes_on()
        titles = sorted([*newsroom.titles(), *(made.title for made in mirrored)])
        eventually(lambda: searchable(on_servers) >= len(titles), 240)
        hoaxes = sum("ballots" in title for title in titles)
        eventually(lambda: searchable(on_servers, "debunked:true") >= hoaxes)
        assert sorted(cluster.exits) == [
            ("detect-1", -signal.SIGKILL),
            ("harvest-1", -signal.SIGKILL),
            ("harvest-2", 0),
            ("scheduler-1", -signal.SIGKILL),
            ("web", -signal.SIGKILL),
        ]

        newsroom.publish(replace(story(20_000), title=POISON))
        bystanders = [story(20_001 + number) for number in range(4)]
        for made in bystanders:
            newsroom.publish(made)
        titles = sorted([*titles, *(made.title for made in bystanders)])

        def dead():
            with on_servers.database.read() as connection:
                return backlog.dead_jobs(connection)

        (poisoned,) = eventually(dead, 300)
        eventually(lambda: searchable(on_servers) >= len(titles))
        eventually(cluster.is_ready)
        assert not progress(on_servers.database).problems

    with on_servers.database.read() as connection:
        assert articles.count(connection) == on_servers.finder.count(And()) == len(titles) + 1
        assert articles.load(connection, [poisoned.subject])[0].title == POISON
    scored = list(on_servers.finder.every(on_servers.finder.parse("status:scored")))
    assert sorted(article.title for article in scored) == titles
    assert {article.version for article in scored} == {1}
    assert searchable(on_servers, "debunked:true") == searchable(on_servers, "ballots") == hoaxes
    assert dead() == [poisoned]
    for site in sites:
        assert min(later.time - earlier.time for earlier, later in pairwise(site.visits)) >= CRAWL_DELAY
    logs = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert "cannot be used" in logs
    assert postgres.password not in logs
    assert broker.password not in logs
