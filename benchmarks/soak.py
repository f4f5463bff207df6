"""`serve` with its default settings on 2,000 unruly outlets that publish 50,000 articles a day.

    python -m benchmarks.soak FACTCHECKS CORPUS... [--minutes 60]

Each CORPUS has a `text` column of articles, and they take turns. Two analysts read and review throughout, and
a webhook hears of each flagged story. In the first third of the time each process is killed twice, and then
`serve` itself; the rest shows whether memory stays flat. At the end every source is polled once more, and
what was stored is compared with what was published, reviewed and announced. Linux only.
"""

import argparse
import os
import random
import secrets
import signal
import statistics
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import requests
from sqlalchemy import func, select

from benchmarks.analyst import Analyst
from benchmarks.newsfeed import read_texts
from benchmarks.outlets import outlets
from benchmarks.processes import children, cpu_seconds, last_argument, megabytes
from benchmarks.unruly_web import UnrulyWeb
from newswinnow.accounts import users
from newswinnow.alerts import destinations, searches
from newswinnow.factchecks.intake.importing import import_upload
from newswinnow.installation import Installation
from newswinnow.jobs.store import backlog
from newswinnow.settings import Settings
from newswinnow.sources import manage
from newswinnow.sources.spec import validate
from newswinnow.storage.database import Database
from newswinnow.storage.tables import (
    actions,
    article_vectors,
    articles,
    links,
    matches,
    snapshots,
    verdicts,
    versions,
)
from tests.support.commands import free_port, start
from tests.support.desk import Webhook

PAGES = ("/", "/?q=government", "/spreading", "/factchecks", "/dashboard", "/sources", "/search?q=government")
VICTIMS = ("harvest", "detect", "scheduler", "web") * 2 + ("serve",)
LAST_CALL_SECONDS = 600
SETTLING_SECONDS = 45  # for the last articles' matches and alerts
STORED = (
    select(articles.c.url, articles.c.version, links.c.found_at, verdicts.c.scored_at, verdicts.c.status)
    .join_from(articles, links, links.c.article_id == articles.c.id)
    .outerjoin(verdicts, verdicts.c.article_id == articles.c.id)
)
FLAGGED_NEWS = STORED.with_only_columns(articles.c.story_id).where(verdicts.c.flagged, ~links.c.backfill)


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
    """Asks for a page every two seconds, and at every tenth reviews a new story, with a note of its own."""

    def __init__(self, analyst: Analyst) -> None:
        super().__init__(daemon=True)
        self.analyst, self.seconds, self.errors, self.unreachable = analyst, [], [], 0
        self.accepted_notes, self.finished = [], threading.Event()

    def run(self) -> None:
        while not self.finished.wait(2):
            started = time.perf_counter()
            try:
                self._visit()
                self.seconds.append(time.perf_counter() - started)
            except requests.HTTPError as error:
                self.errors.append(str(error))
            except requests.RequestException:
                self.unreachable += 1

    def _visit(self) -> None:
        self.analyst.ask(random.choice(PAGES))
        if len(self.seconds) % 10 == 0:
            for article in self.analyst.ask("/api/v1/articles?q=status:scored&limit=1").json()["items"]:
                review = {"label": "unsure", "note": secrets.token_hex(8)}
                self.analyst.ask(f"/api/v1/articles/{article['id']}/reviews", "POST", json=review)
                self.accepted_notes.append(review["note"])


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


def compare_desk(database: Database, readers: list[Reader], hook: Webhook) -> None:
    """Print how many snapshots, vectors, reviews and alerts are missing or doubled."""
    with database.read() as connection:
        stored = set(connection.scalars(select(articles.c.id)))
        recorded = {
            "snapshots": (
                set(connection.execute(select(*versions.c["article_id", "version"]))),
                connection.execute(select(*snapshots.c["article_id", "version"])).all(),
            ),
            "vectors": (stored, connection.scalars(select(article_vectors.c.article_id)).all()),
            "reviews": (
                {note for reader in readers for note in reader.accepted_notes},
                connection.scalars(select(actions.c.note)).all(),
            ),
        }
        story_of = dict(connection.execute(select(articles.c.id, articles.c.story_id)).all())
        heard = [story_of[alert["article_id"]] for message in hook.received for alert in message["alerts"]]
        recorded["alerts"] = set(connection.scalars(FLAGGED_NEWS)), heard
        print(f"{connection.scalar(select(func.count()).select_from(matches))} matches")
    for name, (due, found) in recorded.items():
        counts = Counter(found)
        doubled = sum(counts[each] > 1 for each in due)
        print(f"{name}: {len(due)} due, {len(due - counts.keys())} missing, {doubled} doubled")


def equip(installation: Installation, factchecks: Path, hook: Webhook) -> None:
    database = installation.database
    with factchecks.open("rb") as file:
        print(import_upload(database, factchecks.name, file))
    owner = users.add(database, "owner", secrets.token_hex(16), users.Role.ANALYST)
    searches.save(
        installation, owner.id, "Flagged", "flagged:true", destinations.add(database, "Chat", hook.url).id
    )


def spread(seconds: list[float]) -> str:
    twentieths = statistics.quantiles(seconds, n=20)
    return f"median {twentieths[9]:.2f} s, 95% within {twentieths[18]:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("factchecks", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--outlets", type=int, default=2000)
    parser.add_argument("--a-day", type=int, default=50_000)
    parser.add_argument("--home", type=Path, help="a new data folder, which is kept")
    given = parser.parse_args()
    texts = [text for turn in zip(*map(read_texts, given.corpora), strict=False) for text in turn]
    web = UnrulyWeb(texts, given.outlets, given.a_day, given.minutes * 60)
    with ExitStack() as stack:
        origins = stack.enter_context(outlets(given.outlets, web.answer))
        home = given.home or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        installation = stack.enter_context(Installation(Settings(home=home)))
        sources = manage.add(installation.database, [validate(url=origin) for origin in origins])
        hook = stack.enter_context(Webhook())
        equip(installation, given.factchecks, hook)
        serve = stack.enter_context(closing(Serve(home)))
        readers = [Reader(Analyst(installation, serve.port)) for _ in range(2)]
        for reader in readers:
            reader.start()
        harass(serve, web)
        for reader in readers:
            reader.finished.set()
            reader.join()
        manage.crawl_now(installation.database, [source.id for source in sources])
        compare(
            installation.database,
            {f"{origins[outlet]}/news/{number}" for number, outlet in enumerate(web.publishers)},
        )
        time.sleep(SETTLING_SECONDS)
        compare_desk(installation.database, readers, hook)
        for reader in readers:
            print(f"{len(reader.seconds)} visits: {spread(reader.seconds)}")
            print(f"{reader.unreachable} found the web process down; error pages: {reader.errors or 'none'}")
        log = serve.log.read_text()
        print(f"in the log: {log.count('Traceback')} tracebacks, {log.count('is locked')} locks")


if __name__ == "__main__":
    main()
