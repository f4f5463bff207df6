"""Whether flags hold under harmless edits and in float32, whether reasons matter, and flags on other corpora.

    python -m benchmarks.detector_trust CORPORA [--model DIR] [--pages FILE...] [--only CHECK...]

The texts are from horne2017, which the shipped model is not trained on. --pages are JSON Lines files of
ordinary pages with a `body`.
"""

import argparse
import json
import random
import re
import textwrap
from pathlib import Path

import numpy as np
import torch
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from detector import Detector, Passage
from detector.text.passages import split_passages
from detector.training.recipe.articles import read_articles, records

OUTLETS = re.compile(
    r"\b(Reuters|CNN|BBC|Fox News|Associated Press|New York Times|Washington Post|Infowars)\b"
)
EDITS = {
    "a wire dateline": lambda text: f"WASHINGTON, March 3 (Reuters) - {text}",
    "straight quotation marks": lambda text: text.translate(str.maketrans("“”‘’", "\"\"''")),
    "guillemets": lambda text: re.sub(r'["“]([^"“”]*)["”]', r"«\1»", text),
    "hard-wrapped, double spaces": lambda text: textwrap.fill(
        "  ".join(text.split()), break_on_hyphens=False
    ),
    "outlets swapped for Breitbart": lambda text: OUTLETS.sub("Breitbart", text),
    "outlets swapped for an unknown name": lambda text: OUTLETS.sub("Truthbeacon", text),
}


def flags(verdicts):
    return np.array([verdict.flagged for verdict in verdicts])


def log_odds(verdicts):
    return logit(np.array([verdict.score for verdict in verdicts], dtype=float))


def edits(detector, texts):
    before = flags(detector.score(texts))
    print(f"{len(texts)} texts, {before.sum()} flagged")
    for name, edit in EDITS.items():
        edited = [edit(text) for text in texts]
        changed = (flags(detector.score(edited)) != before).sum()
        print(
            f"{name}: {sum(map(str.__ne__, texts, edited))} texts edited, {changed} flags changed", flush=True
        )


def reasons(detector, texts):
    def without(text, passages):
        for passage in sorted(passages, key=lambda passage: -passage.start):
            text = text[: passage.start] + text[passage.end :]
        return text

    drops = []
    for text, verdict in zip(texts, detector.score(texts), strict=True):
        named = {passage.start for passage in verdict.passages}
        others = [Passage(*span, 0) for _, span in split_passages(text) if span and span[0] not in named]
        if verdict.flagged and len(others) >= 2 * len(named):
            chosen = random.Random(0).sample(others, len(named))
            shorter = detector.score([without(text, verdict.passages), without(text, chosen)])
            drops.append(log_odds([verdict]) - log_odds(shorter))
    given, other = np.array(drops).T
    print(
        f"{len(drops)} flagged texts: removing the reasons lowers the log odds by {np.nanmean(given):.2f}, "
        f"as many others by {np.nanmean(other):.2f}; the reasons lower it more in {(given > other).sum()}"
    )


def precision(detector, folder, texts):
    plain = Detector(folder, device="cpu", precision=torch.float32, every_stage=True).score(texts)
    ours = detector.score(texts)
    both = np.array(["misrobaerta" in verdict.stages for verdict in ours])
    gaps = np.abs(log_odds(plain) - log_odds(ours))[both]
    print(
        f"float32 without the cascade: {(flags(plain) == flags(ours)).sum()} of {len(texts)} flags equal; "
        f"log odds differ by {gaps.mean():.3f} on average and {gaps.max():.3f} at most"
    )


def batches(detector, folder, texts):
    alone = Detector.load(folder)
    gaps = log_odds(detector.score(texts)) - log_odds([alone.score([text])[0] for text in texts])
    print(f"{len(texts)} texts scored one by one: log odds differ by {np.nanmax(np.abs(gaps)):.4f} at most")


def pages(detector, files):
    bodies = [json.loads(line)["body"] or "" for file in files for line in file.read_bytes().splitlines()]
    scored = [verdict for verdict in detector.score(bodies) if verdict.score is not None]
    print(f"ordinary pages: {flags(scored).sum()} of {len(scored)} flagged")


def leanings(detector, corpora, size):
    trained_on = {row.text for row in read_articles(corpora)}
    articles = [each for each in records(corpora, "allsides_baly") if each["text"] not in trained_on]
    random.Random(0).shuffle(articles)
    for leaning in ("left", "center", "right"):
        texts = [each["text"] for each in articles if each["label"] == leaning][:size]
        print(f"{leaning}: {flags(detector.score(texts)).sum()} of {len(texts)} flagged", flush=True)


def today(detector, corpora):
    rows = list(records(corpora, "today"))
    pairs = zip(rows, detector.score([row["text"] for row in rows]), strict=True)
    scored = [(row["label"] != "credible", each.score, each.flagged) for row, each in pairs if each.score]
    low, scores, flagged = map(np.array, zip(*scored, strict=True))
    print(
        f"today: AUC {roc_auc_score(low, scores):.3f}; flags {flagged[low].sum()} of {low.sum()} from "
        f"low-rated sites, and {flagged[~low].sum()} of {(~low).sum()} from the others"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--texts", type=int, default=500, help="for each check, and for each leaning")
    parser.add_argument("--pages", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", metavar="CHECK", help="edits, reasons, today and so on")
    arguments = parser.parse_args()
    detector = Detector.load(arguments.model)
    texts = [record["text"] for record in records(arguments.corpora, "horne2017")]
    random.Random(0).shuffle(texts)
    texts = texts[: arguments.texts]
    checks = {
        pages: [arguments.pages or []],
        edits: [texts],
        reasons: [texts],
        batches: [arguments.model, texts[:100]],
        precision: [arguments.model, texts],
        leanings: [arguments.corpora, arguments.texts],
        today: [arguments.corpora],
    }
    for check, given in checks.items():
        if check.__name__ in (arguments.only or [check.__name__]):
            check(detector, *given)


if __name__ == "__main__":
    main()
