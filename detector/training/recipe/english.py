"""Train and calibrate the shipped model's members."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from detector import defaults
from detector.corpora import CREDIBLE, MISLEADING
from detector.encoders import DISTILBERT, EncoderSpec
from detector.members.committee import Committee
from detector.members.ensemble import BART, COMMITTEE, ROBERTA, WORDS, Members, take
from detector.members.lexical import Lexical
from detector.members.misrobaerta import Architecture, fit_misrobaerta
from detector.members.networks import Schedule
from detector.members.probe import Probe
from detector.scoring.calibration import Blend, HeldOut
from detector.scoring.model import Model
from detector.training.dataset import Embedded, embed, out_of_fold
from detector.training.recipe.articles import DOMAINS, TrainingArticle, read_rows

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
ARCHITECTURE = Architecture(units=32)
SCHEDULE = Schedule(epochs=12, patience=2)
FIRST_STAGE = ["committee", "lexical"]
SECOND_STAGE = ["misrobaerta", "probe"]
# Fitting the credible rows more closely finds more at a low false-alarm rate.
_SHARE_OF_CREDIBLE_ROWS = 1.5
_SHARE_OF_MISLEADING_ROWS = 0.5
# Most rows beyond the benchmark repeat a publisher or a genre, and so teach less.
_SHARE_OF_MORE_ROWS = 0.5
# From celebrity news it would learn that the topic is credible.
_NOT_FOR_THE_LEXICAL_HEAD = "fakenewsnet_gossipcop"
# A feed-forward layer is four times as wide as its output, so the layers are a fifth of RoBERTa's columns.
_LAYERS_IN_COLUMNS = 5


class Recipe:
    """Builds models from some or all of `rows`, whose features are in `data`."""

    def __init__(self, rows: Sequence[TrainingArticle], data: Embedded) -> None:
        self.rows, self.data = rows, data
        self.classes = (CREDIBLE, *sorted({row.kind for row in rows} - {CREDIBLE}))
        self.labels = np.array([self.classes.index(row.kind) for row in rows])
        self.misleading = self.labels > 0
        self.folds = np.array([row.fold for row in rows])
        self.domains = np.array([list(DOMAINS).index(row.domain) for row in rows])
        self._fitted: dict[bytes, Members] = {}

    @classmethod
    def read(cls, corpora: Path) -> Self:
        """Read and encode the corpora in a folder."""
        rows = read_rows(corpora)
        return cls(rows, embed([row.text for row in rows], ENCODERS, words=True, progress=_report))

    def model(self, chosen: np.ndarray) -> Model:
        """Train on the chosen rows, and calibrate on those of the benchmark, each out of its fold."""
        signals = out_of_fold(
            self.folds[chosen],
            lambda train, test: self.members(chosen[train]).signals(take(self.data.features, chosen[test])),
        )
        in_benchmark = np.array([self.rows[row].in_benchmark for row in chosen])
        signals = {name: values[in_benchmark] for name, values in signals.items()}
        rows = chosen[in_benchmark]
        corpora: dict[str, Counter[str]] = {}
        for row in (self.rows[number] for number in self._training(chosen)):
            corpora.setdefault(row.corpus, Counter())[row.kind] += 1
        return Model(
            name="shipped",
            encoders=self.data.encoders,
            members=self.members(chosen),
            first_blend=Blend.fit(signals, FIRST_STAGE, self.misleading[rows]),
            second_blend=Blend.fit(signals, SECOND_STAGE, self.misleading[rows]),
            blend=Blend.fit(signals, FIRST_STAGE + SECOND_STAGE, self.misleading[rows]),
            types=tuple(name for name in self.classes if name not in (CREDIBLE, MISLEADING)),
            held_out=HeldOut(
                signals, ~self.misleading[rows], self.data.features[COMMITTEE][rows], self.domains[rows]
            ).compact(),
            scope=self.data.scope,
            corpora={name: dict(counts) for name, counts in sorted(corpora.items())},
        )

    def members(self, chosen: np.ndarray) -> Members:
        """Train each member on the chosen rows, once for each choice."""
        if chosen.tobytes() not in self._fitted:
            self._fitted[chosen.tobytes()] = self._fit(self._training(chosen))
        return self._fitted[chosen.tobytes()]

    def _training(self, chosen: np.ndarray) -> np.ndarray:
        return chosen[[self.rows[row].trains for row in chosen]]

    def _fit(self, rows: np.ndarray) -> Members:
        features, misleading = take(self.data.features, rows), self.misleading[rows]
        own = {name: self.domains[rows] == number for number, name in enumerate(DOMAINS)}
        sites = Counter(self.rows[row].site for row in rows)
        by_site = np.array([sites[self.rows[row].site] ** -0.5 for row in rows])
        shares = np.array([1 if self.rows[row].in_benchmark else _SHARE_OF_MORE_ROWS for row in rows])
        by_class = np.where(misleading, _SHARE_OF_MISLEADING_ROWS, _SHARE_OF_CREDIBLE_ROWS)
        lexical = np.array([self.rows[row].corpus != _NOT_FOR_THE_LEXICAL_HEAD for row in rows])
        roberta, labels = features[ROBERTA], self.labels[rows]
        return Members(
            committee=Committee.fit(
                {name: (features[COMMITTEE][r], misleading[r]) for name, r in own.items()}
            ),
            lexical=Lexical.fit(features[WORDS], misleading, lexical * shares * by_site / by_site.mean()),
            network=fit_misrobaerta(
                features[BART],
                roberta[:, : roberta.shape[1] // _LAYERS_IN_COLUMNS],
                labels,
                weights=np.bincount(labels)[labels] ** -0.75,
                architecture=ARCHITECTURE,
                schedule=SCHEDULE,
            ),
            probe=Probe.fit(roberta, misleading, shares * by_class),
            classes=self.classes,
        )


def _report(encoder: str, done: int, total: int) -> None:
    print(f"{encoder}: {done:,} of {total:,}", end="\r" if done < total else "\n", file=sys.stderr)
