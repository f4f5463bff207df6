"""The bytes that a crawled article takes in SQLite, by table.

    python -m benchmarks.disk NEWS

NEWS is a corpus with a `text` column. Its articles are served from loopback with eight links each, and are
crawled, grouped and indexed. Each is given a verdict of the largest usual size, in place of being scored.
"""

import argparse
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import mean

from benchmarks.newsfeed import as_story, read_texts
from detector import Passage, Status, Verdict
from newswinnow.articles.store import articles
from newswinnow.installation import Installation
from tests.support.crawling import crawl
from tests.support.installation import add_source, local_settings, work_off
from tests.support.sites import Site

ARTICLES = 2000
APART = ("snapshots", "jobs", "article_vectors")  # held for days only, or counted with matching
VERDICT = Verdict(
    Status.SCORED,
    "0123456789ab",
    0.123456,
    False,
    "politics",
    dict.fromkeys(["politics", "health", "conspiracy", "general", "world"], 0.123456),
    stages={"committee": 0.123456, "misrobaerta": 0.123456},
    passages=(Passage(1000, 2000, 0.123456),) * 3,
)
_SIZES = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY tbl_name"


def table_sizes(installation: Installation) -> Counter[str]:
    with closing(sqlite3.connect(installation.database.url.database)) as connection:
        return Counter(dict(connection.execute(_SIZES)))


def with_links(page: str, number: int) -> str:
    head, _, body = page.partition("</h1>")
    for link in range(8):
        address = f"https://site-{number * link % 500}.example/2026/03/a-report-of-some-size-{number}-{link}"
        body = body.replace(" the ", f' <a href="{address}">the</a> ', 1)
    return f"{head}</h1>{body}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("news", type=Path)
    stories = [as_story(*each) for each in enumerate(read_texts(parser.parse_args().news)[:ARTICLES])]
    with tempfile.TemporaryDirectory() as folder, Site() as site:
        installation = Installation(local_settings(Path(folder)))
        for number, story in enumerate(stories):
            site.add(story.path, with_links(story.html(), number))
        empty = table_sizes(installation)
        stored = crawl(installation, add_source(installation, site.feed(stories), backfill=ARTICLES))
        with installation.database.write() as connection:
            articles.save_verdicts(connection, [(article, VERDICT) for article in stored])
        work_off(installation)
        sizes = table_sizes(installation) - empty
    words, links = mean(len(each.body.split()) for each in stored), mean(len(each.links) for each in stored)
    print(f"{len(stored):,} articles, with {words:.0f} words and {links:.1f} links each. Bytes an article:")
    for name, size in sizes.most_common():
        print(f"{size // len(stored):8,} {name}{' (apart)' * (name in APART)}")
    print(f"{sum(sizes[name] for name in sizes if name not in APART) // len(stored):8,} in all")


if __name__ == "__main__":
    main()
