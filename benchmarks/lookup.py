"""How long a lookup takes through the API of a real `serve`, among many articles and fact-checks.

    NEWSWINNOW_HOME=/tmp/lookup python -m benchmarks.lookup FACTCHECKS --articles 500000

FACTCHECKS is the folder that docs/matching.md describes. The first run stores its fact-checks, and makes up
articles of three claims each, with the blend of their vectors. Those are short, but their words and vectors
cluster as real ones do. CPU is that of all the server's processes, which other work disturbs less.
"""

import argparse
import random
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import numpy as np
import requests
from rich.console import Console
from rich.progress import track
from sqlalchemy import delete, insert, select

from benchmarks.look_back import add_factchecks
from benchmarks.processes import children, cpu_seconds, megabytes
from benchmarks.stopwatch import running
from detector.claims import Matcher
from detector.claims.recipe.data import CachedModels, read_factchecks, read_tier
from detector.claims.vectors import pack, unpack
from newswinnow.articles.store import articles
from newswinnow.factchecks.matching.engine import MatchingEngine
from newswinnow.factchecks.matching.lookup import has_factchecks
from newswinnow.factchecks.matching.store import article_vectors
from newswinnow.inputs import MAX_ID
from newswinnow.installation import Installation
from newswinnow.jobs.calls import workers_of
from newswinnow.jobs.roles import Queue
from newswinnow.moments import now
from newswinnow.search.rebuilding import copy_articles
from newswinnow.storage import tables
from tests.support.commands import eventually
from tests.support.installation import add_source

TIPS, CHUNK = 10, 2000


def fill(installation: Installation, folder: Path, total: int, cache: Path | None) -> None:
    database, rows = installation.database, read_factchecks(folder)
    engine = MatchingEngine(database, Matcher(CachedModels(cache=cache)))
    for start in range(0, len(rows), CHUNK):
        add_factchecks(engine, rows[start : start + CHUNK])
    source, pick = add_source(installation, paused=True), np.random.default_rng(0)
    with database.write() as connection:
        connection.execute(delete(tables.jobs))
        encoded = select(tables.factchecks.c.claim, tables.claim_vectors.c.vector).join(tables.claim_vectors)
        claims, packed = zip(*connection.execute(encoded), strict=True)
    vectors = unpack(packed)
    for first in track(range(1, total + 1, CHUNK), "Storing", console=Console(stderr=True)):
        drawn = pick.integers(len(claims), size=(min(CHUNK, total + 1 - first), 3))
        bodies = {number: " ".join(claims[each] for each in own) for number, own in enumerate(drawn, first)}
        _store(installation, source, bodies, map(pack, vectors[drawn].sum(axis=1)))


def _store(installation: Installation, source: int, bodies: dict[int, str], vectors: Iterable[bytes]) -> None:
    shared = {"version": 1, "seen": now()}
    rows = [
        shared | {"id": number, "key": str(number), "url": f"https://gazette.example/{number}"}
        for number in bodies
    ]
    texts = [shared | {"article_id": n, "fingerprint": str(n), "body": body} for n, body in bodies.items()]
    with installation.database.write() as connection:
        usual = insert(tables.articles).values(source_id=source, kind="article", authors=[], revision=1)
        connection.execute(usual, rows)
        connection.execute(insert(tables.versions), texts)
        stored = (SimpleNamespace(**row) for row in rows)
        article_vectors.save(connection, list(zip(stored, vectors, strict=True)), MAX_ID)
    copy_articles(installation.database, installation.index, list(bodies))


def main(installation: Installation, folder: Path) -> None:
    pick, gold = random.Random(0), [each.text.body for each in read_tier(folder, "gold")]
    with installation.database.read() as connection:
        total = articles.count(connection)
        made_up = articles.load(connection, pick.sample(range(1, total), TIPS))
    kinds = {
        "a claim": [row["claim"] for row in pick.sample(read_factchecks(folder), TIPS)],
        "20 words of a stored article": [" ".join(each.body.split()[-20:]) for each in made_up],
        "an article": pick.sample(gold, TIPS),
    }
    with running("serve", installation) as server:

        def look_up(tip: str) -> dict:
            return server.analyst.ask("/api/v1/lookup", "POST", json={"tip": tip}).json()

        eventually(lambda: any(each.model for each in workers_of(installation.database, Queue.DETECT)), 600)
        eventually(lambda: succeeds(lambda: [look_up(tip) for tip in gold[:3]]), 600)
        largest = max(map(megabytes, children(server.pid)))
        print(f"{total:,} articles; the largest process takes {largest:,} MB")
        for kind, tips in kinds.items():
            before = cpu_seconds(server.pid)
            times = [server.time(lambda _, tip=tip: look_up(tip)).seconds for tip in tips]
            spent = (cpu_seconds(server.pid) - before) / TIPS
            print(f"{kind}: median {median(times):.2f} s, slowest {max(times):.2f} s, {spent:.2f} CPU-s")


def succeeds(request: Callable[[], object]) -> bool:
    with suppress(requests.HTTPError):
        return bool(request())
    return False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("factchecks", type=Path)
    parser.add_argument("--articles", type=int, default=500_000)
    parser.add_argument("--cache", type=Path, help="where the networks' results are kept between runs")
    arguments = parser.parse_args()
    with Installation() as opened:
        if not has_factchecks(opened.database):
            fill(opened, arguments.factchecks, arguments.articles, arguments.cache)
        main(opened, arguments.factchecks)
