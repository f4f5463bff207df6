"""What the recipes share: the weight of each row, the committee, the probe, and calibration out of fold."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from detector.corpora import CREDIBLE
from detector.members.committee import Committee
from detector.members.linear import Linear
from detector.members.probe import Probe
from detector.members.protocol import WORDS, Member, Signals, signals_of, take
from detector.members.terms import WordHeads
from detector.scoring.model import Model
from detector.training.dataset import Embedded
from detector.training.folds import out_of_fold
from detector.training.recipe.articles import DOMAINS, TrainingArticle

# A domain's base model also learns from the other domains, whose rows count for this much.
_SHARE_OF_OTHER_DOMAINS = 0.25
# Fitting the credible rows more closely finds more at a low false-alarm rate.
_SHARE_OF_CREDIBLE_ROWS = 1.5
_SHARE_OF_MISLEADING_ROWS = 0.5
# From celebrity news the word heads would learn that the topic is credible.
_NOT_FOR_WORD_HEADS = "fakenewsnet_gossipcop"


@dataclass
class Recipe(ABC):
    """Builds models from some or all of `rows`, whose features are in `data`. Rows go by their numbers."""

    rows: Sequence[TrainingArticle]
    data: Embedded

    def __post_init__(self) -> None:
        self.misleading = np.array([row.kind != CREDIBLE for row in self.rows])
        self.folds = np.array([row.fold for row in self.rows])
        self.in_benchmark = np.array([row.in_benchmark for row in self.rows])
        self.trains = np.array([row.trains for row in self.rows])
        self.shares = np.ones(len(self.rows))

    @abstractmethod
    def model(self, chosen: np.ndarray) -> Model:
        """Return a model that is trained on the chosen rows, and calibrated on them out of fold."""

    @abstractmethod
    def members(self, rows: np.ndarray) -> tuple[Member, ...]:
        """Return the members, trained on these rows."""

    def held_out_signals(self, training: np.ndarray, tested: np.ndarray) -> Signals:
        """Return the signals for each tested row, from members that were trained on the other folds."""

        def predict(_: np.ndarray, test: np.ndarray) -> Signals:
            others = training[self.folds[training] != self.folds[tested[test[0]]]]
            return signals_of(self.members(others), take(self.data.features, tested[test]))

        return out_of_fold(self.folds[tested], predict)

    def domains(self, rows: np.ndarray) -> np.ndarray:
        """Return the number of each row's domain."""
        return np.array([list(DOMAINS).index(self.rows[row].domain) for row in rows])

    def committee(self, rows: np.ndarray, source: Linear, encoder: str) -> Committee:
        """Return a committee whose base models read both an encoder's features and the words."""
        embeddings, misleading = self.data.features[encoder][rows, : source.width], self.misleading[rows]
        domains = source.probabilities(embeddings).argmax(1)
        by_domain = [
            self.shares[rows] * np.where(domains == n, 1, _SHARE_OF_OTHER_DOMAINS)
            for n in range(len(DOMAINS))
        ]
        heads = [Linear.fit(embeddings, misleading, shares) for shares in by_domain]
        sites = Counter(self.rows[row].site for row in rows)
        by_site = np.array([sites[self.rows[row].site] ** -0.5 for row in rows])
        by_site *= [self.rows[row].corpus != _NOT_FOR_WORD_HEADS for row in rows]
        words = WordHeads.fit(
            self.data.features[WORDS][rows], misleading, [own * by_site / by_site.mean() for own in by_domain]
        )
        return Committee(dict(zip(DOMAINS, heads, strict=True)), source, words, encoder)

    def probe(self, rows: np.ndarray, features: np.ndarray) -> Probe:
        """Return a probe of these rows' features."""
        by_class = np.where(self.misleading[rows], _SHARE_OF_MISLEADING_ROWS, _SHARE_OF_CREDIBLE_ROWS)
        return Probe.fit(features, self.misleading[rows], self.shares[rows] * by_class)
