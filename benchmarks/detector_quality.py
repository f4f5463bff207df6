"""The shipped model's recipe on publishers and corpora that it has not seen.

    python -m benchmarks.detector_quality CORPORA MODELS

Each fold is scored by a model whose members, weights, threshold and gate come from the other three folds
alone. Those four models are saved under MODELS, for `detector_trust`.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from detector.members.ensemble import take
from detector.scoring.calibration import DEFAULT_FALSE_ALARM_RATE as RATE
from detector.scoring.folder import save_model
from detector.training.dataset import out_of_fold
from detector.training.recipe.english import Recipe

LEFT_OUT = ["bibliotecapleyades_reposts", "recovery", "fakenewsnet_politifact", "site_scrapes"]


def recall(misleading, scores):
    return np.mean(scores[misleading] > np.quantile(scores[~misleading], 1 - RATE))


def with_intervals(misleading, scores, sites):
    groups = [np.flatnonzero(sites == site) for site in np.unique(sites)]
    draws = np.random.default_rng(0).integers(len(groups), size=(500, len(groups)))
    samples = [np.concatenate([groups[group] for group in draw]) for draw in draws]
    cells = []
    for metric in (roc_auc_score, recall):
        low, high = np.quantile([metric(misleading[rows], scores[rows]) for rows in samples], [0.025, 0.975])
        cells.append(f"{metric(misleading, scores):.3f} ({low:.3f} to {high:.3f})")
    return " | ".join(cells)


def calibration_error(misleading, scores):
    bins = np.minimum((scores * 10).astype(int), 9)
    return np.abs(np.bincount(bins, scores - misleading)).sum() / len(scores)


def answers(recipe, model, rows):
    """What a detector would say of these rows, from their cached features."""
    features = take(recipe.data.features, rows)
    signals, classes = model.members.signals(features), model.members.class_probabilities(features)
    first, final, threshold = model.first_blend(signals), model.blend(signals), model.threshold(RATE)
    score = np.where(first >= model.gate(RATE), final, first)
    types = [model.type_of({name: shares[n] for name, shares in classes.items()}) for n in range(len(rows))]
    return {
        **{name: signals[name] for name in model.blend.weights},
        "first stage": first,
        "every stage": final,
        "cascade": score,
        "second stage reached": first >= model.gate(RATE),
        "flagged": score > threshold,
        "flagged by every stage": final > threshold,
        **{f"named {name}": (np.array(types) == name) & (score > 0) for name in model.types},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("models", type=Path)
    arguments = parser.parse_args()
    recipe = Recipe.read(arguments.corpora)
    kind, site, corpus, recent, benchmark = (
        np.array([getattr(row, field) for row in recipe.rows])
        for field in ("kind", "site", "corpus", "recent", "in_benchmark")
    )

    def predict(train, test):
        model = recipe.model(train)
        save_model(model, arguments.models / f"fold{recipe.folds[test[0]]}")
        return answers(recipe, model, test)

    found, misleading = out_of_fold(recipe.folds, predict), recipe.misleading
    print("| score | AUC | recall at 2% false alarms |\n|---|---|---|")
    for name in list(found)[: list(found).index("cascade") + 1]:
        print(
            f"| {name} | {with_intervals(misleading[benchmark], found[name][benchmark], site[benchmark])} |"
        )

    error = calibration_error(misleading[benchmark], expit(found["cascade"][benchmark]))
    print(f"\ncalibration error {error:.3f}")
    groups = {
        "credible": benchmark & ~misleading,
        "recent": recent,
        "misleading": benchmark & misleading,
        "satire": kind == "satire",
    }
    for name, rows in groups.items():
        shares = (f"{key} {found[key][rows].mean():.1%}" for key in ("flagged", "second stage reached"))
        print(f"{name} ({rows.sum()}):", ", ".join(shares))
    kept = found["flagged"][benchmark].sum(), found["flagged by every stage"][benchmark].sum()
    print("the cascade keeps {:.0f} of the {:.0f} flags of every stage".format(*kept))

    print("\n| type | texts | named so | right, among texts of a known type |\n|---|---|---|---|")
    for name in (key.removeprefix("named ") for key in found if key.startswith("named ")):
        named, own = found[f"named {name}"] > 0, kind == name
        right = own[named & misleading & (kind != "misleading")].mean()
        print(f"| {name} | {own.sum()} | {named[own].mean():.0%} | {right:.0%} |")

    print("\n| corpus left out, with its publishers | probe | out of fold | lexical | out of fold |")
    print("|---|---|---|---|---|")
    for name in LEFT_OUT:
        rows = np.flatnonzero(benchmark & (corpus == name))
        train = np.flatnonzero((corpus != name) & ~np.isin(site, site[rows]))
        signals = recipe.members(train).signals(take(recipe.data.features, rows))
        scores = (signals["probe"], found["probe"][rows], signals["lexical"], found["lexical"][rows])
        aucs = (roc_auc_score(misleading[rows], values) for values in scores)
        print(f"| {name} | " + " | ".join(f"{auc:.3f}" for auc in aucs) + " |", flush=True)


if __name__ == "__main__":
    main()
