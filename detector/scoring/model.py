"""A trained model: everything but the encoders' own weights."""

from dataclasses import dataclass

from detector.corpora import CREDIBLE, MISLEADING
from detector.encoders import EncoderSpec
from detector.members.ensemble import Members
from detector.scoring.calibration import Blend, HeldOut, gate_for, threshold_for
from detector.scoring.scope import Scope


@dataclass(frozen=True)
class Model:
    """`blend` gives the score. A cascade also has a blend of each stage's signals alone.

    `types` are the classes of the network that a verdict may name. `corpora` counts the training rows by
    corpus and class.
    """

    name: str
    encoders: dict[str, EncoderSpec]
    members: Members
    blend: Blend
    held_out: HeldOut
    scope: Scope
    corpora: dict[str, dict[str, int]]
    first_blend: Blend | None = None
    second_blend: Blend | None = None
    types: tuple[str, ...] = ()

    def threshold(self, false_alarm_rate: float) -> float:
        """The log odds above which a text is flagged."""
        return threshold_for(self.blend(self.held_out.signals)[self.held_out.credible], false_alarm_rate)

    def gate(self, false_alarm_rate: float) -> float:
        """The first stage's log odds below which a text is cleared without the second."""
        first, final = (
            (blend or self.blend)(self.held_out.signals) for blend in (self.first_blend, self.blend)
        )
        return gate_for(first, final, self.held_out.credible, self.threshold(false_alarm_rate))

    def type_of(self, classes: dict[str, float]) -> str | None:
        """Name the type that the network finds likelier than all the others together."""
        typed = sum(share for name, share in classes.items() if name not in (CREDIBLE, MISLEADING))
        return next((name for name in self.types if classes.get(name, 0) > typed / 2), None)
