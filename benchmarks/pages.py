"""How long each page takes on the configured installation, and the memory of an export of everything.

    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.synthetic
    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.pages

A real `newswinnow web` process is asked over HTTP, twenty times for each page after one to warm it up, with
another word, article or source each time. Words are `common` (in a quarter to a third of the articles) or
`usual` (in about 1%), and `w0` is in every article. CPU is the web process's, which other work disturbs
less than the clock. Give parts of addresses as arguments, to time only those pages.
"""

import random
import re
import statistics
import sys
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from benchmarks.analyst import Analyst
from benchmarks.processes import cpu_seconds
from benchmarks.stopwatch import Server, running
from newswinnow.articles.store import articles
from newswinnow.installation import Installation
from newswinnow.moments import now

REQUESTS = 20
PAGES = [
    "/",
    "/?sample=true",
    "/?role=unreliable",
    "/?q={usual}",
    "/?q={common}",
    "/?q={common} seen:1d",
    "/?q=language:de",
    "/reviewed",
    "/activity",
    "/next",
    "/spreading",
    "/spreading?since=24h",
    "/spreading?hide_agency=true",
    "/spreading?q={usual}",
    "/spreading?q={common}",
    "/spreading?kind=claims",
    "/spreading?kind=claims&since=24h",
    "/sources/{source}/profile",
    "/sources/1/profile",
    "/compare?q={usual}&q={usual}&q={usual}&q={usual}&q={usual}",
    "/compare?q={usual}&q={usual}&split=outlet",
    "/compare?q={usual}&q={usual}&split=list",
    "/compare?q={usual}&q={usual}&split=language",
    "/compare?q={common}&q={common}",
    "/compare?q={common}&q={common}&start={yesterday}",
    "/dashboard",
    "/dashboard?days=2",
    "/metrics",
    "/api/v1/status",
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
    makers = {
        "common": lambda: f"w{pick.randint(170, 230)}",
        "usual": lambda: f"w{pick.randint(5000, 8000)}",
        "article": lambda: pick.randint(1, stored),
        "source": lambda: pick.randint(1, 1000),
        "days": lambda: pick.randint(1, 9),
        "yesterday": lambda: now().date() - timedelta(days=1),
    }
    return re.sub(r"\{(\w+)\}", lambda name: str(makers[name[1]]()), page)


def cost(server: Server, path: str) -> tuple[float, float]:
    """Return the seconds that a request takes by the clock, and of the web process's CPU."""
    before = cpu_seconds(server.pid)
    return server.time(partial(Analyst.ask, path=path)).seconds, cpu_seconds(server.pid) - before


def summary(seconds: Sequence[float]) -> str:
    slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"{1000 * statistics.median(seconds):8.0f}{1000 * slow:6.0f}"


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
        print(f"{stored:,} articles. The median and the 95th percentile in ms, by the clock and of CPU:")
        for page in (each for each in PAGES if any(part in each for part in sys.argv[1:] or [""])):
            server.analyst.ask(address(page, stored, pick))
            costs = [cost(server, address(page, stored, pick)) for _ in range(REQUESTS)]
            print(f"{page:62}", *(summary(each) for each in zip(*costs, strict=True)), flush=True)
        for query in () if sys.argv[1:] else ("flagged:true", ""):
            print(export(server, query), flush=True)


if __name__ == "__main__":
    main()
