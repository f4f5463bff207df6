"""`serve` with its default settings on 2,000 unruly outlets that publish 50,000 articles a day.

    python -m benchmarks.soak CORPUS [--minutes 60]

CORPUS has a `text` column of articles. An analyst reads and writes throughout. In the first third of the
time each process is killed twice, and then `serve` itself; the rest shows whether memory stays flat. At the
end every source is polled once more, and what was stored is compared with what was published. Linux only.
"""

import argparse
import os
import random
import signal
import statistics
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import requests
from sqlalchemy import select

from benchmarks.analyst import Analyst
from benchmarks.newsfeed import read_texts
from benchmarks.outlets import outlets
from benchmarks.processes import children, cpu_seconds, last_argument, megabytes
from benchmarks.unruly_web import UnrulyWeb
from newswinnow.installation import Installation
from newswinnow.jobs.store import backlog
from newswinnow.settings import Settings
from newswinnow.sources import manage
from newswinnow.sources.spec import validate
from newswinnow.storage.database import Database
from newswinnow.storage.tables import articles, links, verdicts
from tests.support.commands import free_port, start

PAGES = ("/", "/dashboard", "/sources", "/search", "/search?q=government", "/api/v1/articles?q=seen:1h")
VICTIMS = ("harvest", "detect", "scheduler", "web") * 2 + ("serve",)
LAST_CALL_SECONDS = 600
STORED = (
    select(articles.c.url, articles.c.version, links.c.found_at, verdicts.c.scored_at, verdicts.c.status)
    .join_from(articles, links, links.c.article_id == articles.c.id)
    .outerjoin(verdicts, verdicts.c.article_id == articles.c.id)
)


class Serve:
    def __init__(self, home: Path) -> None:
        self.port, self.log = free_port(), home / "log"
        self._env = {"NEWSWINNOW_HOME": str(home), "NEWSWINNOW_ALLOW_NETWORKS": "127.1.0.0/16"}
        self._start()

    def _start(self) -> None:
        self.process = start("serve", "--port", self.port, env=self._env, log=self.log)

    def parts(self) -> dict[str, int]:
        named = {last_argument(pid): pid for pid in children(self.process.pid)}
        return {"web" if name.isdigit() else name: pid for name, pid in sorted(named.items())}

    def kill(self, victim: str) -> None:
        if victim != "serve":
            return os.kill(self.parts()[victim], signal.SIGKILL)
        for pid in [self.process.pid, *self.parts().values()]:
            os.kill(pid, signal.SIGKILL)
        self.process.wait()
        return self._start()

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()


class Reader(threading.Thread):
    """Asks for a page every two seconds, and reviews one of the newest articles at every tenth."""

    def __init__(self, analyst: Analyst) -> None:
        super().__init__(daemon=True)
        self.analyst, self.seconds, self.errors, self.unreachable = analyst, [], [], 0

    def run(self) -> None:
        while True:
            started = time.perf_counter()
            try:
                self._visit()
                self.seconds.append(time.perf_counter() - started)
            except requests.HTTPError as error:
                self.errors.append(str(error))
            except requests.RequestException:
                self.unreachable += 1
            time.sleep(2)

    def _visit(self) -> None:
        self.analyst.ask(random.choice(PAGES))
        if len(self.seconds) % 10 == 0:
            for article in self.analyst.ask("/api/v1/articles?q=status:scored&limit=1").json()["items"]:
                self.analyst.ask(
                    f"/api/v1/articles/{article['id']}/reviews", "POST", json={"label": "unsure"}
                )


def harass(serve: Serve, web: UnrulyWeb) -> None:
    length = web.ends - web.started
    for number, victim in enumerate(VICTIMS, 1):
        time.sleep(max(web.started + length / 3 * number / len(VICTIMS) - time.time(), 0))
        serve.kill(victim)
    for number in range(5, 13):
        time.sleep(max(web.started + length * number / 12 - time.time(), 0))
        sizes = ", ".join(f"{name} {megabytes(pid)}" for name, pid in serve.parts().items())
        print(f"minute {(time.time() - web.started) / 60:.0f}, MB: {sizes}", flush=True)
    print(f"{cpu_seconds(serve.process.pid) / (length * 2 / 3):.2f} cores since the last kill")


def compare(database: Database, published: set[str]) -> None:
    deadline = time.monotonic() + LAST_CALL_SECONDS
    while True:
        with database.read() as connection:
            rows, dead = connection.execute(STORED).all(), backlog.dead_jobs(connection)
            outcomes = Counter(connection.scalars(select(links.c.outcome)))
        missing = published - {row.url for row in rows if row.scored_at}
        if not missing or time.monotonic() > deadline:
            break
        time.sleep(5)
    again = len(rows) - len({row.url for row in rows if row.version == 1})
    unasked = {row.url for row in rows} - published
    print(f"{len(published)} published, {len(missing)} without a verdict, {again} stored or scored twice")
    print(f"{len(unasked)} other pages stored, {len(dead)} dead jobs")
    print(f"verdicts: {dict(Counter(row.status for row in rows))}\naddresses: {dict(outcomes)}")
    waits = [(row.scored_at - row.found_at).total_seconds() for row in rows if row.scored_at]
    print(f"from the poll to the verdict: {spread(waits)}")


def spread(seconds: list[float]) -> str:
    twentieths = statistics.quantiles(seconds, n=20)
    return f"median {twentieths[9]:.2f} s, 95% within {twentieths[18]:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--outlets", type=int, default=2000)
    parser.add_argument("--a-day", type=int, default=50_000)
    parser.add_argument("--home", type=Path, help="a new data folder, which is kept")
    given = parser.parse_args()
    web = UnrulyWeb(read_texts(given.corpus), given.outlets, given.a_day, given.minutes * 60)
    with ExitStack() as stack:
        origins = stack.enter_context(outlets(given.outlets, web.answer))
        home = given.home or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        installation = stack.enter_context(Installation(Settings(home=home)))
        sources = manage.add(installation.database, [validate(url=origin) for origin in origins])
        serve = stack.enter_context(closing(Serve(home)))
        reader = Reader(Analyst(installation, serve.port))
        reader.start()
        harass(serve, web)
        manage.crawl_now(installation.database, [source.id for source in sources])
        compare(
            installation.database,
            {f"{origins[outlet]}/news/{number}" for number, outlet in enumerate(web.publishers)},
        )
        print(f"{len(reader.seconds)} visits: {spread(reader.seconds)}")
        print(f"{reader.unreachable} found the web process down; error pages: {reader.errors or 'none'}")
        log = serve.log.read_text()
        print(f"in the log: {log.count('Traceback')} tracebacks, {log.count('is locked')} locks")


if __name__ == "__main__":
    main()
