"""How long a lookup takes through the API of a real `serve`, among many articles and fact-checks.

    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.synthetic
    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.lookup FACTCHECKS

FACTCHECKS is the folder that docs/matching.md describes. The first run stores its fact-checks, and gives each
made-up article the blend of three claims' vectors, so that they cluster as real ones do. A search reads every
vector whatever it holds. Tips are real claims and articles, and made-up sentences whose words the index has.
"""

import argparse
import random
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import numpy as np
import requests
from sqlalchemy import delete, select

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
from newswinnow.storage import tables
from tests.support.commands import eventually

TIPS = 20


def fill(installation: Installation, folder: Path, cache: Path | None) -> None:
    database, rows = installation.database, read_factchecks(folder)
    engine = MatchingEngine(database, Matcher(CachedModels(cache=cache)))
    for start in range(0, len(rows), 2000):
        add_factchecks(engine, rows[start : start + 2000])
    with database.write() as connection:
        connection.execute(delete(tables.jobs).where(tables.jobs.c.kind == "factcheck"))
        claims = unpack(connection.scalars(select(tables.claim_vectors.c.vector)).all())
    pick, columns = np.random.default_rng(0), select(*tables.articles.c["id", "version", "seen"])
    for ids in articles.id_batches(database, 5000):
        blends = claims[pick.integers(len(claims), size=(len(ids), 3))].sum(axis=1)
        with database.write() as connection:
            stored = connection.execute(columns.where(tables.articles.c.id.between(ids[0], ids[-1])))
            article_vectors.save(connection, list(zip(stored, map(pack, blends), strict=True)), MAX_ID)


def main(installation: Installation, folder: Path) -> None:
    pick, gold = random.Random(0), [each.text.body for each in read_tier(folder, "gold")]
    with installation.database.read() as connection:
        total = articles.count(connection)
        made_up = articles.load(connection, pick.sample(range(1, total), TIPS))
    kinds = {
        "a claim": [row["claim"] for row in pick.sample(read_factchecks(folder), TIPS)],
        "a sentence of a stored article": [" ".join(each.body.split()[60:80]) for each in made_up],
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
    parser.add_argument("--cache", type=Path, help="where the networks' results are kept between runs")
    arguments = parser.parse_args()
    with Installation() as opened:
        if not has_factchecks(opened.database):
            fill(opened, arguments.factchecks, arguments.cache)
        main(opened, arguments.factchecks)
