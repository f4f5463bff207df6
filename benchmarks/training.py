"""The time of `newswinnow train committee` on cached embeddings, and its memory as the corpus file grows.

    python -m benchmarks.training CORPUS --texts 50000

CORPUS has articles labelled `misleading` and `credible`. Their sentences are shuffled into as many distinct
articles as are needed, in six domains. The encoder reads 8 tokens, so that the first run fills the cache in
minutes: the embeddings are as wide as ever, and reading and cleaning still cover whole articles.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from detector.corpora import read_corpus

DOMAINS = 6


def write_corpus(path, examples, texts, seed):
    shuffler = random.Random(seed)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["text", "label"])
        for example in shuffler.choices(examples, k=texts):
            sentences = example.text.split(". ")
            shuffler.shuffle(sentences)
            table.writerow([f"{shuffler.getrandbits(32)} {'. '.join(sentences)}", example.label])
    return path


def train(name, corpora, *options):
    out = corpora[0].parent / "model"
    command = [sys.executable, "-m", "newswinnow", "train", "committee", "--out", out, "--max-tokens", "8"]
    started = time.perf_counter()
    process = subprocess.Popen([*command, *options, *corpora], stderr=subprocess.PIPE, text=True)
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(said)
    print(
        f"{name}: {sum(path.stat().st_size for path in corpora) / 1e6:,.0f} MB of CSV, "
        f"{time.perf_counter() - started:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} CPU-s, "
        f"peak memory {usage.ru_maxrss / 1e3:,.0f} MB",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--texts", type=int, default=50_000)
    arguments = parser.parse_args()
    examples, texts = read_corpus(arguments.corpus).examples, arguments.texts
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        domains = [
            write_corpus(folder / f"domain{n}.csv", examples[n::DOMAINS], texts // DOMAINS + 1, seed=n)
            for n in range(DOMAINS)
        ]
        train("filling the cache", domains)
        train(f"{texts:,} texts, cached", domains)
        for rows in (texts // 5, texts * 4):
            path = write_corpus(folder / "large.csv", examples, rows, seed=DOMAINS)
            train(f"500 of each class from {rows:,} rows", [path], "--per-class", "500")


if __name__ == "__main__":
    main()
