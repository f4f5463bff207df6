"""Run a model's members over cleaned texts, the cheap ones first."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from detector.encoders import Encoder
from detector.members.protocol import WORDS, Features, Signals, signals_of
from detector.scoring.model import Model
from detector.scoring.omissions import means_with_omissions, terms_with_omissions

Passages = tuple[str, ...]


@dataclass
class Assessment:
    """What the members made of one text. Each array is for the whole text, then without each passage."""

    features: Features = field(default_factory=dict)
    signals: Signals = field(default_factory=dict)
    log_odds: np.ndarray = field(default_factory=lambda: np.empty(0))


@dataclass
class Cascade:
    """A model on a device. `folder` is where its encoders are looked for before the model hub."""

    model: Model
    device: str
    folder: Path | None = None
    precision: torch.dtype | None = None

    @cached_property
    def encoders(self) -> dict[str, Encoder]:
        """The model's encoders by role, downloaded and loaded when first asked for."""
        return {
            role: Encoder(spec, device=self.device, encoders=self.folder, precision=self.precision)
            for role, spec in self.model.encoders.items()
        }

    def assess(self, texts: Sequence[Passages], gate: float = -np.inf) -> list[Assessment]:
        """Put each text through the first stage, and through the second unless it scores below `gate`."""
        assessments = [Assessment() for _ in texts]
        uncleared, waiting = list(zip(texts, assessments, strict=True)), self.model.members
        for blend in filter(None, (self.model.first_blend, self.model.blend)):
            members = [member for member in waiting if member.name in blend.weights]
            waiting = tuple(member for member in waiting if member.name not in blend.weights)
            for key in sorted({key for member in members for key in member.reads}):
                self._add_features(
                    key, [(text, each) for text, each in uncleared if key not in each.features]
                )
            for _, each in uncleared:
                each.signals |= signals_of(members, each.features)
                each.log_odds = blend(each.signals)
            uncleared = [(text, each) for text, each in uncleared if each.log_odds[0] >= gate]
        return assessments

    def _add_features(self, key: str, texts: list[tuple[Passages, Assessment]]) -> None:
        if key == WORDS:
            for text, assessment in texts:
                assessment.features[key] = terms_with_omissions(text)
        else:
            pooled = self.encoders[key].pool([text for text, _ in texts])
            for (_, assessment), (sums, counts) in zip(texts, pooled, strict=True):
                assessment.features[key] = means_with_omissions(sums, counts)
