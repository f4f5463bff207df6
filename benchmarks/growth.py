"""The CPU time of all that runs for each article, poll, alert and scrape, in archives of different sizes.

    python -m benchmarks.synthetic --home small --articles 100000
    python -m benchmarks.synthetic --home large --articles 1000000
    python -m benchmarks.growth small large

In each round the ten largest sources publish five articles each. The platform's own workers poll, store,
score, match, group, index and check them, with `benchmarks.stand_ins` for engines, and send the alerts to a
webhook on loopback. The archives take turns, so that other work on the machine disturbs them alike, and each
figure is the median of the rounds. The new articles stay in the archives.
"""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from benchmarks.stand_ins import StandIns
from newswinnow.alerts import destinations, searches
from newswinnow.installation import Installation
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import backlog, leases
from newswinnow.jobs.worker import Worker
from newswinnow.pipeline import schedule
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.expiry import ArticleExpiry
from newswinnow.pipeline.queues import TASKS
from newswinnow.reports.metrics import exposition
from newswinnow.reports.status import holdings
from newswinnow.settings import Settings
from newswinnow.sources import manage
from newswinnow.storage.clock import ClockWatch
from tests.support.desk import Webhook

SOURCES, EACH_PUBLISHES, WARM_UPS = 10, 5, 6
ARTICLES = SOURCES * EACH_PUBLISHES
STAGES = {
    JobKind.HARVEST: "An article: poll and store",
    JobKind.SCORE: "An article: store its verdict",
    JobKind.MATCH: "An article: store its matches, and find similar articles",
    JobKind.STORY: "An article: group",
    JobKind.INDEX: "An article: index",
    JobKind.ALERT: "An article: check three saved searches",
}


class MeasuredArchive(AbstractContextManager["MeasuredArchive"]):
    """Its sources are watched only inside the block, since their addresses lead nowhere."""

    def __init__(self, installation: Installation, hook: Webhook) -> None:
        self._installation, self._database, self._hook = installation, installation.database, hook
        self._engines = StandIns(self._database)
        tasks = [task(installation, self._engines) for queue in Queue for task in TASKS[queue]]
        self._worker = Worker(self._database, installation.settings, Queue.HARVEST, tasks)
        self._sources = manage.every(self._database)[:SOURCES]
        self._destination = destinations.add(self._database, f"Webhook {time.time_ns()}", hook.url).id
        self._expiry = ArticleExpiry(installation)
        self.size = self._stored()
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        ClockWatch(self._database)()
        for search in searches.every(self._database):
            searches.edit(installation, search.id, destination_id=self._destination)
        self._pause(False)

    def __exit__(self, *_: object) -> None:
        self._pause(True)
        self._worker.__exit__()

    def run_round(self) -> None:
        self._take_in_articles()
        self._deliver()
        with self._timed("A poll with nothing new", SOURCES):
            self._crawl()
            self._work_off(JobKind.HARVEST)
        with self._timed("A scrape of `/metrics`"):
            exposition(self._installation)
        with self._timed(f"The scheduler: retention, every {schedule.EXPIRY_SECONDS} s"):
            self._expiry()
        for step, seconds in schedule.STEPS.items():
            with self._timed(f"The scheduler: `{step.__name__}`, every {seconds:,} s"):
                step(self._installation)
        for kind in STAGES:  # old articles that the scheduler wants read again
            self._work_off(kind)

    def _take_in_articles(self) -> None:
        before = self._stored()
        for source in self._sources * EACH_PUBLISHES:
            self._engines.harvester.publish(source.url)
        self._crawl()
        for kind, name in STAGES.items():
            with self._timed(name, ARTICLES):
                self._work_off(kind)
        with self._database.read() as connection:
            assert not any(backlog.not_done(connection, kind) for kind in STAGES if kind != JobKind.HARVEST)
        assert self._stored() == before + ARTICLES

    def _deliver(self) -> None:
        self._hook.received.clear()
        waiting = sum(searches.count_waiting(self._database).values())
        with self._timed("An alert: check again and send", waiting):
            self._work_off(JobKind.NOTIFY)
        assert sum(len(message["alerts"]) for message in self._hook.received) == waiting

    def _crawl(self) -> None:
        manage.crawl_now(self._database, [source.id for source in self._sources])

    def _work_off(self, kind: JobKind) -> None:
        task = self._worker.tasks[kind]
        while True:
            with self._database.read() as connection:
                due = leases.due(connection, kind, task.batch, 1)
            if not due:
                return
            for batch in self._worker.claim(due):
                self._worker.run(task, batch)

    def _stored(self) -> int:
        return sum(holdings(self._database).articles.values())

    def _pause(self, paused: bool) -> None:
        for source in self._sources:
            manage.edit(self._database, source.id, paused=paused)

    @contextmanager
    def _timed(self, name: str, count: int = 1) -> Iterator[None]:
        started = time.process_time()
        yield
        self.milliseconds[name].append(1000 * (time.process_time() - started) / count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("homes", type=Path, nargs="+", help="data folders that benchmarks.synthetic filled")
    parser.add_argument("--rounds", type=int, default=20)
    given = parser.parse_args()
    with ExitStack() as stack:
        hook, archives = stack.enter_context(Webhook()), []
        for home in given.homes:
            settings = Settings(home=home, allow_networks="127.0.0.1/32", retention="365d")
            installation = stack.enter_context(Installation(settings))
            archives.append(stack.enter_context(MeasuredArchive(installation, hook)))
        for archive in archives * (WARM_UPS + given.rounds):
            archive.run_round()
    print(f"{'Milliseconds of CPU, in an archive of':64}", *(f"{each.size:10,}" for each in archives))
    for name in archives[0].milliseconds:
        medians = (statistics.median(each.milliseconds[name][WARM_UPS:]) for each in archives)
        print(f"{name:64}", *(f"{median:10.2f}" for median in medians))


if __name__ == "__main__":
    main()
