"""Fill an installation on SQLite with made-up articles, for the benchmarks that need a large one.

    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.synthetic --articles 500000 --sources 2000

50,000 articles arrive each day, up to now. Each has two links and 780 words, from 50,000 with Zipf's
frequencies: `w0` is in every article, `w170` in a third, `w7000` in one of a hundred. A fifth are reprints,
and one in a hundred repeats a debunked claim. 3% of the stories are flagged, and a third of those are
reviewed. A tenth of the sources are unreliable. All are paused, since their addresses lead nowhere.

Articles, verdicts, matches and reviews are written in bulk. Stories, triggers, counts and the index are
derived from them by the platform's own code. `benchmarks.traces` then adds what else crawling them leaves.
"""

import argparse
import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track
from sqlalchemy import insert

from benchmarks.traces import add_traces
from newswinnow.accounts import users
from newswinnow.factchecks.factcheck import FactCheck, Provenance
from newswinnow.factchecks.store import saving
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.reports.store import counts
from newswinnow.reviews import upkeep
from newswinnow.reviews.triggers import Trigger, TriggerKind
from newswinnow.search.rebuilding import copy_articles
from newswinnow.settings import Settings
from newswinnow.sources import manage
from newswinnow.sources.spec import validate
from newswinnow.storage import tables
from newswinnow.storage.keys import digest

ARTICLES_A_DAY, WORDS_IN_BODY, CLAIMS = 50_000, 780, 2000
DOMAINS = ("politics", "health", "conspiracy", "general", "world")
CHUNK = 5000
Rows = dict[str, list[dict[str, Any]]]


def run_of_words(pick: random.Random) -> list[str]:
    vocabulary = [f"w{number}" for number in range(50_000)]
    frequencies = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    return pick.choices(vocabulary, cum_weights=frequencies, k=2_000_000)


class Newsflow:
    """Makes the rows of one article after another. A story's text is a stretch of one long run of words."""

    def __init__(self, sources: Sequence[int], claims: Sequence[int], reviewer: int, start: datetime) -> None:
        self._sources, self._claims, self._reviewer, self._start = sources, claims, reviewer, start
        self._pick, self._stories = random.Random(0), [0]
        self._words = run_of_words(self._pick)

    def add(self, number: int, rows: Rows) -> None:
        story = self._story_of(number)
        self._stories.append(story)
        own = random.Random(story)
        first, score = own.randrange(len(self._words) - 1000), own.random() ** 8
        flagged = score > 0.97**8
        label = own.choice(["misleading", "credible"]) if flagged and story % 3 == 0 else None
        seen, source = self._start + timedelta(days=number / ARTICLES_A_DAY), self._skewed(len(self._sources))
        key = {"article_id": number, "version": 1}
        rows["articles"].append(
            {
                "id": number,
                "key": digest(str(number)),
                "source_id": self._sources[source],
                "url": f"https://outlet-{source}.example/news/{number}",
                "kind": "article",
                "authors": [f"Author {number % 5000}"],
                "published": (seen - timedelta(minutes=number % 90)).isoformat(timespec="seconds"),
                "language": "en" if source % 5 else ("de", "es", "fr")[source % 3],
                "seen": seen,
                "version": 1,
                "revision": 1,
                "story_id": story,
            }
        )
        rows["versions"].append(
            key
            | {
                "title": " ".join(self._words[first : first + 8]),
                "body": " ".join(self._words[first + 8 : first + 8 + WORDS_IN_BODY]),
                "links": [f"https://site-{self._skewed(5000)}.example/{story}" for _ in range(2)],
                "fingerprint": digest("text", str(number)),
                "headline": digest("headline", str(number)),
                "seen": seen,
            }
        )
        domain = DOMAINS[story % len(DOMAINS)]
        verdict = {"status": "scored", "model": "synthetic", "score": score, "flagged": flagged}
        details = {"domain": domain, "domain_weights": {domain: 1.0}, "stages": {}, "passages": []}
        rows["verdicts"].append(key | verdict | details | {"scored_at": seen})
        if label and story == number:
            review = {"story_id": story, "user_id": self._reviewer, "kind": "review", "label": label}
            rows["actions"].append(key | review | {"at": seen, "flagged": True})
        if own.random() < 0.01:
            claim = self._claims[int(CLAIMS * own.random() ** 3)]
            match = {"factcheck_id": claim, "source_id": self._sources[source], "score": 0.9}
            match |= {"found_stance": "repeats", "stance": "repeats"}
            place = {"passage": self._words[first + 8], "passage_start": 0, "listed": False}
            rows["matches"].append(key | match | place | {"found_at": seen, "debunked_at": seen})

    def _story_of(self, number: int) -> int:
        """A reprint follows a recent article, or else the hour's big story, which gets some 80 outlets."""
        luck = self._pick.random()
        if luck < 0.8 or number == 1:
            return number
        return self._stories[
            max(number - (number % 2000 or 1 if luck > 0.96 else 1 + self._skewed(20_000)), 1)
        ]

    def _skewed(self, count: int) -> int:
        return int(count * self._pick.random() ** 2)


