"""The fitted weights that turn evidence into log odds."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

Evidence = dict[str, float]

SHIPPED_HEADS = Path(__file__).with_name("heads.json")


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
    ones serve a text and a claim in different languages. The last two tell a match's stance.
    """

    screen_words: Regression
    screen_meaning: Regression
    words: Regression
    meaning: Regression
    disputes: Regression
    reports: Regression

    @classmethod
    def load(cls, path: Path = SHIPPED_HEADS) -> Self:
        return cls(**{name: Regression(**head) for name, head in json.loads(path.read_bytes()).items()})

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n")
