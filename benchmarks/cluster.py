"""The cluster on real PostgreSQL, Redis and OpenSearch, all on this machine.

    python -m benchmarks.cluster

Measures one harvest worker against two on work that is bound by waiting, the time from a feed's update to a
searchable verdict with the shipped model, and the platform's own CPU time for each article.
"""

import asyncio
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from aiohttp import web

from benchmarks.outlets import feed, html, outlets
from benchmarks.processes import cpu_seconds
from newswinnow.installation import Installation
from newswinnow.reports.status import progress
from newswinnow.sources import manage
from tests.support.commands import eventually, start
from tests.support.installation import add_source, environment, local_settings
from tests.support.servers import Postgres, Redis, SearchServer
from tests.support.sites import story

WORDS = story(0, paragraphs=50).body.replace(".", "").split()
HARVEST, DETECT, SCHEDULER = ["worker", "--queue", "harvest"], ["worker", "--queue", "detect"], ["scheduler"]
listed, wait = (
    multiprocessing.Value("i", 0),
    multiprocessing.Value("d", 0),
)  # items in each feed; seconds to answer


async def answer(outlet: int, request: web.BaseRequest) -> web.Response:
    await asyncio.sleep(wait.value)
    if request.path == "/feed.xml":
        return feed(request, (f"/news/{number}" for number in range(listed.value)))
    number = request.path.removeprefix("/news/")
    if not number.isdigit():
        return web.Response(status=404)
    # 600 words. The test site's stories share whole phrases, as real ones do not, so most are shuffled.
    made, pick = story(outlet * 1000 + int(number), paragraphs=1), random.Random(f"{outlet} {number}")
    made.paragraphs += [" ".join(pick.choices(WORDS, k=60)) + "." for _ in range(9)]
    return html(made.html().encode())


class Bench:
    def __init__(self, stack: ExitStack) -> None:
        self.origins = stack.enter_context(outlets(80, answer))
        self.servers = {"PostgreSQL": Postgres(), "Redis": Redis(), "OpenSearch": SearchServer()}
        for server in self.servers.values():
            stack.callback(server.remove)
            server.start()

    @contextmanager
    def cluster(
        self, *commands: list[str], module: str = "newswinnow", **env: str
    ) -> Iterator[tuple[Installation, list[int]]]:
        postgres, redis, search = self.servers.values()
        redis.flush()
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            urls = {
                "database_url": stack.enter_context(postgres.database()),
                "broker_url": redis.url(),
                "search_url": search.url(),
            }
            installation = Installation(
                local_settings(Path(folder), search_index=stack.enter_context(search.alias()), **urls)
            )
            env |= environment(stack.enter_context(installation))
            processes = [
                start(*command, env=env, log=Path(folder) / "log", module=module) for command in commands
            ]
            for process in processes:
                stack.callback(process.kill)

            def ready() -> bool:
                present = progress(installation.database).processes
                return sum(each.role != "detect" or bool(each.model) for each in present) == len(commands)

            eventually(ready, 600)
            yield installation, [process.pid for process in processes]

    def harvest(self, installation: Installation, origins: list[str], until: str) -> float:
        """Poll the outlets, and return the seconds until all their articles match a query."""
        ids = [add_source(installation, f"{origin}/feed.xml") for origin in origins]
        started, finder = time.perf_counter(), installation.finder
        manage.crawl_now(installation.database, ids)
        eventually(lambda: finder.count(finder.parse(until)) >= len(ids) * listed.value, 900)
        return time.perf_counter() - started

    def scaling(self) -> None:
        listed.value, wait.value = 5, 1.0
        seconds = []
        for workers in (1, 2):
            with self.cluster(SCHEDULER, *[HARVEST] * workers, NEWSWINNOW_CONCURRENT_SOURCES="8") as (
                installation,
                _,
            ):
                self.harvest(installation, self.origins[:16], "")  # which also waits out their start-up
                seconds.append(self.harvest(installation, self.origins, ""))
        print(
            f"one worker {seconds[0]:.1f} s, two {seconds[1]:.1f} s: {seconds[0] / seconds[1]:.2f}x",
            flush=True,
        )

    def latency(self) -> None:
        wait.value, seconds = 0, []
        with self.cluster(SCHEDULER, HARVEST, DETECT) as (installation, _):
            for listed.value in range(1, 22):
                seconds.append(self.harvest(installation, self.origins[:1], "status:scored"))
        median, longest = statistics.median(seconds[1:]), max(seconds[1:])
        print(f"poll to searchable verdict: median {median:.1f} s, longest {longest:.1f} s", flush=True)

    def own_cost(self) -> None:
        """With extraction and scoring taken out."""
        wait.value, listed.value = 0, 1
        with self.cluster(SCHEDULER, HARVEST, DETECT, module="benchmarks.bare_platform") as (
            installation,
            pids,
        ):
            self.harvest(installation, self.origins, "status:scored")
            named = dict(zip(("scheduler", "harvest worker", "detect worker"), pids, strict=True))
            named |= {name: server.process.pid for name, server in self.servers.items()}
            before = {name: cpu_seconds(pid) for name, pid in named.items()}
            listed.value = 26
            self.harvest(installation, self.origins, "status:scored")
            eventually(
                lambda: (
                    not any(each.waiting or each.running for each in progress(installation.database).backlogs)
                )
            )
            for name, pid in named.items():
                each = (cpu_seconds(pid) - before[name]) / (25 * len(self.origins))
                print(f"{name}: {each * 1000:.1f} ms of CPU an article")


if __name__ == "__main__":
    with ExitStack() as running:
        bench = Bench(running)
        for name in sys.argv[1:] or ("scaling", "latency", "own_cost"):
            getattr(bench, name)()
