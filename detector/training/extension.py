"""Teach a trained model one more domain, without its earlier corpora and without retraining its heads."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from detector.corpora import CREDIBLE, MISLEADING, Corpus
from detector.defaults import SMALLEST_CLASS
from detector.errors import DetectorError
from detector.members.committee import WORDS_SIGNAL, Committee
from detector.members.protocol import Signals, log_odds, signals_of
from detector.scoring.calibration import Blend, HeldOut
from detector.scoring.folder import load_model, prepare_folder, save_model
from detector.scoring.model import Model
from detector.scoring.verdict import Status
from detector.shipped import SHIPPED
from detector.text.languages import count_words, language_of
from detector.training.cleaning_cache import clean_all
from detector.training.dataset import Embedded, Progress, embed, require_classes
from detector.training.folds import FOLDS, out_of_fold, split_folds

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

    Each text teaches the model or companion that reads its language, if that gets enough of both classes.
    The threshold is set again, on held-out credible texts of the old domains and the new. `reviewed` says
    that the texts are mostly ones that a model flagged: its false alarms are no sample of ordinary
    reporting, so they do not count towards the threshold.
    """
    model = load_model(base or SHIPPED)
    models = model, *model.companions
    if not model.member(Committee):
        raise DetectorError(f"{base} has no committee, so no domain can be added to it.")
    if any(corpus.name in committee.heads for each in models if (committee := each.member(Committee))):
        raise DetectorError(f"The model already has a domain called {corpus.name}: choose another name.")
    require_classes(corpus, (CREDIBLE, MISLEADING))
    cleaned = clean_all(corpus.texts)
    languages = np.array([language_of(text, model.languages) for text in cleaned])
    # The other members stay as they are, so a new head cannot widen what they read.
    fixed_scope = reviewed or len(model.members) > 1
    if fixed_scope:
        _require_scope(model, corpus.name, cleaned, languages, reviewed)
    prepare_folder(out)

    def taught(own: Model) -> Model:
        rows = [row for row, language in enumerate(languages) if model.reader_of(language) is own]
        part = Corpus(corpus.name, [corpus.examples[row] for row in rows])
        if min(part.counts.get(label, 0) for label in (CREDIBLE, MISLEADING)) < SMALLEST_CLASS:
            return own
        data = embed(
            part.texts, own.encoders, words=True, device=device, encoders=encoders, progress=progress
        )
        extended = _with_domain(own, part, data, languages[rows], reviewed, seed)
        return extended if fixed_scope else replace(extended, scope=own.scope | data.scope)

    first, *companions = after = [taught(each) for each in models]
    if all(new is old for new, old in zip(after, models, strict=True)):
        raise DetectorError(
            f"{corpus.name} needs {SMALLEST_CLASS} texts of each class in the languages of one model: "
            + ", or ".join("/".join(each.scope.languages) for each in models)
            + "."
        )
    save_model(replace(first, companions=tuple(companions)), out)


def _require_scope(model: Model, name: str, texts: list[str], languages: np.ndarray, reviewed: bool) -> None:
    # A desk may have reviewed texts in a language that it switched on by calibrating it.
    any_language = reviewed and bool(model.companions)
    outside = sum(
        model.reader_of(language).scope.status(count_words(text), any_language or language in model.languages)
        is not Status.SCORED
        for text, language in zip(texts, languages, strict=True)
    )
    if outside > _MOST_OUT_OF_SCOPE * len(texts):
        raise DetectorError(
            f"The model cannot read {outside} of the {len(texts)} texts of {name}, since it needs "
            f"{model.scope.min_words} words or more in {' or '.join(model.languages)}: "
            "train a new model on them."
        )


def _with_domain(
    model: Model, corpus: Corpus, data: Embedded, languages: np.ndarray, reviewed: bool, seed: int
) -> Model:
    committee, old = model.member(Committee), model.held_out
    assert committee
    misleading, new_signals = np.array(corpus.labels) == MISLEADING, signals_of(model.members, data.features)

    # The old held-out rows and then the new ones, so that one pass over the folds scores both.
    is_new = np.repeat([False, True], [len(old.domains), len(corpus)])
    embeddings = np.concatenate([old.embeddings, committee.embeddings(data.features)])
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
            "weight": extended.source.probabilities(embeddings[test])[:, -1],
            "head": extended.heads[corpus.name].log_odds(embeddings[test]),
        }

    found = out_of_fold(np.append(np.arange(len(old.domains)) % FOLDS, split_folds(corpus, seed)), predict)
    weight, head, name = found["weight"], found["head"], f"head:{corpus.name}"
    # The old rows' texts are gone, so the old domains' reading of their words stands in for the new one's.
    base_model = expit(committee.head_share * head + signals.get(WORDS_SIGNAL, 0))
    signals[committee.name] = log_odds((1 - weight) * expit(signals[committee.name]) + weight * base_model)
    signals[name] = weight * head

    def with_head(blend: Blend) -> Blend:
        gain = _gain(blend(signals)[is_new], signals[name][is_new], misleading)
        return Blend({**blend.weights, name: gain}, blend.bias)

    credible = np.append(old.credible, ~misleading & (not reviewed))
    languages = np.append(old.languages, np.where(np.isin(languages, old.languages), languages, ""))
    extended = extend(np.arange(len(domains)))
    return replace(
        model,
        members=tuple(extended if member is committee else member for member in model.members),
        blend=with_head(model.blend),
        first_blend=model.first_blend and with_head(model.first_blend),
        stages=model.stages | {committee.name: with_head(model.stages[committee.name])},
        held_out=HeldOut(signals, credible, embeddings, domains, languages).compact(),
        corpora={**model.corpora, corpus.name: corpus.counts},
    )


def _gain(before: np.ndarray, head: np.ndarray, misleading: np.ndarray) -> float:
    """Return how much of the new head to add to the score: none, if held-out texts gain nothing by it.

    In a cascade the committee is one voice among several, and a new head would hardly be heard through it.
    """

    def loss(parameters: np.ndarray) -> float:
        # The shift takes up the corpus's own share of misleading texts, and is then dropped.
        gain, shift = parameters
        return float(np.logaddexp(0, np.where(misleading, -1, 1) * (before + gain * head + shift)).mean())

    return float(minimize(loss, [0, 0], bounds=[(0, _MOST_GAIN), (None, None)]).x[0])
