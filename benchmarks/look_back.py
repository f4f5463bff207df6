"""What a new fact-check finds among stored articles, and what that costs, in the configured installation.

    NEWSWINNOW_HOME=/tmp/small python -m benchmarks.look_back FACTCHECKS

FACTCHECKS is the folder of public fact-checks and linked articles that docs/matching.md describes. All the
linked articles are stored. A pair is `found` if the article is among the first that its fact-check picks,
before any match sends it deeper. The cost is that of 500 fact-checks drawn from all.
"""

import argparse
import random
import time
from pathlib import Path

import numpy as np

from detector.claims import ClaimIndex, Matcher
from detector.claims.recipe.data import CachedModels, read_factchecks, text_of
from detector.training.recipe.articles import records
from newswinnow.factchecks.factcheck import FactCheck
from newswinnow.factchecks.matching.encoding import encode
from newswinnow.factchecks.matching.engine import MatchingEngine, claim_of
from newswinnow.factchecks.matching.look_back import FIRST_DEPTH, likeliest
from newswinnow.factchecks.matching.match import LOOK_BACK
from newswinnow.factchecks.matching.store import claim_vectors
from newswinnow.factchecks.matching.store.claim_vectors import EncodedClaim
from newswinnow.factchecks.matching.stored_articles import match_articles
from newswinnow.factchecks.store import saving
from newswinnow.installation import Installation
from newswinnow.moments import now
from tests.support.installation import add_article, add_source, work_off

DRAWN = 500


class WithoutInference(CachedModels):
    """Stance plays no part in what is found, and inference would take most of the time."""

    def inference(self, pairs):
        return np.zeros((len(pairs), 2))


def add_factchecks(engine: MatchingEngine, rows: list[dict]) -> list[int]:
    """Store and encode the rows, and return their ids."""
    names = ("claim", "rating", "url", "title", "checker", "date", "lang", "claimant")
    with engine.database.write() as connection:
        ids = saving.save(
            connection, [FactCheck(**{name: row.get(name) for name in names}) for row in rows]
        ).ids
    encode(engine.database, lambda: engine, ids)
    return ids


def main(installation: Installation, folder: Path, cache: Path | None) -> None:
    matcher = Matcher(WithoutInference(cache=cache))
    engine, source = MatchingEngine(installation.database, matcher), add_source(installation)
    linked = {
        add_article(installation, source, title=row.get("title"), body=row["text"]): row
        for row in records(folder, "articles")
    }
    match_articles(engine, list(linked))
    work_off(installation)
    factchecks = {row["id"]: row for row in read_factchecks(folder)}

    def stored(rows: list[dict]) -> list[EncodedClaim]:
        ids = add_factchecks(engine, rows)
        with installation.database.read() as connection:
            return claim_vectors.load(connection, ids)

    def picks(claim: EncodedClaim) -> set[int]:
        return set(likeliest(engine, installation.index, claim, now() - LOOK_BACK, FIRST_DEPTH))

    for tier in ("silver", "gold"):
        found = []
        for article_id, row in linked.items():
            for claim in stored([factchecks[each] for each in row["factcheck_ids"] if row["tier"] == tier]):
                alone = ClaimIndex()
                alone.add([claim_of(claim.factcheck)], [claim.vector])
                if matcher.match([text_of(row)], alone)[0].matches:
                    found.append(article_id in picks(claim))
        print(
            f"{tier}: {sum(found) / len(found):.3f} found, of the {len(found)} pairs that the matcher accepts"
        )
    drawn = stored(random.Random(0).sample(list(factchecks.values()), DRAWN))
    started = time.process_time()
    picked = sum(len(picks(claim)) for claim in drawn)
    spent = (time.process_time() - started) / len(drawn)
    print(f"among {len(linked):,} articles, a claim picks {picked / DRAWN:.1f} in {spent * 1000:.1f} CPU-ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("factchecks", type=Path)
    parser.add_argument("--cache", type=Path, help="where the networks' results are kept between runs")
    arguments = parser.parse_args()
    with Installation() as opened:
        main(opened, arguments.factchecks, arguments.cache)
