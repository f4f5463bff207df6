"""One linear head on a text's terms. Cascades in format 1 have it; newer committees read words themselves."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from detector.members.protocol import WORDS, Features, Signals, StoredMember
from detector.members.terms import tf_idf


@dataclass(frozen=True)
class Lexical:
    """A ridge regression on TF-IDF."""

    name: ClassVar[str] = "lexical"
    idf: np.ndarray
    weights: np.ndarray

    @property
    def reads(self) -> set[str]:
        return {WORDS}

    def signals(self, features: Features) -> Signals:
        return {self.name: tf_idf(features[WORDS], self.idf) @ self.weights}

    def store(self) -> StoredMember:
        return StoredMember({}, vars(self))

    @classmethod
    def restore(cls, stored: StoredMember) -> Self:
        return cls(**stored.arrays)
