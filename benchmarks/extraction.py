"""Extraction's quality and speed, beside trafilatura's in the same run.

    python -m benchmarks.extraction PAGES [--sets fundus zyte]

PAGES holds a folder for each set, with `ID.html.gz` and `gold.jsonl`, and the sets' scorer, `score.py`.
"""

import argparse
import gzip
import hashlib
import json
import runpy
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import trafilatura

from benchmarks.processes import cpu_seconds, own_cpu_seconds
from harvester import extract

FIELDS = ("body", "snippet", "title", "date", "authors")
TURN = 20  # pages for each side in turn, so that both meet the same load on the machine


def ours(html, url):
    article = extract(html, url)
    found = {"title": article.title, "authors": article.authors, "date": article.published}
    return found | {"body": article.body, "kind": str(article.kind)}


def peer(html, url):
    document = trafilatura.bare_extraction(html, url=url or None, with_metadata=True, include_comments=False)
    if document is None:
        return {}
    authors = document.author.split("; ") if document.author else []
    return {"title": document.title, "authors": authors, "date": document.date, "body": document.text}


def half_of(row):
    """The rules were written with only the tuning half's errors in view."""
    return "held out" if hashlib.sha256(row["id"].encode()).digest()[0] % 2 else "tuning"


def load(folder):
    with (folder / "gold.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    pages = [gzip.decompress((folder / f"{row['id']}.html.gz").read_bytes()) for row in rows]
    return rows, [(html, row["url"] or "") for html, row in zip(pages, rows, strict=True)]


def run(pages):
    """Each side's outputs and CPU-seconds."""
    outputs, seconds = {ours: [], peer: []}, Counter()
    remaining = iter(pages)
    while turn := list(islice(remaining, TURN)):
        for side, results in outputs.items():
            start = own_cpu_seconds()
            results += [side(*page) for page in turn]
            seconds[side] += own_cpu_seconds() - start
    return outputs, seconds


def print_quality(name, rows, outputs, scorer):
    for half in ("tuning", "held out", "whole"):
        chosen = [index for index, row in enumerate(rows) if half in ("whole", half_of(row))]
        mine, theirs = (
            scorer["summarise"]([scorer["score_page"](rows[index], results[index]) for index in chosen])
            for results in outputs.values()
        )
        cells = (
            f"{field} {mine[field]:.3f} ({theirs[field]:.3f})" for field in FIELDS if mine[field] is not None
        )
        print(f"{name:12} {half:9} {len(chosen):4}", *cells, sep="  ")


def print_speed(name, count, seconds):
    mine, theirs = count / seconds[ours], count / seconds[peer]
    print(f"{name:12} pages for each CPU-second {mine:.0f} ({theirs:.1f}): {mine / theirs:.1f}x")


def command_seconds(*command):
    """The CPU-seconds of a command and its children, from its start, read every 20 ms until it ends."""
    process, seconds = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(OSError):  # a child may end while it is read
            seconds = max(seconds, cpu_seconds(process.pid))
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{command[2]} failed.")
    return seconds


def run_commands(pages):
    """Each side's CPU-seconds for a folder of the pages, on the command line."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as out:
        files = [Path(folder, f"{number}.html") for number in range(len(pages))]
        for file, (html, _) in zip(files, pages, strict=True):
            file.write_bytes(html)
        options = ("--json", "--with-metadata", "--no-comments", "--parallel", "1")
        return {
            ours: command_seconds(sys.executable, "-m", "newswinnow", "extract", *files),
            peer: command_seconds(
                sys.executable, "-m", "trafilatura.cli", *options, "--input-dir", folder, "-o", out
            ),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--sets", nargs="+", help="by default, all")
    arguments = parser.parse_args()
    scorer = runpy.run_path(str(arguments.pages / "score.py"))
    names = arguments.sets or sorted(gold.parent.name for gold in arguments.pages.glob("*/gold.jsonl"))
    sets = {name: load(arguments.pages / name) for name in names}

    run(sets[names[0]][1][:3])  # loads both sides' models and word lists
    print("trafilatura's figures are in brackets")
    total = Counter()
    for name, (rows, pages) in sets.items():
        outputs, seconds = run(pages)
        total.update(seconds)
        print_quality(name, rows, outputs, scorer)
        print(f"{name:12} kinds", dict(Counter(result["kind"] for result in outputs[ours])))
        print_speed(name, len(pages), seconds)
    every = [page for _, pages in sets.values() for page in pages]
    print_speed("all", len(every), total)
    print_speed("the commands", len(every), run_commands(every))


if __name__ == "__main__":
    main()
