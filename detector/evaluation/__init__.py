"""Both papers' tables from any corpora, each random split beside unseen publishers and a corpus left out."""

from detector.evaluation.committee import evaluate_committee
from detector.evaluation.misrobaerta import evaluate_ablation, evaluate_misrobaerta
from detector.evaluation.report import Report
from detector.evaluation.study import Study

__all__ = ["Report", "Study", "evaluate_ablation", "evaluate_committee", "evaluate_misrobaerta"]