def fill(installation: Installation, articles: int, sources: int) -> None:
    database = installation.database
    specs = [
        validate(url=f"outlet-{each}.example", list_name=f"List {each % 20}", paused=True, role=_role(each))
        for each in range(sources)
    ]
    source_ids = [added.id for added in manage.add(database, specs)]
    claims = [
        FactCheck(claim=f"Claim {each}", rating="False", url=f"https://checker.example/{each}")
        for each in range(CLAIMS)
    ]
    with database.write() as connection:
        reviewer = users.insert(connection, "Test Analyst", "", users.Role.ANALYST).id
        claim_ids = list(saving.save(connection, claims, Provenance.IMPORT).ids)
    flow = Newsflow(source_ids, claim_ids, reviewer, now() - timedelta(days=articles / ARTICLES_A_DAY))
    for first in track(range(1, articles + 1, CHUNK), "Storing", console=Console(stderr=True)):
        ids = range(first, min(first + CHUNK, articles + 1))
        rows: Rows = {name: [] for name in ("articles", "versions", "verdicts", "matches", "actions")}
        for number in ids:
            flow.add(number, rows)
        _store(installation, ids, rows)


def _role(source: int) -> str:
    return "unreliable" if source % 10 == 9 else "satire" if source % 100 == 50 else "ordinary"


def _store(installation: Installation, ids: Sequence[int], rows: Rows) -> None:
    story_ids = {row["story_id"] for row in rows["articles"]}
    debunked = [
        Trigger(TriggerKind.DEBUNKED, row["article_id"], 1, 0.9, "A claim") for row in rows["matches"]
    ]
    with installation.database.write() as connection:
        for name, values in rows.items():
            if name == "actions":  # which refer to their stories
                upkeep.refresh(connection, story_ids, recheck=())
            if values:
                connection.execute(insert(tables.metadata.tables[name]), values)
        upkeep.refresh(connection, [row["story_id"] for row in rows["actions"]], recheck=())
        upkeep.set_triggers(
            connection, TriggerKind.DEBUNKED, [each.article_id for each in debunked], debunked
        )
        counts.recount(connection, ids)
        connection.execute(tables.jobs.delete())
    copy_articles(installation.database, installation.index, ids)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=500_000)
    parser.add_argument("--sources", type=int, default=2000)
    parser.add_argument("--home", type=Path, help="a new data folder, in place of the configured one")
    arguments = parser.parse_args()
    with Installation(arguments.home and Settings(home=arguments.home)) as opened:
        with opened.database.write() as writer:
            writer.exec_driver_sql("PRAGMA cache_size = -1000000")  # a gigabyte, for the indexes of digests
            writer.exec_driver_sql("PRAGMA wal_autocheckpoint = 200000")
        fill(opened, arguments.articles, arguments.sources)
        add_traces(opened)
