"""What a model's held-out signals say of it, and how it does on today's news.

    python -m benchmarks.detector_quality [--model DIR] [--today CORPORA]

A model folder keeps the signals that its training texts got out of fold, so this needs no corpus.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from detector import Detector
from detector.scoring.calibration import DEFAULT_FALSE_ALARM_RATE as RATE
from detector.scoring.folder import load_model
from detector.shipped import SHIPPED
from detector.training.recipe.articles import records


def recall(misleading, scores):
    return np.mean(scores[misleading] > np.quantile(scores[~misleading], 1 - RATE))


def calibration_error(misleading, scores):
    bins = np.minimum((scores * 10).astype(int), 9)
    return np.abs(np.bincount(bins, scores - misleading)).sum() / len(scores)


def log_odds_by_name(model, signals):
    """Return the log odds of the cascade, of every text through both stages, and of each member alone."""
    final = model.blend(signals)
    first = (model.first_blend or model.blend)(signals)
    cascade = np.where(first >= model.gate(model.threshold(RATE)), final, first)
    alone = {f"{name} alone": blend(signals) for name, blend in model.stages.items()}
    return {"as shipped": cascade, "every stage": final, **alone}


def held_out(model):
    misleading, found = ~model.held_out.credible, log_odds_by_name(model, model.held_out.signals)
    print(f"\n{model.name}: {model.blend}")
    print("| language | score | credible | misleading | AUC | recall at 2% |\n|---|---|---|---|---|---|")
    for language in sorted(set(model.held_out.languages)):
        rows = model.held_out.languages == language
        sizes = f"{(rows & ~misleading).sum()} | {(rows & misleading).sum()}"
        for name, scores in found.items():
            auc, caught = (metric(misleading[rows], scores[rows]) for metric in (roc_auc_score, recall))
            print(f"| {language or 'all'} | {name} | {sizes} | {auc:.3f} | {caught:.3f} |")
    if model.first_blend:
        reached, flags = found["as shipped"] == found["every stage"], model.threshold(RATE)
        print(
            f"reach the second stage: {reached[~misleading].mean():.0%} and {reached[misleading].mean():.0%}"
        )
        print("flags:", {name: int((found[name] > flags).sum()) for name in ("as shipped", "every stage")})
        print(f"calibration error: {calibration_error(misleading, expit(found['as shipped'])):.3f}")


def today(folder, corpora):
    rows = list(records(corpora, "today"))
    verdicts = Detector.load(folder).score([row["text"] for row in rows])
    scored = [
        (row["label"] != "credible", v.score, v.flagged)
        for row, v in zip(rows, verdicts, strict=True)
        if v.score
    ]
    low, scores, flagged = map(np.array, zip(*scored, strict=True))
    print(
        f"today: AUC {roc_auc_score(low, scores):.3f}; "
        f"{flagged[low].mean():.1%} and {flagged[~low].mean():.1%} flagged"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    parser.add_argument("--today", type=Path, metavar="CORPORA")
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    for each in (model, *model.companions):
        held_out(each)
    if arguments.today:
        today(arguments.model, arguments.today)


if __name__ == "__main__":
    main()
