"""A trained model: everything but the encoders' own weights."""

import math
from dataclasses import dataclass
from typing import TypeVar

from detector.corpora import CREDIBLE, MISLEADING
from detector.encoders import EncoderSpec
from detector.members.protocol import Member
from detector.scoring.calibration import Blend, HeldOut, gate_for, threshold_for, threshold_for_few
from detector.scoring.scope import Scope
from detector.scoring.verdict import FEWEST_TO_CALIBRATE

AnyMember = TypeVar("AnyMember", bound=Member)


@dataclass(frozen=True)
class Model:
    """Members, and the blends that turn their signals into log odds.

    `blend` gives the score, and `stages` each member's own. In a cascade, `first_blend` scores with the
    members that go first. `types` are the classes that a verdict may name, `corpora` counts the training
    rows by corpus and class, and `companions` are the models that read other languages. A model that was
    loaded from a folder has a `version`.
    """

    name: str
    encoders: dict[str, EncoderSpec]
    members: tuple[Member, ...]
    blend: Blend
    stages: dict[str, Blend]
    held_out: HeldOut
    scope: Scope
    corpora: dict[str, dict[str, int]]
    first_blend: Blend | None = None
    types: tuple[str, ...] = ()
    companions: tuple["Model", ...] = ()
    version: str = ""

    def member(self, kind: type[AnyMember]) -> AnyMember | None:
        """Return the member of that kind, if the model has one."""
        return next((member for member in self.members if isinstance(member, kind)), None)

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages that it reads, itself or through a companion."""
        return tuple(language for model in (self, *self.companions) for language in model.scope.languages)

    def reader_of(self, language: str) -> "Model":
        """Return the model that reads a language. One that none was measured on goes to the last."""
        models = self, *self.companions
        return next((model for model in models if language in model.scope.languages), models[-1])

    def threshold(self, false_alarm_rate: float, language: str = "") -> float:
        """Return the log odds above which a text is flagged.

        A language's own sample may come from a few sober outlets, so it can only raise the common threshold.
        """
        scores, own = self.blend(self.held_out.signals), self.held_out.credible_in(language)
        common = threshold_for(scores[self.held_out.credible], false_alarm_rate)
        if not language or own.sum() < FEWEST_TO_CALIBRATE:
            return common
        return max(common, threshold_for_few(scores[own], false_alarm_rate))

    def gate(self, threshold: float) -> float:
        """Return the first stage's log odds below which a text is cleared without the second."""
        if not self.first_blend:
            return -math.inf
        signals = self.held_out.signals
        return gate_for(self.first_blend(signals), self.blend(signals), self.held_out.credible, threshold)

    def type_of(self, classes: dict[str, float]) -> str | None:
        """Return the type that the network finds likelier than all the others together."""
        typed = sum(share for name, share in classes.items() if name not in (CREDIBLE, MISLEADING))
        return next((name for name in self.types if classes.get(name, 0) > typed / 2), None)
