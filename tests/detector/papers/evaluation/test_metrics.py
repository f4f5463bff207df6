import numpy as np
import pytest

from detector.papers.evaluation.metrics import Predictions, committee_scores, curves, misrobaerta_scores
from detector.papers.evaluation.report import ResultTable

# 3 true negatives, 1 false positive, 1 false negative, 1 true positive.
SCORES = np.array([0.1, 0.1, 0.1, 0.7, 0.3, 0.9])
OUTCOME = Predictions(None, np.array([0, 0, 0, 0, 1, 1]), np.column_stack([1 - SCORES, SCORES]))


def test_the_committee_papers_metrics():
    assert committee_scores(OUTCOME) == pytest.approx(
        {
            "Balanced accuracy": 62.5,
            "F1": 200 / 3,
            "G-mean": 100 * (0.75 * 0.5) ** 0.5,
            "Precision": 200 / 3,
            "Recall": 200 / 3,
        }
    )


def test_micro_and_macro_averages():
    outcome = Predictions(None, np.array([0, 0, 1, 2]), np.eye(3)[[0, 1, 1, 1]])
    assert misrobaerta_scores(outcome) == pytest.approx(
        {
            "Accuracy": 50,
            "Micro precision": 50,
            "Macro precision": 400 / 9,
            "Micro recall": 50,
            "Macro recall": 50,
        }
    )


def test_curves_pool_the_splits():
    found = curves([OUTCOME, OUTCOME])
    assert found.confusion == [[6, 2], [2, 2]]
    assert found.auc == pytest.approx(7 / 8)
    assert (found.roc[0], found.roc[-1]) == ([0, 0], [1, 1])
    assert found.calibration == [[0.1, 0], [0.3, 1], [0.7, 0], [0.9, 1]]


def test_a_table_gathers_the_splits():
    table = ResultTable.of("title", "note", [("a", {"x": 80}), ("a", {"x": 90}), ("b", {"y": 1})])
    assert (str(table.rows["a"]["x"]), str(table.rows["b"]["y"])) == ("85.0 ± 5.0", "1.0")
    assert table.columns == ["x", "y"]
