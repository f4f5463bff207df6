"""How a shipped model's recipe does on publishers that it has not seen.

    python -m benchmarks.detector_quality CORPORA [--factchecks DIR] [--model default|multilingual|large]

Each fold is scored by members that were trained on the other three, and the blend and the gate
are fitted to those scores. The shares flagged are at thresholds from the other three folds alone.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit
from scipy.stats import bootstrap
from sklearn.metrics import roc_auc_score

from detector.members.protocol import take
from detector.recipe import NAMES, recipe_for
from detector.scoring.calibration import DEFAULT_FALSE_ALARM_RATE as RATE
from detector.training.folds import FOLDS


def recall(misleading, scores):
    return np.mean(scores[misleading] > np.quantile(scores[~misleading], 1 - RATE))


def calibration_error(misleading, scores):
    bins = np.minimum((scores * 10).astype(int), 9)
    return np.abs(np.bincount(bins, scores - misleading)).sum() / len(scores)


def with_interval(metric, misleading, scores, sites):
    """Return a metric with its 95% interval, from resampling publishers."""
    groups = [np.flatnonzero(sites == site) for site in np.unique(sites)]

    def on(drawn):
        rows = np.concatenate([groups[group] for group in drawn])
        return metric(misleading[rows], scores[rows])

    found = bootstrap([np.arange(len(groups))], on, n_resamples=200, method="percentile", random_state=0)
    return "{:.3f} ({:.3f} to {:.3f})".format(metric(misleading, scores), *found.confidence_interval)


def held_out_scores(model):
    """Return the log odds of the held-out rows by name, and which of them reach the second stage."""
    signals = model.held_out.signals
    final, first = model.blend(signals), (model.first_blend or model.blend)(signals)
    reached = first >= model.gate(model.threshold(RATE))
    sooner = first >= np.quantile(first[model.held_out.credible], 0.75)
    return reached, {
        "as shipped": np.where(reached, final, first),
        "every text through both stages": final,
        "clearing 3 in 4 credible texts": np.where(sooner, final, first),
        **{f"{name} alone": blend(signals) for name, blend in model.stages.items()},
    }


def thresholds_by_fold(model, folds, language=""):
    """Return for each held-out row the threshold that the model takes from the other folds' rows."""

    def without(fold):
        others = replace(model.held_out, credible=model.held_out.credible & (folds != fold))
        return replace(model, held_out=others).threshold(RATE, language)

    return np.array([without(fold) for fold in range(FOLDS)])[folds]


def english(recipe, model):
    rows = [row for row in recipe.rows if row.in_benchmark]
    sites, recent, folds = (
        np.array([getattr(row, name) for row in rows]) for name in ("site", "recent", "fold")
    )
    misleading, (reached, found) = ~model.held_out.credible, held_out_scores(model)
    print("| score | AUC | recall at 2% false alarms |\n|---|---|---|")
    for name, scores in found.items():
        auc, caught = (with_interval(metric, misleading, scores, sites) for metric in (roc_auc_score, recall))
        print(f"| {name} | {auc} | {caught} |")
    flagged, by_both = (scores > thresholds_by_fold(model, folds) for scores in list(found.values())[:2])
    for name, own in {"credible": ~misleading, "recent": recent, "misleading": misleading}.items():
        print(f"{own.sum()} {name}: {flagged[own].mean():.1%} flagged, {reached[own].mean():.0%} go on")
    print(f"the cascade keeps {(flagged & by_both).sum()} of the {by_both.sum()} flags of both stages")
    print(f"calibration error: {calibration_error(misleading, expit(found['as shipped'])):.3f}", flush=True)


def types(recipe, model):
    typed = np.flatnonzero(np.isin(recipe.kinds, model.types))
    named = np.empty(len(typed), object)
    for fold in np.unique(recipe.folds):
        _, network = recipe.members(np.flatnonzero(recipe.trains & (recipe.folds != fold)))
        test = recipe.folds[typed] == fold
        classes = network.class_probabilities(take(recipe.data.features, typed[test]))
        named[test] = [model.type_of(take(classes, row)) for row in range(test.sum())]
    for name in model.types:
        own, called = recipe.kinds[typed] == name, named == name
        print(f"{own.sum()} {name}: {called[own].mean():.0%} named so, {own[called].mean():.0%} right")


def other_languages(recipe, model):
    folds, (_, found) = recipe.folds[recipe.tested(np.arange(len(recipe.rows)))], held_out_scores(model)
    names = "as shipped", *(f"{name} alone" for name in model.stages)
    print(f"| language | credible | misleading | AUC: {' | '.join(names)} | flagged: credible | misleading |")
    for language in model.scope.languages:
        own = model.held_out.languages == language
        misleading = ~model.held_out.credible[own]
        flagged = (found["as shipped"] > thresholds_by_fold(model, folds, language))[own]
        cells = [
            *(rows.sum() for rows in (~misleading, misleading)),
            *(f"{roc_auc_score(misleading, found[name][own]):.3f}" for name in names),
            *(f"{flagged[rows].mean():.1%}" for rows in (~misleading, misleading)),
        ]
        print(f"| {language} | {' | '.join(map(str, cells))} |")


def report(recipe, name):
    model = recipe.model(np.arange(len(recipe.rows)))
    print(f"{model.name}: {model.blend}")
    for table in {"default": [english, types], "multilingual": [other_languages], "large": [english]}[name]:
        table(recipe, model)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--factchecks", type=Path)
    parser.add_argument("--model", choices=NAMES, default="default")
    arguments = parser.parse_args()
    report(recipe_for(arguments.model, arguments.corpora, arguments.factchecks), arguments.model)


if __name__ == "__main__":
    main()
