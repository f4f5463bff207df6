"""The part of a report that both papers' evaluations share: the same models under each protocol."""

from collections.abc import Iterator

from detector.papers.evaluation.metrics import Predictions, balanced_accuracy, curves
from detector.papers.evaluation.report import Evaluation, ResultTable
from detector.papers.evaluation.study import Holdout, Study

# By protocol, then by model, then by split.
Outcomes = dict[Holdout, dict[str, list[Predictions]]]

_IMPOSSIBLE = {
    Holdout.RANDOM: "there are too few texts",
    Holdout.PUBLISHERS: "it needs a publisher or url column, and several publishers in each class",
    Holdout.CORPUS: "it needs another corpus that has two classes",
}


def compare(
    title: str, study: Study, tables: list[ResultTable], outcomes: Outcomes, *, plots: bool = True
) -> Evaluation:
    """Return a report of a paper's `tables`, followed by how the models fare on what they have not seen."""
    beside = ResultTable.of(
        "Balanced accuracy beside the random split",
        "Only texts that name their publisher can be tested as unseen. A corpus left out is scored on the "
        "classes that it has.",
        _beside(study, outcomes),
    )
    left_out = ResultTable.of(
        "Balanced accuracy on each corpus left out",
        "Trained on all the other corpora.",
        (
            (model, {outcome.split.name: balanced_accuracy(outcome)})
            for model, rounds in outcomes.get(Holdout.CORPUS, {}).items()
            for outcome in rounds
        ),
    )
    return Evaluation(
        title,
        study.settings,
        study.classes,
        corpora={corpus.name: corpus.counts for corpus in study.corpora},
        notes=[f'No test of "{each}": {_IMPOSSIBLE[each]}.' for each in outcomes if not outcomes[each]],
        tables=[table for table in (*tables, beside, left_out) if table.rows],
        curves={
            protocol.value: {model: curves(rounds) for model, rounds in models.items()}
            for protocol, models in outcomes.items()
            if models and plots
        },
    )


def _beside(study: Study, outcomes: Outcomes) -> Iterator[tuple[str, dict[str, float]]]:
    named = study.publishers != ""
    for protocol, models in outcomes.items():
        for model, rounds in models.items():
            for outcome in rounds:
                yield model, {protocol.capitalize(): balanced_accuracy(outcome)}
                if protocol is Holdout.RANDOM and not named.all() and named[outcome.split.test].any():
                    yield model, {"Random split, named publishers": balanced_accuracy(outcome.where(named))}
