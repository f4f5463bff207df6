"""Every feature through each of its interfaces, on a small input and on one ten times the usual size.

    python -m benchmarks.features NEWS LABELLED PAGES [--only scan score]

NEWS is a file of at least 250 ordinary articles, LABELLED a corpus of 1,000 articles labelled `fake` and
`real`, and PAGES a folder of saved pages (`*.html.gz`). Prints a Markdown table. Linux only.
"""

import argparse
import csv
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from huggingface_hub.constants import HF_HOME

from benchmarks import synthetic
from benchmarks.analyst import Analyst
from benchmarks.newsfeed import as_story, read_texts
from benchmarks.stopwatch import Reading, Server, command_line, python, running
from harvester import Article, PageKind
from newswinnow.articles.document import Document
from newswinnow.articles.store import versions
from newswinnow.installation import Installation
from newswinnow.reports.status import progress
from tests.support.commands import eventually
from tests.support.desk import prose, reprinted
from tests.support.installation import add_source, environment, local_settings
from tests.support.sites import Site
from userfiles import read_table

COMMAND, API, PAGE, PYTHON, WORKER = "command line", "API", "page", "Python", "worker"
TEXTS_IN_A_REQUEST = 64
QUERY = "w6200 OR w7300"  # one article in fifty
Timings = Iterator[tuple[str, str, Reading]]  # with the feature and the interface

HARVEST = """
import sys, ipaddress, harvester
options = harvester.Options(crawl_delay=0, allow_networks=(ipaddress.ip_network("127.0.0.0/8"),))
list(harvester.harvest(sys.argv[1], options))
"""
EXTRACT = """
import sys, gzip, harvester
for name in sys.argv[1:]: harvester.extract(gzip.open(name).read())
"""
SCORE = """
import sys, csv, detector
detector.Detector.load().score([row["text"] for row in csv.DictReader(open(sys.argv[1]))])
"""
TRAIN = """
import sys, pathlib, detector.corpora, detector.training
corpus, out = map(pathlib.Path, sys.argv[1:])
detector.training.train_committee([detector.corpora.read_corpus(corpus)], out)
"""
GROUP = """
from newswinnow.installation import Installation
from newswinnow.pipeline.catch_up import catch_up
from newswinnow.pipeline.events import JobKind
list(catch_up(Installation(), [JobKind.STORY]))
"""


@dataclass(frozen=True)
class Size:
    sources: int
    articles: int  # of one scan, or one file to score
    pages: int
    grouped: int
    labelled: int
    stored: int


SMALL, LARGE = Size(20, 5, 5, 200, 100, 5000), Size(20_000, 250, 1000, 20_000, 1000, 500_000)


