"""How long each page takes on the configured installation, and the memory of an export of everything.

    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.synthetic
    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.pages

A real `newswinnow web` process is asked over HTTP, twenty times for each page, with another word, article or
source each time. Words are `common` (in a quarter to a third of the articles) or `usual` (in about 1%).
"""

import os
import random
import secrets
import statistics
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from urllib.parse import quote

from admin_frontend import create_app
from benchmarks.hosts import megabytes
from newswinnow.accounts import sessions, tokens, users
from newswinnow.installation import Installation
from newswinnow.storage import articles
from tests.support.commands import eventually, free_port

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
    '/search?q="{common} {common}"',
    "/api/v1/articles?q={usual}",
    "/api/v1/queue",
]


def credentials(installation: Installation) -> dict[str, str]:
    database = installation.database
    user = users.add(database, f"benchmark-{secrets.token_hex(4)}", secrets.token_hex(16), users.Role.ANALYST)
    app = create_app(installation, "http://127.0.0.1")
    cookie = app.session_interface.get_signing_serializer(app).dumps(
        {"token": sessions.start(database, user)}
    )
    return {
        "Cookie": f"{app.config['SESSION_COOKIE_NAME']}={cookie}",
        "Authorization": f"Bearer {tokens.create(database, user, 'benchmark')}",
    }


def main() -> None:
    installation, port, pick = Installation(), free_port(), random.Random(0)
    headers = credentials(installation)
    with installation.database.read() as connection:
        stored = articles.count(connection)

    def lines(path: str) -> int:
        request = urllib.request.Request(f"http://127.0.0.1:{port}{quote(path, '/?=&')}", headers=headers)
        with urllib.request.urlopen(request) as answer:
            assert answer.url == request.full_url, "the request was redirected"
            return sum(1 for _ in answer)

    def answers() -> int | None:
        with suppress(OSError):
            return lines("/")

    def milliseconds(page: str) -> float:
        words = {"common": f"w{pick.randint(30, 45)}", "usual": f"w{pick.randint(1000, 1600)}"}
        path = page.format(
            article=pick.randint(1, stored), source=pick.randint(1, 1000), days=pick.randint(1, 9), **words
        )
        started = time.perf_counter()
        lines(path)
        return (time.perf_counter() - started) * 1000

    server = subprocess.Popen(
        [sys.executable, "-m", "newswinnow", "web", "--port", str(port)], env=os.environ
    )
    try:
        eventually(answers)
        print(f"{stored:,} articles{'median':>36}{'95th':>8} (ms)")
        for page in PAGES:
            times = [milliseconds(page) for _ in range(REQUESTS)]
            slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"{page:46}{statistics.median(times):6.0f}{slow:8.0f}", flush=True)
        for query in ("flagged:true", ""):
            started = time.perf_counter()
            rows = lines(f"/search/export?format=jsonl&q={query}")
            seconds, peak = time.perf_counter() - started, megabytes(server.pid, "VmHWM")
            print(f"export of {rows:,} rows: {seconds:.0f} s, peak {peak} MB")
    finally:
        server.terminate()


if __name__ == "__main__":
    main()
