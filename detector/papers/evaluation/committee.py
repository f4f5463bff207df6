"""Tables 2 to 4 and Figure 4 of the committee paper."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np
from scipy.special import expit

from detector.corpora import CREDIBLE, MISLEADING
from detector.encoders import DISTILBERT, EncoderSpec
from detector.errors import DetectorError
from detector.members.committee import Committee
from detector.members.linear import Linear
from detector.papers.baselines.tfidf import TfIdf
from detector.papers.baselines.voting import hard_vote, soft_vote
from detector.papers.evaluation.comparison import Outcomes, compare
from detector.papers.evaluation.metrics import Predictions, balanced_accuracy, committee_scores, source_scores
from detector.papers.evaluation.report import Evaluation, ResultTable
from detector.papers.evaluation.splits import Split, cross_validation
from detector.papers.evaluation.study import Holdout, Study

_METHOD = "Percent: mean and standard deviation of 5x2 cross-validation."


def evaluate_committee(study: Study, encoder: EncoderSpec = DISTILBERT) -> Evaluation:
    """Return the committee paper's tables, with each of the study's corpora as a domain."""
    for corpus in study.corpora:
        if corpus.counts.keys() != {CREDIBLE, MISLEADING} or min(corpus.counts.values()) < 2:
            found = " and ".join(f"{count} {label}" for label, count in corpus.counts.items())
            raise DetectorError(
                f"{corpus.name} has {found} texts, and a head needs several of both classes: "
                "put it in one folder with a corpus that has the other."
            )
    embeddings = study.embed("encoder", encoder)
    tfidf = TfIdf(study.texts)
    outcomes: Outcomes = {protocol: {} for protocol in study.protocols}
    committees = []
    for protocol in study.protocols:
        for split in study.track(protocol, cross_validation(study, protocol)):
            if not (domains := _domains(study, embeddings, split)):
                continue
            committee = Committee.fit(domains)
            if protocol is Holdout.RANDOM:
                committees.append((split, committee))
            tested = embeddings[split.test]
            heads = expit(committee.head_log_odds(tested))
            pooled = Linear.fit(embeddings[split.known], study.labels[split.known])
            for model, scores in {
                "Committee": expit(committee.signals({committee.encoder: tested})[committee.name]),
                "Pooled model": pooled.probabilities(tested)[:, 1],
                "Hard voting": hard_vote(heads),
                "Soft voting": soft_vote(heads),
                "TF-IDF": tfidf.fit_predict(study.labels, split.known, split.test)[:, 1],
            }.items():
                outcomes[protocol].setdefault(model, []).append(_outcome(study, split, scores))
    tables = [*_parts_tables(study, embeddings, committees), _table_4(study, outcomes[Holdout.RANDOM])]
    return compare("The committee", study, tables, outcomes)


def _domains(study: Study, embeddings: np.ndarray, split: Split) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Return the training rows of each domain that still has both classes once the test rows are out."""
    rows = {
        corpus.name: split.known[study.domains[split.known] == domain]
        for domain, corpus in enumerate(study.corpora)
    }
    return {
        name: (embeddings[own], study.labels[own])
        for name, own in rows.items()
        if len(np.unique(study.labels[own])) == 2
    }


def _outcome(study: Study, split: Split, scores: np.ndarray) -> Predictions:
    return Predictions(split, study.labels[split.test], np.column_stack([1 - scores, scores]))


def _by_domain(study: Study, outcome: Predictions) -> Iterator[tuple[str, Predictions]]:
    for domain, corpus in enumerate(study.corpora):
        yield corpus.name, outcome.where(study.domains == domain)


def _parts_tables(
    study: Study, embeddings: np.ndarray, committees: list[tuple[Split, Committee]]
) -> list[ResultTable]:
    own, crossed, sources = [], [], []
    for split, committee in committees:
        tested = embeddings[split.test]
        for head, scores in zip(committee.domains, expit(committee.head_log_odds(tested)).T, strict=True):
            on = dict(_by_domain(study, _outcome(study, split, scores)))
            own.append((head, committee_scores(on[head])))
            crossed.append((head, {name: balanced_accuracy(outcome) for name, outcome in on.items()}))
        source = Predictions(split, study.domains[split.test], committee.source.probabilities(tested))
        sources += list(source_scores(source, committee.domains).items())
    return [
        ResultTable.of("Table 2: each head on its own corpus", _METHOD, own),
        ResultTable.of(
            "Figure 4: balanced accuracy across corpora",
            "Trained on the row's corpus and tested on the column's.",
            crossed,
            heat=True,
        ),
        ResultTable.of("Table 3: the source classifier", _METHOD, sources),
    ]


def _table_4(study: Study, models: dict[str, list[Predictions]]) -> ResultTable:
    def scores(outcome: Predictions) -> dict[str, float]:
        within = fmean(balanced_accuracy(part) for _, part in _by_domain(study, outcome))
        return committee_scores(outcome) | {"Within domains": within}

    return ResultTable.of(
        "Table 4: the committee and its baselines",
        f'{_METHOD} "Within domains" is the mean of their balanced accuracies, which gives no credit for '
        "knowing that a corpus is mostly of one class.",
        ((model, scores(outcome)) for model, rounds in models.items() for outcome in rounds),
    )
