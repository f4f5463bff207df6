"""From what the members made of a text to a verdict with its reasons."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from detector.members.committee import Committee
from detector.members.misrobaerta import MisRoBaerta
from detector.scoring.cascade import Assessment
from detector.scoring.model import Model
from detector.scoring.verdict import Passage, Status, Verdict
from detector.text.passages import CleanedPassage

_REASONS = 3


def explain(model: Model, version: str, assessment: Assessment, threshold: float, shift: float) -> Verdict:
    """Return a verdict whose passages are numbered, not yet placed: a reprint has them at other offsets.

    `threshold` is on the model's own log odds, and `shift` moves those to the scale that is shown.
    """
    whole, signals = assessment.embeddings, assessment.signals
    log_odds = float(assessment.log_odds[0])
    flagged = log_odds > threshold
    weights, classes = {}, {}
    if committee := model.member(Committee):
        weights = dict(zip(committee.domains, committee.domain_weights(whole)[0].tolist(), strict=True))
    if (
        (network := model.member(MisRoBaerta))
        and network.name in signals
        and (flagged or log_odds + shift > 0)
    ):
        classes = {name: float(share[0]) for name, share in network.class_probabilities(whole).items()}
    return Verdict(
        Status.SCORED,
        version,
        score=float(expit(log_odds + shift)),
        flagged=flagged,
        domain=max(weights, key=weights.__getitem__, default=None),
        domain_weights=weights,
        type=model.type_of(classes),
        stages={
            name: float(expit(own(signals)[0] + shift))
            for name, own in model.stages.items()
            if name in signals
        },
        passages=_numbered(log_odds - assessment.log_odds[1:]),
    )


def placed(verdict: Verdict, text: list[CleanedPassage]) -> Verdict:
    """Return a copy of a verdict of `explain`, with the offsets in this text of its best passages."""
    passages = [Passage(*span, each.weight) for each in verdict.passages if (span := text[each.start].span)]
    return replace(
        verdict,
        passages=tuple(passages[:_REASONS]),
        domain_weights=dict(verdict.domain_weights),
        stages=dict(verdict.stages),
    )


def _numbered(drops: np.ndarray) -> tuple[Passage, ...]:
    """Return the passages without which the score drops, by number, each with its share of all such drops."""
    raising = np.maximum(drops, 0)
    best = [int(number) for number in np.argsort(-raising) if raising[number] > 0]
    return tuple(Passage(number, number, float(raising[number] / raising.sum())) for number in best)
