"""How long each page takes on the configured installation, and the memory of an export of everything.

    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.synthetic
    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.pages

A real `newswinnow web` process is asked over HTTP, twenty times for each page, with another word, article or
source each time. Words are `common` (in a quarter to a third of the articles) or `usual` (in about 1%),
and `w0` is in every article. CPU is the web process's mean for a request, which other work disturbs less.
"""

import random
import statistics
from functools import partial

from benchmarks.analyst import Analyst
from benchmarks.processes import cpu_seconds
from benchmarks.stopwatch import Server, running
from newswinnow.articles.store import articles
from newswinnow.installation import Installation

REQUESTS = 20
PAGES = [
    "/",
    "/?sample=true",
    "/reviewed",
    "/dashboard",
    "/articles/{article}",
    "/sources",
    "/sources?sort=yield",
    "/sources/{source}",
    "/lists",
    "/search",
    "/search?q={usual}",
    "/search?q={usual} flagged:true&sort=score",
    "/search?q=source:outlet-{source}.example",
    "/search?q=seen:{days}d",
    "/search?q={common}",
    "/search?q={common} {usual}&sort=relevance",
    "/search?q={common}&sort=relevance",
    "/search?q=w0",
    "/search?q=w0&sort=relevance",
    '/search?q="{common} {common}"',
    "/api/v1/articles?q={usual}",
    "/api/v1/queue",
]


def address(page: str, stored: int, pick: random.Random) -> str:
    words = {"common": f"w{pick.randint(30, 45)}", "usual": f"w{pick.randint(1000, 1600)}"}
    return page.format(
        article=pick.randint(1, stored), source=pick.randint(1, 1000), days=pick.randint(1, 9), **words
    )


def export(server: Server, query: str) -> str:
    rows = []
    reading = server.time(
        lambda analyst: rows.append(analyst.lines(f"/search/export?format=jsonl&q={query}"))
    )
    return f"export of {rows[0]:,} rows: {reading}"


def main() -> None:
    installation, pick = Installation(), random.Random(0)
    with installation.database.read() as connection:
        stored = articles.count(connection)
    with running("web", installation) as server:
        print(f"{stored:,} articles{'median':>36}{'95th':>8}{'CPU':>8} (ms)")
        for page in PAGES:
            requests = (partial(Analyst.ask, path=address(page, stored, pick)) for _ in range(REQUESTS))
            before = cpu_seconds(server.pid)
            times = [1000 * server.time(request).seconds for request in requests]
            cpu = 1000 * (cpu_seconds(server.pid) - before) / REQUESTS
            slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"{page:46}{statistics.median(times):6.0f}{slow:8.0f}{cpu:8.0f}", flush=True)
        for query in ("flagged:true", ""):
            print(export(server, query), flush=True)


if __name__ == "__main__":
    main()
