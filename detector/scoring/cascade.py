"""Run a model's stages over cleaned texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from detector.encoders import Encoder
from detector.members.ensemble import COMMITTEE, WORDS, Features, Signals
from detector.scoring.model import Model
from detector.scoring.omissions import means_with_omissions, terms_with_omissions

Passages = tuple[str, ...]


@dataclass(frozen=True)
class Assessment:
    """What the stages made of one text. Each array is for the whole text, then without each passage."""

    features: Features
    signals: Signals
    log_odds: np.ndarray


class Cascade:
    """A model with its encoders loaded."""

    def __init__(
        self, model: Model, device: str, encoders: Path | None = None, precision: torch.dtype | None = None
    ) -> None:
        self.model = model
        self.encoders = {
            role: Encoder(spec, device=device, encoders=encoders, precision=precision)
            for role, spec in model.encoders.items()
        }

    def read(self, texts: Sequence[Passages], gate: float = -np.inf) -> list[Assessment]:
        """Put each text through the first stage, and through the second unless it scores below `gate`."""
        members, first_blend = self.model.members, self.model.first_blend
        features: list[Features] = [
            {WORDS: terms_with_omissions(t)} if members.lexical else {} for t in texts
        ]
        readings: dict[int, Assessment] = {}
        uncleared = list(range(len(texts)))
        stages = [(list(self.encoders), self.model.blend)]
        if first_blend:
            later = [role for role in self.encoders if role != COMMITTEE]
            stages = [([COMMITTEE], first_blend), (later, self.model.blend)]
        for roles, blend in stages:
            for role in roles:
                pooled = self.encoders[role].pool([texts[index] for index in uncleared])
                for index, (sums, counts) in zip(uncleared, pooled, strict=True):
                    features[index][role] = means_with_omissions(sums, counts)
            for index in uncleared:
                signals = members.signals(features[index])
                readings[index] = Assessment(features[index], signals, blend(signals))
            uncleared = [index for index in uncleared if readings[index].log_odds[0] >= gate]
        return list(readings.values())
