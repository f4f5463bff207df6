"""Train and calibrate an English model: the committee, then MisRoBÆRTa as taught by a probe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from detector import defaults
from detector.corpora import CREDIBLE, MISLEADING
from detector.encoders import DISTILBERT, EncoderSpec
from detector.members.committee import Committee
from detector.members.linear import Linear
from detector.members.misrobaerta import Architecture, MisRoBaerta, fit_misrobaerta
from detector.members.networks import Schedule
from detector.members.probe import Probe
from detector.members.protocol import BART, COMMITTEE, ROBERTA, WORDS, Signals, take
from detector.members.terms import WordHeads
from detector.scoring.calibration import Blend, HeldOut
from detector.scoring.model import Model
from detector.training.dataset import Embedded
from detector.training.folds import out_of_fold
from detector.training.recipe.articles import DOMAINS, TrainingArticle, count_by_corpus
from detector.training.teaching import LOG_ODDS_IN_A_MARGIN, teach

# RoBERTa carries the score, and 8 bits would move its flags.
ENCODERS = {
    COMMITTEE: replace(
        DISTILBERT,
        revision="12040accade4e8a0f71eabdb258fecc2e7e948be",
        max_tokens=256,
        layers=(4,),
        int8=True,
    ),
    ROBERTA: EncoderSpec(
        defaults.ROBERTA,
        revision="e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        layers=(5, 6, 7, 8),
        pooling="mean+neurons",
    ),
    BART: EncoderSpec(
        defaults.BART,
        revision="aadd2ab0ae0c8268c7c9693540e9904811f36177",
        max_tokens=256,
        layers=(2,),
        int8=True,
    ),
}
LARGE_ENCODERS = ENCODERS | {
    ROBERTA: EncoderSpec(
        "FacebookAI/roberta-large",
        revision="722cf37b1afa9454edce342e7895e588b6ff1d59",
        layers=(10, 12, 14),
        pooling="mean+neurons",
    )
}
_SCHEDULE = Schedule(epochs=12, patience=2)
# A domain's base model also learns from the other domains, whose rows count for this much.
_SHARE_OF_OTHER_DOMAINS = 0.25
# Fitting the credible rows more closely finds more at a low false-alarm rate.
_SHARE_OF_CREDIBLE_ROWS = 1.5
_SHARE_OF_MISLEADING_ROWS = 0.5
# Most rows beyond the benchmark repeat a publisher or a genre, and so teach less.
_SHARE_OF_MORE_ROWS = 0.5
# From celebrity news they would learn that the topic is credible.
_NOT_FOR_WORD_HEADS = "fakenewsnet_gossipcop"
# A feed-forward layer is four times as wide as its output, so the layers are a fifth of RoBERTa's columns.
_LAYERS_IN_COLUMNS = 5


@dataclass
class EnglishRecipe:
    """Builds models from some or all of `rows`, whose features are in `data`."""

    rows: Sequence[TrainingArticle]
    data: Embedded
    name: str = "default"
    units: int = 32
    teaching_steps: int = 4_000

    def __post_init__(self) -> None:
        self.classes = (CREDIBLE, *sorted({row.kind for row in self.rows} - {CREDIBLE}))
        self.labels = np.array([self.classes.index(row.kind) for row in self.rows])
        self.misleading = self.labels > 0
        self.folds = np.array([row.fold for row in self.rows])
        self.domains = np.array([list(DOMAINS).index(row.domain) for row in self.rows])
        self.in_benchmark = np.array([row.in_benchmark for row in self.rows])
        self.trains = np.array([row.trains for row in self.rows])
        self.shares = np.where(self.in_benchmark, 1, _SHARE_OF_MORE_ROWS)

    def model(self, chosen: np.ndarray) -> Model:
        """Return a model trained on the chosen rows, and calibrated on the benchmark's out of fold."""
        tested, training = chosen[self.in_benchmark[chosen]], chosen[self.trains[chosen]]

        def predict(_: np.ndarray, test: np.ndarray) -> Signals:
            return self.answers(training[self.folds[training] != self.folds[tested[test[0]]]], tested[test])

        signals, misleading = out_of_fold(self.folds[tested], predict), self.misleading[tested]
        members = self.committee(training), self.network(training)
        stages = {member.name: Blend.fit(signals, [member.name], misleading) for member in members}
        embeddings, languages = self.data.features[COMMITTEE][tested], np.full(len(tested), "")
        return Model(
            name=self.name,
            encoders=self.data.encoders,
            members=members,
            stages=stages,
            first_blend=stages[Committee.name],
            blend=Blend.fit(signals, list(stages), misleading),
            types=tuple(name for name in self.classes if name not in (CREDIBLE, MISLEADING)),
            held_out=HeldOut(signals, ~misleading, embeddings, self.domains[tested], languages).compact(),
            scope=self.data.scope,
            corpora=count_by_corpus(self.rows[row] for row in training),
        )

    def answers(self, train: np.ndarray, test: np.ndarray) -> Signals:
        """Return the signals for the rows `test`. The teacher answers for the network that it teaches."""
        features = take(self.data.features, test)
        taught = LOG_ODDS_IN_A_MARGIN * self.teacher(train).margins(features[ROBERTA])
        return self.committee(train).signals(features) | {MisRoBaerta.name: taught}

    def committee(self, rows: np.ndarray) -> Committee:
        """Return a committee that learns from the benchmark's embeddings, and the words of all rows."""

        def by_domain(own: np.ndarray) -> list[np.ndarray]:
            return [np.where(self.domains[own] == n, 1, _SHARE_OF_OTHER_DOMAINS) for n in range(len(DOMAINS))]

        worded = rows[[self.rows[row].corpus != _NOT_FOR_WORD_HEADS for row in rows]]
        sites = Counter(self.rows[row].site for row in worded)
        by_site = np.array([sites[self.rows[row].site] ** -0.5 for row in worded])
        shares = [own * self.shares[worded] * by_site / by_site.mean() for own in by_domain(worded)]
        words = WordHeads.fit(self.data.features[WORDS][worded], self.misleading[worded], shares)
        rows = rows[self.in_benchmark[rows]]
        embeddings = self.data.features[COMMITTEE][rows]
        heads = [Linear.fit(embeddings, self.misleading[rows], own) for own in by_domain(rows)]
        return Committee(
            dict(zip(DOMAINS, heads, strict=True)), Linear.fit(embeddings, self.domains[rows]), words
        )

    def teacher(self, rows: np.ndarray) -> Probe:
        """Return a probe of RoBERTa's layers and neurons."""
        by_class = np.where(self.misleading[rows], _SHARE_OF_MISLEADING_ROWS, _SHARE_OF_CREDIBLE_ROWS)
        return Probe.fit(
            self.data.features[ROBERTA][rows], self.misleading[rows], self.shares[rows] * by_class
        )

    def network(self, rows: np.ndarray) -> MisRoBaerta:
        """Return a network that learns the types from labels, and what is credible from the teacher."""
        features, labels = take(self.data.features, rows), self.labels[rows]
        network = fit_misrobaerta(
            features[BART],
            features[ROBERTA][:, : features[ROBERTA].shape[1] // _LAYERS_IN_COLUMNS],
            labels,
            weights=np.bincount(labels)[labels] ** -0.75,
            architecture=Architecture(self.units),
            schedule=_SCHEDULE,
        )
        network.labels = self.classes
        return teach(network, self.teacher(rows), features, self.teaching_steps)
