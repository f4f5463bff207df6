"""How well, and at what cost, articles are grouped into stories.

    python -m benchmarks.stories DATA/realtimeqa_news.jsonl.gz DATA/site_scrapes.jsonl.gz

Each file has a JSON object on each line, with `text`, `title` and `publisher`. Its articles go into a new
installation, and after them altered copies of some, through the code that the workers run.
"""

import argparse
import gzip
import json
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sqlalchemy import select

from harvester import Article, PageKind
from newswinnow.articles.document import Document
from newswinnow.articles.store import versions
from newswinnow.cli.output import print_table
from newswinnow.installation import Installation
from newswinnow.pipeline.tasks.story import StoryKeeping
from newswinnow.reviews import upkeep
from newswinnow.settings import Settings
from newswinnow.sources import manage
from newswinnow.sources.spec import validate
from newswinnow.storage import tables

FEWEST_WORDS = 80
SAME_EVENT = 0.3  # the TF-IDF cosine from which an article's nearest neighbour counts as on its event
SAME_OUTLET = "that, at the same outlet"
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”’]?\s+")


def read(path: Path) -> list[dict]:
    with gzip.open(path, "rt") as file:
        rows = {row["text"]: row for row in map(json.loads, file)}
    return [row for text, row in rows.items() if len(text.split()) >= FEWEST_WORDS]


def reframed(text: str, others: Sequence[dict], pick: random.Random) -> str:
    """Its first and last sentences give way to one article's headline and lead, and another's end."""
    opening, closing = pick.sample(others, 2)
    lead, footer = opening["text"].split()[:30], closing["text"].split()[-40:]
    sentences = _SENTENCE_END.split(text)
    body = sentences[1:-1] if len(sentences) > 3 else sentences
    return "\n\n".join([opening["title"] or "", " ".join(lead), " ".join(body), " ".join(footer)])


def reworded(text: str, others: Sequence[dict], pick: random.Random) -> str:
    spare = pick.choice(others)["text"].split()
    changed = (pick.choice(spare) if pick.random() < 0.05 else word for word in text.split())
    return reframed(" ".join(changed), others, pick)


def halved(text: str, others: Sequence[dict], pick: random.Random) -> str:
    words = text.split()
    return reframed(" ".join(words[: len(words) // 2]), others, pick)


ALTERATIONS: dict[str, Callable[[str, Sequence[dict], random.Random], str]] = {
    "another headline, lead and footer": reframed,
    SAME_OUTLET: reframed,
    "that, and one word in 20 replaced": reworded,
    "that, and the second half cut": halved,
}


def same_event_pairs(rows: Sequence[dict]) -> set[tuple[int, int]]:
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(
        row["text"] for row in rows
    )
    cosines = (vectors @ vectors.T).toarray()
    cosines[range(len(rows)), range(len(rows))] = 0
    nearest = enumerate(cosines.argmax(axis=1).tolist())
    return {(min(pair), max(pair)) for pair in nearest if cosines[pair] >= SAME_EVENT}


def own_sentences(rows: Sequence[dict]) -> list[set[str]]:
    """Of each text, without those that its publisher prints in three articles or more."""
    found = [
        {" ".join(re.findall(r"\w+", each)) for each in re.split(r"[.!?\n]", row["text"].lower())}
        for row in rows
    ]
    uses = Counter((row["publisher"], each) for row, own in zip(rows, found, strict=True) for each in own)
    return [
        {each for each in own if uses[row["publisher"], each] < 3}
        for row, own in zip(rows, found, strict=True)
    ]


def is_copy(first: set[str], second: set[str]) -> bool:
    """Corpora hold real reprints too: here, most of the shorter text is sentences of the other, verbatim."""
    shared, *lengths = (sum(map(len, each)) for each in (first & second, first, second))
    return shared > min(lengths) / 2


def group(texts: Sequence[str], publishers: Sequence[str]) -> tuple[list[int], float]:
    """Each text's story, and the CPU-seconds that grouping took."""
    with tempfile.TemporaryDirectory() as home, Installation(Settings(home=Path(home))) as installation:
        database = installation.database
        names = list(dict.fromkeys(publishers))
        specs = [validate(url=f"outlet-{number}.example", paused=True) for number in range(len(names))]
        sources = {name: added.id for name, added in zip(names, manage.add(database, specs), strict=True)}
        with database.write() as connection:
            ids = [
                versions.add(
                    connection,
                    str(n),
                    Document(Article("", PageKind.ARTICLE, body=text), sources[publisher], "", ""),
                )
                for n, (text, publisher) in enumerate(zip(texts, publishers, strict=True))
            ]
        upkeep.update_for(database, ids[:1])  # imports
        started = time.process_time()
        for start in range(1, len(ids), StoryKeeping.batch):
            upkeep.update_for(database, ids[start : start + StoryKeeping.batch])
        seconds = time.process_time() - started
        with database.read() as connection:
            return list(connection.scalars(select(tables.articles.c.story_id).order_by("id"))), seconds


def main(paths: Sequence[Path], copies: int) -> None:
    hits, totals, seconds, grouped = Counter[str](), Counter[str](), 0.0, 0

    def count(measure: str, hit: bool) -> None:
        hits[measure] += hit
        totals[measure] += 1

    for path in paths:
        rows, pick = read(path), random.Random(0)
        # No article is altered twice, so that no copy can find its story through another.
        chosen = pick.sample(range(len(rows)), min(copies * len(ALTERATIONS), len(rows)))
        plan = list(zip(chosen, list(ALTERATIONS) * copies, strict=False))
        altered = [ALTERATIONS[name](rows[number]["text"], rows, pick) for number, name in plan]
        reprinters = [
            rows[number]["publisher"] if name == SAME_OUTLET else "another" for number, name in plan
        ]
        publishers = [*(row["publisher"] for row in rows), *reprinters]
        story, spent = group([*(row["text"] for row in rows), *altered], publishers)
        seconds, grouped = seconds + spent, grouped + len(story)
        for (number, name), found in zip(plan, story[len(rows) :], strict=True):
            count(f"join their story: {name}", found == story[number])
        sentences = own_sentences(rows)
        for first, second in same_event_pairs(rows):
            merged = story[first] == story[second]
            copied = is_copy(sentences[first], sentences[second])
            count(f"merged: pairs on one event, {'real copies' if copied else 'distinct'}", merged)
    print_table(
        ["measure", "share", "count"],
        [
            (name, f"{hits[name] / total:.2%}", f"{hits[name]} of {total}")
            for name, total in sorted(totals.items())
        ],
    )
    print(f"CPU for each article, SQL included: {1000 * seconds / grouped:.2f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--copies", type=int, default=300, help="of each alteration, from each file")
    arguments = parser.parse_args()
    main(arguments.files, arguments.copies)
