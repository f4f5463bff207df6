"""The default model's whole recipe on publishers that it has not seen.

    python -m benchmarks.detector_folds CORPORA [--factchecks DIR]

Each fold is scored by a model whose members, weights, threshold and gate come from the other three folds
alone. Unlike `detector_quality`, this asks a taught network itself, and not its teacher.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import roc_auc_score

from benchmarks.detector_quality import RATE, log_odds_by_name, recall
from detector.members.protocol import signals_of, take
from detector.recipe import embedded
from detector.training.folds import out_of_fold
from detector.training.recipe.articles import read_articles
from detector.training.recipe.english import ENCODERS, EnglishRecipe


def with_interval(metric, misleading, scores, sites):
    """Return a metric with its 95% interval, from resampling publishers."""
    groups = [np.flatnonzero(sites == site) for site in np.unique(sites)]

    def on(drawn):
        rows = np.concatenate([groups[group] for group in drawn])
        return metric(misleading[rows], scores[rows])

    found = bootstrap([np.arange(len(groups))], on, n_resamples=500, method="percentile", random_state=0)
    return "{:.3f} ({:.3f} to {:.3f})".format(metric(misleading, scores), *found.confidence_interval)


def report(recipe):
    def predict(train, test):
        model = recipe.model(train)
        found = log_odds_by_name(model, signals_of(model.members, take(recipe.data.features, test)))
        return found | {"flagged": found["as shipped"] > model.threshold(RATE)}

    rows = recipe.in_benchmark
    found = {name: values[rows] for name, values in out_of_fold(recipe.folds, predict).items()}
    misleading, sites = recipe.misleading[rows], np.array([row.site for row in recipe.rows])[rows]
    flagged = found.pop("flagged")
    print(f"flagged: {flagged[~misleading].mean():.1%} and {flagged[misleading].mean():.1%}")
    print("| score | AUC | recall at 2% false alarms |\n|---|---|---|")
    for name, scores in found.items():
        auc, caught = (with_interval(metric, misleading, scores, sites) for metric in (roc_auc_score, recall))
        print(f"| {name} | {auc} | {caught} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--factchecks", type=Path)
    arguments = parser.parse_args()
    rows = read_articles(arguments.corpora, arguments.factchecks)
    report(EnglishRecipe(rows, embedded(rows, ENCODERS)))


if __name__ == "__main__":
    main()
