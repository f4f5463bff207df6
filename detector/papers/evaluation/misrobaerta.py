"""Table 6 of the MisRoBÆRTa paper, and its ablation (Tables 7 and 8)."""

import time
from collections.abc import Sequence
from dataclasses import astuple, replace
from itertools import product

import numpy as np

from detector.defaults import ROUNDS
from detector.encoders import EncoderSpec
from detector.members.misrobaerta import Architecture
from detector.papers.baselines import fakebert, finetuned
from detector.papers.baselines.pretrained import Pretrained
from detector.papers.evaluation import contenders
from detector.papers.evaluation.comparison import Outcomes, compare
from detector.papers.evaluation.metrics import Predictions, misrobaerta_scores
from detector.papers.evaluation.report import Evaluation, ResultTable
from detector.papers.evaluation.splits import holdout
from detector.papers.evaluation.study import Holdout, Study

_LAYERS = (1, 2, 3)
_ABLATION = [Architecture(*each) for each in product((128, 64, 32), (True, False), _LAYERS, _LAYERS, _LAYERS)]


def evaluate_misrobaerta(
    study: Study,
    *,
    bart: EncoderSpec,
    roberta: EncoderSpec,
    fakebert_on: EncoderSpec | None = None,
    fine_tune: Sequence[EncoderSpec] = (),
    fine_tune_epochs: int = finetuned.SCHEDULE.epochs,
    rounds: int = ROUNDS,
) -> Evaluation:
    """Compare MisRoBÆRTa with a linear head on its embeddings, TF-IDF, and the networks asked for."""
    networks = {}
    if fakebert_on:
        pretrained = Pretrained(fakebert_on, study.encoders)
        networks["FakeBERT"] = contenders.text_network(
            study, fakebert.FakeBert, pretrained, fakebert.SCHEDULE
        )
        study.settings["FakeBERT"] = f"{fakebert_on.name}, {pretrained.max_tokens} tokens"
    for spec in fine_tune:
        pretrained = Pretrained(spec, study.encoders)
        schedule = replace(finetuned.SCHEDULE, epochs=fine_tune_epochs)
        networks[spec.name] = contenders.text_network(study, finetuned.FineTuned, pretrained, schedule)
        study.settings[spec.name] = f"up to {fine_tune_epochs} epochs, {pretrained.max_tokens} tokens"
    embeddings = study.embed("BART", bart), study.embed("RoBERTa", roberta)
    models = {
        "MisRoBÆRTa": contenders.misrobaerta(study, *embeddings, Architecture()),
        "Linear head": contenders.linear_head(study, np.hstack(embeddings)),
        "TF-IDF": contenders.tfidf(study),
    }
    table, outcomes = _run("Table 6: classification results", study, models | networks, rounds)
    return compare("MisRoBÆRTa", study, [table], outcomes)


def evaluate_ablation(
    study: Study,
    *,
    bart: EncoderSpec,
    roberta: EncoderSpec,
    every_combination: bool = True,
    rounds: int = ROUNDS,
) -> Evaluation:
    """Evaluate the paper's 162 networks, or its final one and the 9 that differ from it in one setting."""
    embeddings = study.embed("BART", bart), study.embed("RoBERTa", roberta)
    models = {
        _name(architecture): contenders.misrobaerta(study, *embeddings, architecture)
        for architecture in _ABLATION
        if every_combination or np.not_equal(astuple(architecture), astuple(Architecture())).sum() <= 1
    }
    title = "Tables 7 and 8: cells, units, and layers in the BART, RoBERTa and ensemble branches"
    table, outcomes = _run(title, study, models, rounds)
    # A confusion matrix for each of so many networks would bury the table.
    return compare("MisRoBÆRTa's ablation", study, [table], outcomes, plots=False)


def _name(network: Architecture) -> str:
    cells = "BiLSTM" if network.bidirectional else "LSTM"
    return (
        f"{cells} {network.units}, {network.bart_layers}-{network.roberta_layers}-{network.ensemble_layers}"
    )


def _run(
    title: str, study: Study, models: dict[str, contenders.Contender], rounds: int
) -> tuple[ResultTable, Outcomes]:
    outcomes: Outcomes = {protocol: {} for protocol in study.protocols}
    scores = []
    for protocol in outcomes:
        for model, split in study.track(protocol, list(product(models, holdout(study, protocol, rounds)))):
            started, cpu_started = time.perf_counter(), time.process_time()
            outcome = Predictions(split, study.labels[split.test], models[model](split))
            times = {
                "Seconds": time.perf_counter() - started,
                "CPU seconds": time.process_time() - cpu_started,
            }
            outcomes[protocol].setdefault(model, []).append(outcome)
            if protocol is Holdout.RANDOM:
                scores.append((model, misrobaerta_scores(outcome) | times))
    note = (
        f"Percent: mean and standard deviation of stratified 64/16/20 splits (rounds: {rounds}). The times "
        "are those of one round's training and test, without the cached embeddings."
    )
    return ResultTable.of(title, note, scores), outcomes
