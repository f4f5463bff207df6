"""One harvest worker on 10,000 hosts that answer after 200 ms, of which one in twenty never answers.

    python -m benchmarks.hosts [HOSTS] [ROUNDS]

The sources are bare home pages that name a feed, and settings are the defaults. Each round polls them all,
and a tenth of the feeds have a new article. Prints each round's time, CPU and memory (Linux only).
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time

from aiohttp import web
from sqlalchemy import func, select

from benchmarks.outlets import feed, html, outlets
from benchmarks.processes import cpu_seconds, megabytes
from newswinnow.articles.store import articles
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.settings import Settings
from newswinnow.sources import manage
from newswinnow.sources.spec import validate
from newswinnow.storage import tables
from tests.support.sites import page, story

polls: dict[int, int] = {}


async def answer(outlet: int, request: web.BaseRequest) -> web.Response:
    await asyncio.sleep(3600 if outlet % 20 == 0 else 0.2)
    if request.path == "/":
        return html(
            page("Outlet", "", '<link rel="alternate" type="application/rss+xml" href="/feed.xml">').encode()
        )
    if request.path == "/feed.xml":
        polls[outlet] = polls.get(outlet, 0) + 1
        return feed(request, (f"/news/{number}" for number in range(1 + (polls[outlet] + outlet % 10) // 10)))
    number = request.path.removeprefix("/news/")
    return (
        html(story(outlet * 100 + int(number)).html().encode())
        if number.isdigit()
        else web.Response(status=404)
    )


def main(hosts: int = 10_000, rounds: int = 2) -> None:
    with outlets(hosts, answer) as origins, tempfile.TemporaryDirectory() as home:
        database = Installation(Settings(home=home)).database
        ids = [added.id for added in manage.add(database, [validate(url=origin) for origin in origins])]
        env = os.environ | {"NEWSWINNOW_HOME": home, "NEWSWINNOW_ALLOW_NETWORKS": "127.0.0.0/8"}
        worker = subprocess.Popen(
            [sys.executable, "-m", "newswinnow", "worker", "--queue", "harvest"], env=env
        )
        try:
            for number in range(1, rounds + 1):
                started, spent, polled = now(), cpu_seconds(worker.pid), 0
                manage.crawl_now(database, ids)
                while polled < hosts and worker.poll() is None:
                    time.sleep(1)
                    with database.read() as connection:
                        polled = connection.scalar(
                            select(func.count()).where(tables.sources.c.polled_at >= started)
                        )
                        failing = connection.scalar(select(func.count()).where(tables.sources.c.failures > 0))
                        stored = articles.count(connection)
                peak = megabytes(worker.pid, "VmHWM")
                print(
                    f"round {number}: {(now() - started).seconds} s, {failing} failing, {stored} articles, "
                    f"{cpu_seconds(worker.pid) - spent:.0f} CPU-seconds, "
                    f"{megabytes(worker.pid)} MB (peak {peak})",
                    flush=True,
                )
        finally:
            worker.terminate()
            worker.wait()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
