"""What the detector says of one text, and of the texts that a user trusts."""

from dataclasses import dataclass, field
from enum import StrEnum

# With fewer credible texts, even their highest score would let through more than 2% of others like them.
FEWEST_TO_CALIBRATE = 50


class Status(StrEnum):
    """Whether a text was scored, or why not."""

    SCORED = "scored"
    TOO_SHORT = "too_short"
    UNSUPPORTED_LANGUAGE = "unsupported_language"
    PARTIAL = "partial"


@dataclass(frozen=True, slots=True)
class Passage:
    """`text[start:end]` raised the score, by `weight` relative to the other passages."""

    start: int
    end: int
    weight: float


@dataclass(frozen=True, slots=True)
class Verdict:
    """A priority for review: how much a text resembles known misinformation, never that it is false."""

    status: Status
    model: str
    score: float | None = None
    flagged: bool = False
    domain: str | None = None
    domain_weights: dict[str, float] = field(default_factory=dict)
    type: str | None = None
    stages: dict[str, float] = field(default_factory=dict)
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True, slots=True)
class Calibration:
    """The log odds that one `model` gave to trusted texts in one language. They set its threshold."""

    language: str
    model: str
    log_odds: tuple[float, ...]
