"""Teach a trained model one more domain, without its earlier corpora and without retraining its heads."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from detector.corpora import CREDIBLE, MISLEADING, Corpus
from detector.errors import DetectorError
from detector.members.committee import Committee
from detector.members.ensemble import COMMITTEE, Signals, log_odds
from detector.scoring.calibration import Blend, HeldOut
from detector.scoring.folder import SHIPPED, load_model, prepare_folder, save_model
from detector.scoring.scope import Scope
from detector.scoring.verdict import Status
from detector.training.cleaning_cache import clean_all
from detector.training.dataset import FOLDS, Progress, embed, out_of_fold, require_classes, split_folds

_MOST_GAIN = 2.0
_MOST_OUT_OF_SCOPE = 0.1


def add_domain(
    corpus: Corpus,
    out: Path,
    *,
    base: Path | None = None,
    reviewed: bool = False,
    seed: int = 0,
    device: str = "auto",
    encoders: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Save in `out` the model in `base`, by default the shipped one, with a new head trained on `corpus`.

    The threshold is set again, on held-out credible texts of the old domains and the new. `reviewed` says
    that the texts are mostly ones that a model flagged: its false alarms are no sample of ordinary
    reporting, so they do not count towards the threshold.
    """
    model, _ = load_model(base or SHIPPED)
    if not (committee := model.members.committee):
        raise DetectorError(f"{base} has no committee, so no domain can be added to it.")
    if corpus.name in committee.heads:
        raise DetectorError(f"The model already has a domain called {corpus.name}: choose another name.")
    require_classes(corpus, (CREDIBLE, MISLEADING))
    # A cascade's other members stay as they are, so a new head cannot widen what it reads.
    fixed_scope = reviewed or model.first_blend is not None
    if fixed_scope:
        _require_scope(corpus, model.scope)
    prepare_folder(out)
    words = model.members.lexical is not None
    data = embed(
        corpus.texts, model.encoders, words=words, device=device, encoders=encoders, progress=progress
    )
    old, misleading = model.held_out, np.array(corpus.labels) == MISLEADING
    new_signals = model.members.signals(data.features)

    # The old held-out rows and then the new ones, so that one pass over the folds scores both.
    is_new = np.repeat([False, True], [len(old.domains), len(corpus)])
    embeddings = np.concatenate([old.embeddings, data.features[COMMITTEE]])
    domains = np.append(old.domains, np.full(len(corpus), len(committee.heads)))
    labels = np.append(np.zeros(len(old.domains), dtype=bool), misleading)
    signals = {name: np.append(values, new_signals[name]) for name, values in old.signals.items()}

    def extend(rows: np.ndarray) -> Committee:
        earlier = {name: embeddings[rows[domains[rows] == n]] for n, name in enumerate(committee.domains)}
        own = rows[is_new[rows]]
        return committee.with_domain(corpus.name, embeddings[own], labels[own], earlier)

    def predict(train: np.ndarray, test: np.ndarray) -> Signals:
        extended = extend(train)
        return {
            "weight": extended.source_probabilities(embeddings[test])[:, -1],
            "head": extended.heads[corpus.name].log_odds(embeddings[test]),
        }

    found = out_of_fold(np.append(np.arange(len(old.domains)) % FOLDS, split_folds(corpus, seed)), predict)
    weight, head, name = found["weight"], found["head"], f"head:{corpus.name}"
    signals["committee"] = log_odds((1 - weight) * expit(signals["committee"]) + weight * expit(head))
    signals[name] = weight * head

    def with_head(blend: Blend) -> Blend:
        gain = _gain(blend(signals)[is_new], signals[name][is_new], misleading)
        return Blend({**blend.weights, name: gain}, blend.bias)

    credible = np.append(old.credible, ~misleading & (not reviewed))
    extended = replace(
        model,
        members=replace(model.members, committee=extend(np.arange(len(domains)))),
        blend=with_head(model.blend),
        first_blend=model.first_blend and with_head(model.first_blend),
        held_out=HeldOut(signals, credible, embeddings, domains).compact(),
        scope=model.scope if fixed_scope else model.scope | data.scope,
        corpora={**model.corpora, corpus.name: corpus.counts},
    )
    save_model(extended, out)


def _require_scope(corpus: Corpus, scope: Scope) -> None:
    outside = sum(scope.status(text) is not Status.SCORED for text in clean_all(corpus.texts))
    if outside > _MOST_OUT_OF_SCOPE * len(corpus):
        raise DetectorError(
            f"The model cannot read {outside} of the {len(corpus)} texts of {corpus.name}, since it needs "
            f"{scope.min_words} words or more in {' or '.join(scope.languages)}: train a new model on them."
        )


def _gain(before: np.ndarray, head: np.ndarray, misleading: np.ndarray) -> float:
    """Find how much of the new head to add to the score: none, if held-out texts gain nothing by it.

    In a cascade the committee is one voice among several, and a new head would hardly be heard through it.
    """

    def loss(parameters: np.ndarray) -> float:
        # The shift takes up the corpus's own share of misleading texts, and is then dropped.
        gain, shift = parameters
        return float(np.logaddexp(0, np.where(misleading, -1, 1) * (before + gain * head + shift)).mean())

    return float(minimize(loss, [0, 0], bounds=[(0, _MOST_GAIN), (None, None)]).x[0])
