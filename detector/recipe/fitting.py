"""Train and calibrate the shipped model's members."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from detector.calibration import Blend, HeldOut
from detector.committee import Committee
from detector.corpora import CREDIBLE
from detector.dataset import Embedded, embed, out_of_fold
from detector.encoders import DISTILBERT
from detector.lexical import Lexical
from detector.members import COMMITTEE, WORDS, Members, take
from detector.model import Model
from detector.recipe.rows import DOMAINS, Row, read_rows

ENCODERS = {COMMITTEE: replace(DISTILBERT, layers=(4,))}


class Recipe:
    """Builds models from some or all of the folds of `rows`, whose features are in `data`."""

    def __init__(self, rows: Sequence[Row], data: Embedded) -> None:
        self.rows, self.data = rows, data
        self.misleading = np.array([row.kind != CREDIBLE for row in rows])
        self.folds = np.array([row.fold for row in rows])
        self.domains = np.array([list(DOMAINS).index(row.domain) for row in rows])
        self._fitted: dict[bytes, Members] = {}

    @classmethod
    def read(cls, corpora: Path) -> Self:
        """Read and encode the corpora in a folder."""
        rows = [row for row in read_rows(corpora) if row.in_benchmark]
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
        for row in (self.rows[number] for number in chosen if self.rows[number].trains):
            corpora.setdefault(row.corpus, Counter())[row.kind] += 1
        return Model(
            name="shipped",
            encoders=self.data.encoders,
            members=self.members(chosen),
            blend=Blend.fit(signals, ["committee", "lexical"], self.misleading[rows]),
            held_out=HeldOut(
                signals, ~self.misleading[rows], self.data.features[COMMITTEE][rows], self.domains[rows]
            ).compact(),
            scope=self.data.scope,
            corpora={name: dict(counts) for name, counts in sorted(corpora.items())},
        )

    def members(self, chosen: np.ndarray) -> Members:
        """Train each member on the chosen rows, once for each choice."""
        if chosen.tobytes() not in self._fitted:
            self._fitted[chosen.tobytes()] = self._fit(chosen[[self.rows[row].trains for row in chosen]])
        return self._fitted[chosen.tobytes()]

    def _fit(self, rows: np.ndarray) -> Members:
        features, misleading = take(self.data.features, rows), self.misleading[rows]
        sites = Counter(self.rows[row].site for row in rows)
        shares = np.array([sites[self.rows[row].site] ** -0.5 for row in rows])
        own = {name: self.domains[rows] == number for number, name in enumerate(DOMAINS)}
        return Members(
            Committee.fit({name: (features[COMMITTEE][r], misleading[r]) for name, r in own.items()}),
            Lexical.fit(features[WORDS], misleading, shares / shares.mean()),
        )


def _report(encoder: str, done: int, total: int) -> None:
    print(f"{encoder}: {done:,} of {total:,}", end="\r" if done < total else "\n", file=sys.stderr)
