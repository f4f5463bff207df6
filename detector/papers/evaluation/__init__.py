"""Both papers' tables from any corpora, each random split beside unseen publishers and a corpus left out."""

from detector.papers.evaluation.committee import evaluate_committee
from detector.papers.evaluation.misrobaerta import evaluate_ablation, evaluate_misrobaerta
from detector.papers.evaluation.report import Evaluation
from detector.papers.evaluation.study import Study

__all__ = ["Evaluation", "Study", "evaluate_ablation", "evaluate_committee", "evaluate_misrobaerta"]
