"""Starting up, scoring and training."""

import time

from huggingface_hub.constants import HF_HOME

from benchmarks.analyst import Analyst
from benchmarks.features.bench import API, COMMAND, PYTHON, Bench, Timings, serving
from benchmarks.stopwatch import command_line, python
from userfiles import read_table

TEXTS_IN_A_REQUEST = 64
SCORE = """
import sys, csv, detector
detector.Detector.load().score([row["text"] for row in csv.DictReader(open(sys.argv[1]))])
"""
TRAIN = """
import sys, pathlib, detector.corpora, detector.training
corpus, out = map(pathlib.Path, sys.argv[1:])
detector.training.train_committee([detector.corpora.read_corpus(corpus)], out)
"""


def start_up(bench: Bench) -> Timings:
    with bench.installation() as installation:
        yield "`--help`", COMMAND, command_line(installation, "--help")
        for package, loading in (("harvester", "Harvester().close()"), ("detector", "Detector.load()")):
            yield (
                f"load the {package}",
                PYTHON,
                python("-c", f"import {package}; {package}.{loading}", env={}),
            )
        started = time.perf_counter()
        with serving(installation) as server:
            ready = server.time(lambda analyst: None)._replace(seconds=time.perf_counter() - started)
        yield "`serve`, until it can score", COMMAND, ready


def score(bench: Bench) -> Timings:
    def send(analyst: Analyst) -> None:
        for first in range(0, len(bench.texts), TEXTS_IN_A_REQUEST):
            analyst.ask("/api/v1/score", "POST", json={"texts": bench.texts[first:][:TEXTS_IN_A_REQUEST]})

    file = bench.csv(["text"], zip(bench.texts))
    yield "score", PYTHON, python("-c", SCORE, file, env={})
    with bench.installation() as installation:
        yield "score", COMMAND, command_line(installation, "score", file)
        with serving(installation) as server:
            yield "score", API, server.time(send)


def train(bench: Bench) -> Timings:
    rows = [row.values for row in read_table(bench.given.labelled, [["text"], ["label"]])]
    chosen = sorted(rows, key=lambda row: row["label"])[:: len(rows) // bench.size.labelled]
    labels = {"fake": "misleading", "real": "credible"}
    file = bench.csv(("text", "label"), ((row["text"], labels[row["label"]]) for row in chosen))
    empty_cache = {"XDG_CACHE_HOME": str(bench.folder), "HF_HOME": HF_HOME}
    training = ("-m", "newswinnow", "train", "committee", file, "--out", bench.folder / "first")
    yield "train", COMMAND, python(*training, env=empty_cache)
    yield "train again", PYTHON, python("-c", TRAIN, file, bench.folder / "second", env=empty_cache)