class Features:
    def __init__(self, given: argparse.Namespace, size: Size, folder: Path) -> None:
        self._given, self._size, self._folder = given, size, folder
        self._texts = read_texts(given.news)[: size.articles]

    def start_up(self) -> Timings:
        with self._new() as installation:
            yield "`--help`", COMMAND, command_line(installation, "--help")
            for package, loading in (("harvester", "Harvester().close()"), ("detector", "Detector.load()")):
                yield (
                    f"load the {package}",
                    PYTHON,
                    python("-c", f"import {package}; {package}.{loading}", env={}),
                )
            started = time.perf_counter()
            with self._serve(installation) as server:
                ready = server.time(lambda analyst: None)._replace(seconds=time.perf_counter() - started)
            yield "`serve`, until it can score", COMMAND, ready

    def import_sources(self) -> Timings:
        rows = [(f"outlet-{number}.example", f"List {number % 20}") for number in range(self._size.sources)]
        file = self._csv(("url", "list"), rows)
        with self._new() as installation:
            yield "import sources", COMMAND, command_line(installation, "sources", "import", file)
        for interface, action in {
            API: lambda analyst: analyst.ask(
                "/api/v1/sources/import", "POST", files={"file": file.read_bytes()}
            ),
            PAGE: lambda analyst: analyst.submit("/sources/import", text=file.read_text()),
        }.items():
            with self._new() as installation, running("web", installation) as server:
                yield "import sources", interface, server.time(action)

    def scan(self) -> Timings:
        def until_scored(analyst: Analyst) -> None:
            judged = "/api/v1/articles?limit=1&q=NOT status:pending"
            eventually(lambda: time.sleep(0.2) or analyst.ask(judged).json()["total"] >= stored, 900)

        with Site() as site:
            stories = [as_story(number, text) for number, text in enumerate(self._texts)]
            for story in stories:
                site.add(story.path, story.html())
            feed = site.feed(stories)
            yield "scan, without scoring", PYTHON, python("-c", HARVEST, feed, env={})
            with self._new() as installation:
                yield "scan", COMMAND, command_line(installation, "scan", feed)
                yield "scan again", COMMAND, command_line(installation, "scan", feed)
                yield "rescore", COMMAND, command_line(installation, "rescore", "--all")
                stored = installation.finder.count(installation.finder.parse(""))
            for interface, add in {
                API: lambda analyst: analyst.ask("/api/v1/sources", "POST", json={"url": feed}),
                PAGE: lambda analyst: analyst.submit("/sources/new", url=feed),
            }.items():
                with self._new() as installation, self._serve(installation) as server:
                    yield "scan", interface, server.time(lambda who, add=add: (add(who), until_scored(who)))

    def extract(self) -> Timings:
        pages = list(islice(cycle(sorted(self._given.pages.glob("*.html.gz"))), self._size.pages))
        with self._new() as installation:
            yield "extract", COMMAND, command_line(installation, "extract", *pages)
        yield "extract", PYTHON, python("-c", EXTRACT, *pages, env={})

    def score(self) -> Timings:
        def send(analyst: Analyst) -> None:
            for first in range(0, len(self._texts), TEXTS_IN_A_REQUEST):
                analyst.ask("/api/v1/score", "POST", json={"texts": self._texts[first:][:TEXTS_IN_A_REQUEST]})

        file = self._csv(["text"], zip(self._texts))
        yield "score", PYTHON, python("-c", SCORE, file, env={})
        with self._new() as installation:
            yield "score", COMMAND, command_line(installation, "score", file)
            with self._serve(installation) as server:
                yield "score", API, server.time(send)

    def group(self) -> Timings:
        with self._new() as installation:
            source = add_source(installation, paused=True)
            with installation.database.write() as connection:
                for number in range(self._size.grouped):
                    body = reprinted(prose(number - 1, 600), "B") if number % 10 == 0 else prose(number, 600)
                    article = Article(f"https://gazette.example/{number}", PageKind.ARTICLE, body=body)
                    versions.add(connection, str(number), Document(article, source, article.url, article.url))
            yield "group stories", WORKER, python("-c", GROUP, env=environment(installation))

    def train(self) -> Timings:
        rows = [row.values for row in read_table(self._given.labelled, [["text"], ["label"]])]
        chosen = sorted(rows, key=lambda row: row["label"])[:: len(rows) // self._size.labelled]
        labels = {"fake": "misleading", "real": "credible"}
        file = self._csv(("text", "label"), ((row["text"], labels[row["label"]]) for row in chosen))
        empty_cache = {"XDG_CACHE_HOME": str(self._folder), "HF_HOME": HF_HOME}
        training = ("-m", "newswinnow", "train", "committee", file, "--out", self._folder / "first")
        yield "train", COMMAND, python(*training, env=empty_cache)
        yield "train again", PYTHON, python("-c", TRAIN, file, self._folder / "second", env=empty_cache)

    def archive(self) -> Timings:
        with self._new() as installation:
            synthetic.fill(installation, self._size.stored, 2000)
            for feature, arguments in {
                "`status`": ["status"],
                "search": ["search", QUERY],
                "export everything": ["search", "--format", "jsonl"],
                "reindex": ["reindex"],
                "backup": ["backup", self._folder / "backup"],
            }.items():
                yield feature, COMMAND, command_line(installation, *arguments)
            with running("web", installation) as server:
                for feature, interface, path in (
                    ("search", API, f"/api/v1/articles?q={QUERY}"),
                    ("facets", API, f"/api/v1/articles/facets?q={QUERY}"),
                    ("search with facets", PAGE, f"/search?q={QUERY}"),
                    ("spreading", API, "/api/v1/spreading"),
                    ("spreading", PAGE, "/spreading"),
                    ("compare", API, "/api/v1/compare?q=w6200&q=w7300"),
                    ("compare", PAGE, "/compare?q=w6200&q=w7300"),
                    ("an outlet's profile", API, "/api/v1/sources/1/profile"),
                    ("an outlet's profile", PAGE, "/sources/1/profile"),
                    ("export everything", API, "/api/v1/articles/export?format=jsonl"),
                    ("export everything", PAGE, "/search/export?format=csv"),
                ):
                    yield feature, interface, server.time(lambda analyst, path=path: analyst.lines(path))

    def _new(self) -> Installation:
        return Installation(local_settings(Path(tempfile.mkdtemp(dir=self._folder))))

    @contextmanager
    def _serve(self, installation: Installation) -> Iterator[Server]:
        with running("serve", installation) as server:
            eventually(lambda: any(each.model for each in progress(installation.database).processes))
            yield server

    def _csv(self, header: Iterable[str], rows: Iterable[Iterable[str]]) -> Path:
        path = self._folder / "input.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return path


def main() -> None:
    groups = [name for name in vars(Features) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("news", "labelled", "pages"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    parser.add_argument("--small", action="store_true", help="leave out the large inputs")
    given = parser.parse_args()
    print("| feature | interface | small | large |\n|---|---|---|---|")
    for group in given.only:
        readings = defaultdict(list)
        for size in [SMALL] if given.small or group == "start_up" else [SMALL, LARGE]:
            with tempfile.TemporaryDirectory() as folder:
                for feature, interface, reading in getattr(Features(given, size, Path(folder)), group)():
                    readings[feature, interface].append(reading)
        for (feature, interface), (small, *large) in sorted(readings.items()):
            print(f"| {feature} | {interface} | {small} | {large[0] if large else ''} |", flush=True)


if __name__ == "__main__":
    main()
