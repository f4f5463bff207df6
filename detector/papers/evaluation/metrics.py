"""The papers' metrics, all from scikit-learn, under the papers' names."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve

from detector.papers.evaluation.report import Curves
from detector.papers.evaluation.splits import Split

BALANCED_ACCURACY = "Balanced accuracy"


@dataclass(frozen=True)
class Predictions:
    """What a model said of a split's test rows: a probability for each class."""

    split: Split
    labels: np.ndarray
    probabilities: np.ndarray

    @property
    def predicted(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)

    def where(self, mask: np.ndarray) -> "Predictions":
        """Return the predictions for the rows that `mask`, a flag for each row of the study, selects."""
        kept = mask[self.split.test]
        return Predictions(self.split, self.labels[kept], self.probabilities[kept])


def balanced_accuracy(outcome: Predictions) -> float:
    """Return the mean recall of the classes that the test rows have."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return 100 * metrics.balanced_accuracy_score(outcome.labels, outcome.predicted)


def committee_scores(outcome: Predictions) -> dict[str, float]:
    """Return percentages. As in the paper, F1, precision and recall are weighted by the classes' sizes."""
    precision, recall, f1 = _averaged(outcome, "weighted")
    recalls = metrics.recall_score(
        outcome.labels, outcome.predicted, labels=np.unique(outcome.labels), average=None
    )
    return {
        BALANCED_ACCURACY: balanced_accuracy(outcome),
        "F1": f1,
        "G-mean": 100 * recalls.prod() ** (1 / len(recalls)),
        "Precision": precision,
        "Recall": recall,
    }


def source_scores(outcome: Predictions, domains: list[str]) -> dict[str, dict[str, float]]:
    """Return the rows of the committee paper's Table 3, where the labels are domains."""
    precision, recall, f1 = _averaged(outcome, None)
    rows = {
        name: {"F1": f1[index], "Precision": precision[index], "Recall": recall[index]}
        for index, name in enumerate(domains)
    }
    return rows | {"All domains": {"Accuracy": _accuracy(outcome)} | committee_scores(outcome)}


def misrobaerta_scores(outcome: Predictions) -> dict[str, float]:
    """Return the columns of the MisRoBÆRTa paper's Table 6, as percentages."""
    micro, macro = _averaged(outcome, "micro"), _averaged(outcome, "macro")
    return {
        "Accuracy": _accuracy(outcome),
        "Micro precision": micro[0],
        "Macro precision": macro[0],
        "Micro recall": micro[1],
        "Macro recall": macro[1],
    }


def curves(outcomes: list[Predictions]) -> Curves:
    """Return the plots of all the splits together.

    Of many classes, the ROC curve takes each against the rest, and the calibration curve the likeliest.
    """
    labels = np.concatenate([outcome.labels for outcome in outcomes])
    probabilities = np.concatenate([outcome.probabilities for outcome in outcomes]).clip(0, 1)
    classes, predicted = np.arange(probabilities.shape[1]), probabilities.argmax(axis=1)
    if len(classes) == 2:
        ranked = calibrated = labels == 1, probabilities[:, 1]
    else:
        ranked = (labels[:, None] == classes).ravel(), probabilities.ravel()
        calibrated = labels == predicted, probabilities.max(axis=1)
    observed, promised = calibration_curve(*calibrated, n_bins=10)
    roc, auc = [], None
    if len(np.unique(ranked[0])) == 2:
        false_alarms, found, _ = metrics.roc_curve(*ranked)
        shown = np.unique(np.linspace(0, len(found) - 1, 200).astype(int))
        roc, auc = _points(false_alarms[shown], found[shown]), metrics.auc(false_alarms, found)
    confusion = metrics.confusion_matrix(labels, predicted, labels=classes)
    return Curves(confusion.tolist(), roc, auc, _points(promised, observed))


def _points(x: np.ndarray, y: np.ndarray) -> list[list[float]]:
    return np.column_stack([x, y]).round(4).tolist()


def _accuracy(outcome: Predictions) -> float:
    return 100 * metrics.accuracy_score(outcome.labels, outcome.predicted)


def _averaged(outcome: Predictions, average: str | None) -> np.ndarray:
    """Return precision, recall and F1, as percentages."""
    scores = metrics.precision_recall_fscore_support(
        outcome.labels, outcome.predicted, average=average, zero_division=0
    )
    return 100 * np.array(scores[:3])
