"""What identifies an embedding."""

from dataclasses import dataclass
from typing import Literal

from detector import defaults


@dataclass(frozen=True)
class EncoderSpec:
    """A checkpoint, by its name on the hub or its folder, and how a text's tokens become one vector.

    `layers` counts the encoder's layers from 1; their means are joined, and deeper layers are never loaded.
    Empty means the model's own output, which for BART is its last decoder layer.
    `mean+neurons` appends the mean activations of the feed-forward neurons in those `layers`.
    `int8` lets a processor that is faster so compute in 8 bits, where a model has been checked to bear it.
    `revision`, `model_type` and `fingerprint` are filled in on loading, so that a saved model meets the
    very weights that it was trained on.
    """

    name: str
    revision: str | None = None
    max_tokens: int = defaults.MAX_TOKENS
    layers: tuple[int, ...] = ()
    pooling: Literal["mean", "mean+neurons"] = "mean"
    int8: bool = False
    model_type: str | None = None
    fingerprint: str | None = None


DISTILBERT = EncoderSpec(defaults.DISTILBERT)
