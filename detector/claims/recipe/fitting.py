"""Fit the regressions that screen and score pairs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from detector.claims import ClaimIndex, NewsText, pairs
from detector.claims.heads import Evidence, Regression
from detector.claims.meaning import PairModels
from detector.claims.pairs import Pair
from detector.claims.recipe.data import LinkedText

_SHARED = ["names_missing", "claim_weight", "lead_best", "lead_whole"]
ANY_LANGUAGE = [*_SHARED, "names_found"]
SAME_LANGUAGE = [
    *_SHARED,
    "text_terms",
    "weight_in_three_sentences",
    "share_besides_names",
    "title_share",
    "headline_share",
]
EXAMINED = ["best", "relevance"]
# The labelled pairs are all in English, so they cannot show what a translated sentence is worth.
TRANSLATED = {"restated": 5.0}
# The share of credible articles that have a pair examined. It sets the cost of matching.
_EXAMINED_SHARE = 0.5
_EXAMINED_PAIRS = 3
# A claim this near to the linked one is likely another checker's wording of it, and so is no negative.
_SAME_CLAIM = 0.65


def fit(
    evidence: Sequence[Evidence],
    labels: Sequence[bool],
    names: Sequence[str],
    votes: Sequence[float] | None = None,
) -> Regression:
    """Return the logistic regression of the labels on the named measures."""
    rows = np.array([[each[name] for name in names] for each in evidence])
    scaler = StandardScaler().fit(rows)
    model = LogisticRegression(C=0.3, max_iter=1_000).fit(scaler.transform(rows), labels, votes)
    weights = model.coef_[0] / scaler.scale_
    bias = model.intercept_[0] - weights @ scaler.mean_
    return Regression(dict(zip(names, weights.round(3).tolist(), strict=True)), float(bias))


def passing(
    head: Regression, odds: Sequence[float], share: float, votes: Sequence[float] | None = None
) -> Regression:
    """Return the head shifted so that this share of its log odds `odds` is above 0."""
    bar = np.quantile(odds, 1 - share, method="inverted_cdf", weights=votes)
    return replace(head, bias=math.floor(1_000 * (head.bias - bar)) / 1_000)


def candidates(
    models: PairModels, texts: Sequence[NewsText], index: ClaimIndex, same_language: bool
) -> list[list[Pair]]:
    """Return each text's pairs with the claims in its own language, or with those in others."""
    found = (pairs.candidates(text, index) for text in pairs.read(models, texts))
    return [[pair for pair in own if pair.same_language == same_language] for own in found]


def label(linked: Sequence[LinkedText], found: list[list[Pair]]) -> dict[Pair, bool]:
    """Return whether each pair is one that people linked, leaving out those that they may have overlooked."""
    labels: dict[Pair, bool] = {}
    for text, own in zip(linked, found, strict=True):
        right = [pair for pair in own if pair.claim.claim.id in text.claims]
        wrong = [pair for pair in own if all(pair.vector @ each.vector < _SAME_CLAIM for each in right)]
        labels |= dict.fromkeys(wrong, False) | dict.fromkeys(right, True)
    return labels


def fit_screen(labels: dict[Pair, bool], names: Sequence[str], credible: list[list[Pair]]) -> Regression:
    screen = fit([pair.evidence for pair in labels], list(labels.values()), names)
    return passing(screen, best_odds(screen, credible), _EXAMINED_SHARE)


def fit_head(
    labels: dict[Pair, bool],
    names: Sequence[str],
    credible: list[list[Pair]],
    share: float,
    given: dict[str, float] | None = None,
) -> Regression:
    """Fit on the examined pairs, add the `given` weights, and let this share of credible articles match."""
    examined = [pair for pair in labels if "relevance" in pair.evidence]
    head = fit([pair.evidence for pair in examined], [labels[pair] for pair in examined], [*names, *EXAMINED])
    head = replace(head, weights=head.weights | (given or {}))
    return passing(head, best_odds(head, credible), share)


def examine(models: PairModels, screen: Regression, found: list[list[Pair]]) -> list[list[Pair]]:
    """Return the best few pairs of each text that pass the screen, with their dear evidence."""
    ranked = (sorted(own, key=lambda pair: screen(pair.evidence), reverse=True) for own in found)
    passed = [[pair for pair in own[:_EXAMINED_PAIRS] if screen(pair.evidence) > 0] for own in ranked]
    pairs.examine(models, [pair for own in passed for pair in own])
    return passed


def best_odds(head: Regression, found: list[list[Pair]]) -> list[float]:
    return [max((head(pair.evidence) for pair in own), default=-np.inf) for own in found]
