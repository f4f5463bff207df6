"""What every timed feature is given: its inputs at one size, and new installations."""

import argparse
import csv
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from benchmarks.newsfeed import read_texts
from benchmarks.stopwatch import Reading, Server, running
from newswinnow.installation import Installation
from newswinnow.reports.status import progress
from tests.support.commands import eventually
from tests.support.installation import local_settings

COMMAND, API, PAGE, PYTHON, WORKER = "command line", "API", "page", "Python", "worker"
Timings = Iterator[tuple[str, str, Reading]]  # with the feature and the interface


@dataclass(frozen=True)
class Size:
    sources: int
    articles: int  # of one scan, or one file to score or match
    pages: int
    imported: int  # articles, or fact-checks
    labelled: int
    stored: int


SMALL, LARGE = Size(20, 5, 5, 200, 100, 2000), Size(20_000, 250, 1000, 15_000, 1000, 50_000)


class Bench:
    def __init__(self, given: argparse.Namespace, size: Size, folder: Path) -> None:
        self.given, self.size, self.folder = given, size, folder
        self.texts = read_texts(given.news)[: size.articles]
        self.pages = list(islice(cycle(sorted(given.pages.glob("*.html.gz"))), size.pages))

    def installation(self, **settings: object) -> Installation:
        return Installation(local_settings(Path(tempfile.mkdtemp(dir=self.folder)), **settings))

    def csv(self, header: Iterable[str], rows: Iterable[Iterable[object]]) -> Path:
        path = Path(tempfile.mkdtemp(dir=self.folder), "input.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return path


@contextmanager
def serving(installation: Installation) -> Iterator[Server]:
    """Run `serve`, and wait until it can score."""
    with running("serve", installation) as server:
        eventually(lambda: any(each.model for each in progress(installation.database).processes))
        yield server
