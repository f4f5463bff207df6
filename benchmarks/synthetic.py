"""Fill the configured installation with made-up articles, for the benchmarks that need a large one.

    NEWSWINNOW_HOME=/tmp/large python -m benchmarks.synthetic --articles 500000 --sources 2000

Bodies have 150 words, from 50,000 with Zipf's frequencies: `w0` is in every article, `w30` in
a third, `w3000` in one of 230. Articles span ten days, 3% are flagged, and every tenth reprints the one
before it. A third of the flagged stories are reviewed. The sources are paused, since their addresses lead
nowhere.
"""

import argparse
from datetime import timedelta

import numpy as np
from rich.console import Console
from rich.progress import track
from sqlalchemy import insert, text

from newswinnow.accounts import users
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.search.rebuilding import reindex
from newswinnow.sources import manage
from newswinnow.sources.spec import validate
from newswinnow.storage import tables
from newswinnow.storage.keys import digest

WORDS = np.array([f"w{number}" for number in range(50_000)], dtype=object)
FREQUENCIES = 1 / np.arange(1, len(WORDS) + 1)
DOMAINS = ("politics", "health", "conspiracy", "general", "world")
SPAN = timedelta(days=10)
CHUNK = 5000

_JUDGED = "articles a JOIN verdicts v ON v.article_id = a.id"
STORIES = (
    "UPDATE articles SET story_id = CASE WHEN id % 10 = 2 THEN id - 1 ELSE id END",
    f"""INSERT INTO stories (id, article_id, score, scored, flagged, first_seen, last_seen, lot, sampled)
        SELECT story_id, story_id, max(score), true, max(CAST(flagged AS integer)) = 1, min(seen), max(seen),
            story_id * 2654435761 % 1000003 / 1000003.0, story_id % 500 = 0
        FROM {_JUDGED} GROUP BY story_id""",
    """INSERT INTO actions (story_id, article_id, version, user_id, at, kind, label, note, flagged, undone)
        SELECT id, id, 1, :reviewer, last_seen, 'review',
            CASE WHEN flagged AND id % 2 = 0 THEN 'misleading' ELSE 'credible' END, '', flagged, false
        FROM stories WHERE flagged AND id % 3 = 0 OR sampled""",
    "UPDATE stories SET review_id = actions.id FROM actions WHERE actions.story_id = stories.id",
    "UPDATE articles SET review = actions.label FROM actions WHERE actions.story_id = articles.story_id",
    f"""INSERT INTO source_days
        SELECT CAST(floor(seen / 86400) AS integer), source_id, count(*), count(*),
            count(*) FILTER (WHERE flagged)
        FROM {_JUDGED} GROUP BY 1, 2""",
)


def fill(installation: Installation, articles: int, sources: int) -> None:
    random = np.random.default_rng(0)
    specs = [
        validate(url=f"outlet-{number}.example", list_name=f"List {number % 20}", paused=True)
        for number in range(sources)
    ]
    source_ids = [added.id for added in manage.add(installation.database, specs)]
    start = now() - SPAN
    for first in track(range(1, articles + 1, CHUNK), "Storing", console=Console(stderr=True)):
        ids = range(first, min(first + CHUNK, articles + 1))
        texts = WORDS[random.choice(len(WORDS), (len(ids), 158), p=FREQUENCIES / FREQUENCIES.sum())]
        texts[1::10] = texts[:-1:10]
        rows: dict[str, list[dict]] = {"articles": [], "versions": [], "verdicts": []}
        for number, words in zip(ids, texts, strict=True):
            seen = start + SPAN * (number / articles)
            source = int(sources * random.random() ** 2)
            score = random.random() ** 8
            rows["articles"].append(
                {
                    "id": number,
                    "key": digest(str(number)),
                    "source_id": source_ids[source],
                    "url": f"https://outlet-{source}.example/news/{number}",
                    "kind": "article",
                    "authors": [f"Author {number % 5000}"],
                    "published": (seen - timedelta(minutes=number % 90)).isoformat(timespec="seconds"),
                    "language": "en" if number % 20 else "de",
                    "seen": seen,
                    "version": 1,
                    "revision": 1,
                }
            )
            version = {"article_id": number, "version": 1}
            wording = {"title": " ".join(words[:8]), "body": " ".join(words[8:])}
            rows["versions"].append(version | wording | {"fingerprint": digest(str(number)), "seen": seen})
            rows["verdicts"].append(
                version
                | {
                    "scored_at": seen,
                    "status": "scored",
                    "model": "synthetic",
                    "score": score,
                    "flagged": score > 0.97**8,
                    "domain": DOMAINS[number % len(DOMAINS)],
                    "domain_weights": {DOMAINS[number % len(DOMAINS)]: 1.0},
                    "stages": {},
                    "passages": [],
                }
            )
        with installation.database.write() as connection:
            for name, values in rows.items():
                connection.execute(insert(tables.metadata.tables[name]), values)
    add_stories(installation)
    reindex(installation.database, installation.index)


def add_stories(installation: Installation) -> None:
    """In bulk, what the workers and a desk would have made of the articles."""
    with installation.database.write() as connection:
        reviewer = users.insert(connection, "Test Analyst", "", users.Role.ANALYST)
        for statement in STORIES:
            connection.execute(text(statement), {"reviewer": reviewer.id})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=500_000)
    parser.add_argument("--sources", type=int, default=2000)
    arguments = parser.parse_args()
    with Installation() as opened:
        fill(opened, arguments.articles, arguments.sources)
