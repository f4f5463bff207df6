"""The fitted weights that turn evidence into log odds."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from detector.claims import shipped

Evidence = dict[str, float]


@dataclass(frozen=True)
class Regression:
    """A logistic regression on named measures."""

    weights: dict[str, float]
    bias: float

    def __call__(self, evidence: Evidence) -> float:
        return self.bias + sum(weight * evidence[name] for name, weight in self.weights.items())


@dataclass(frozen=True)
class Heads:
    """The regressions of matching. Each is shifted so that it says yes above 0.

    The screens pick the pairs worth examining, and the next two say whether a pair is a match. The `meaning`
    ones serve a text and a claim in different languages. The rest tell a match's stance.
    """

    screen_words: Regression
    screen_meaning: Regression
    words: Regression
    meaning: Regression
    disputes: Regression
    reports: Regression
    verdict_probe: list[float]

    @classmethod
    def load(cls, path: Path = shipped.HEADS) -> Self:
        saved = json.loads(path.read_bytes())
        probe = saved.pop("verdict_probe")
        return cls(**{name: Regression(**head) for name, head in saved.items()}, verdict_probe=probe)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n")
