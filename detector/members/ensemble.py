"""The classifiers of a model, and the signal that each gives."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit

from detector.corpora import CREDIBLE
from detector.members.committee import Committee
from detector.members.lexical import Lexical
from detector.members.misrobaerta import MisRoBaerta
from detector.members.probe import Probe

# A matrix with a row for each text, under the role of the encoder that made it, or under WORDS.
Features = dict[str, Any]
# Log odds of being misleading, or something that rises with them, under a member's name.
Signals = dict[str, np.ndarray]

COMMITTEE, ROBERTA, BART, WORDS = "committee", "roberta", "bart", "words"


def take(features: Features, rows: np.ndarray) -> Features:
    """Return the features of some of the texts."""
    return {role: matrix[rows] for role, matrix in features.items()}


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Finite even for a member that is sure."""
    return logit(np.clip(probabilities.astype(np.float64), 1e-7, 1 - 1e-7))


@dataclass(frozen=True)
class Members:
    """The first stage is `committee` and `lexical`, the second `network` and `probe`. Any may be absent.

    `classes` names the network's outputs.
    """

    committee: Committee | None = None
    lexical: Lexical | None = None
    network: MisRoBaerta | None = None
    probe: Probe | None = None
    classes: tuple[str, ...] = ()

    def signals(self, features: Features) -> Signals:
        """Ask each member whose features are at hand."""
        signals = {}
        if self.committee:
            signals["committee"] = log_odds(self.committee.probabilities(features[COMMITTEE]))
            weights = self.committee.source_probabilities(features[COMMITTEE])
            for weight, (domain, head) in zip(weights.T, self.committee.heads.items(), strict=True):
                signals[f"head:{domain}"] = weight * head.log_odds(features[COMMITTEE])
        if self.lexical:
            signals["lexical"] = self.lexical.margins(features[WORDS])
        if self.network and ROBERTA in features:
            signals["misrobaerta"] = -log_odds(self.class_probabilities(features)[CREDIBLE])
        if self.probe and ROBERTA in features:
            signals["probe"] = self.probe.margins(features[ROBERTA])
        return signals

    def class_probabilities(self, features: Features) -> dict[str, np.ndarray]:
        """The network's answer, by class."""
        if not self.network or ROBERTA not in features:
            return {}
        # RoBERTa's neurons, which follow its layers, are for the probe alone.
        layers = features[ROBERTA][:, : len(self.network.roberta_input.mean)]
        probabilities = self.network.predict_proba(features[BART], layers)
        return dict(zip(self.classes, probabilities.T, strict=True))
