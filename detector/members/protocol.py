"""What every member of a model offers, so that the cascade and the model folder need know no kind of one."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from scipy.special import logit

# A matrix with a row for each text, under the role of the encoder that made it, or under WORDS.
Features = dict[str, Any]
# Log odds of being misleading, or something that rises with them, under a member's name.
Signals = dict[str, np.ndarray]
Arrays = dict[str, np.ndarray]

COMMITTEE, ROBERTA, BART, WORDS = "committee", "roberta", "bart", "words"


class StoredMember(NamedTuple):
    """A member as a model folder holds it: `settings` are in the manifest, and `arrays` in the weights."""

    settings: dict[str, Any]
    arrays: Arrays


class Member(Protocol):
    """A trained classifier. To add a kind, write its class and list it in `kinds.py`."""

    name: ClassVar[str]

    @property
    def reads(self) -> set[str]:
        """The keys of the features that it needs."""

    def signals(self, features: Features) -> Signals:
        """Return its answer for each text under its own name, and any partial answers under other names."""

    def store(self) -> StoredMember:
        """Return all that `restore` needs."""

    @classmethod
    def restore(cls, stored: StoredMember) -> Self:
        """Return the member that was stored, or raise `ValueError` if its parts do not fit."""


def signals_of(members: Iterable[Member], features: Features) -> Signals:
    """Return the signals of all the members."""
    return {name: values for member in members for name, values in member.signals(features).items()}


def take(features: Features, rows: np.ndarray) -> Features:
    """Return the features of some of the texts."""
    return {role: matrix[rows] for role, matrix in features.items()}


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Return log odds that are finite even where a member is sure."""
    return logit(np.clip(probabilities.astype(np.float64), 1e-7, 1 - 1e-7))


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    """Return the arrays, each named `prefix/name`."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """Return the arrays that are named `prefix/name`, by their `name`."""
    start = f"{prefix}/"
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}
