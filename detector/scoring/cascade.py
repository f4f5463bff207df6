"""Run a model's members over prepared texts, the cheap ones first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import sparse

from detector.encoders import Encoder
from detector.members.protocol import WORDS, Features, Member, Signals, signals_of
from detector.scoring.model import Model
from detector.scoring.omissions import means_with_omissions
from detector.scoring.preparation import PreparedText

# A call to a member costs more than a row does, and each text has up to 25 wide rows.
_TEXTS_IN_A_CALL = 16


@dataclass
class Assessment:
    """What the members made of one text. Each array is for the whole text, then without each passage.

    `embeddings` has each encoder's row for the whole text alone.
    """

    text: PreparedText
    embeddings: Features = field(default_factory=dict)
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

    def assess(self, texts: Sequence[PreparedText], gate: float = -np.inf) -> list[Assessment]:
        """Put each text through the first stage, and through the second unless it scores below `gate`."""
        assessments = uncleared = [Assessment(text) for text in texts]
        waiting = self.model.members
        for blend in filter(None, (self.model.first_blend, self.model.blend)):
            self._ask([member for member in waiting if member.name in blend.weights], uncleared)
            waiting = tuple(member for member in waiting if member.name not in blend.weights)
            for each in uncleared:
                each.log_odds = blend(each.signals)
            uncleared = [each for each in uncleared if each.log_odds[0] >= gate]
        return assessments

    def _ask(self, members: Sequence[Member], assessments: Sequence[Assessment]) -> None:
        """Add the members' signals to each assessment."""
        texts = [each.text for each in assessments]
        streams = {key: self._rows(key, texts) for member in members for key in member.reads}
        for first in range(0, len(texts), _TEXTS_IN_A_CALL):
            group = assessments[first : first + _TEXTS_IN_A_CALL]
            features = {
                key: (sparse.vstack if key == WORDS else np.vstack)(list(islice(rows, len(group))))
                for key, rows in streams.items()
            }
            signals = signals_of(members, features)
            bounds = np.cumsum([0, *(len(each.text.parts) + 1 for each in group)])
            for each, (start, end) in zip(group, pairwise(bounds), strict=True):
                each.signals |= {name: values[start:end] for name, values in signals.items()}
                each.embeddings |= {key: features[key][[start]] for key in features.keys() - {WORDS}}

    def _rows(self, key: str, texts: Sequence[PreparedText]) -> Iterator[Any]:
        """Yield each text's features of one kind: a row for the whole, and one without each passage."""
        if key == WORDS:
            return (text.terms for text in texts)
        return (means_with_omissions(*each) for each in self.encoders[key].pool([t.parts for t in texts]))
