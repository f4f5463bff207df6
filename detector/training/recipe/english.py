"""Train and calibrate an English model: the committee, then MisRoBÆRTa as taught by a probe."""

from dataclasses import dataclass, replace

import numpy as np

from detector import defaults
from detector.corpora import CREDIBLE, MISLEADING
from detector.encoders import DISTILBERT, EncoderSpec
from detector.members.committee import Committee
from detector.members.linear import Linear
from detector.members.misrobaerta import Architecture, MisRoBaerta
from detector.members.protocol import BART, COMMITTEE, ROBERTA
from detector.scoring.calibration import Blend, HeldOut
from detector.scoring.model import Model
from detector.training.recipe.articles import count_by_corpus
from detector.training.recipe.common import Recipe
from detector.training.teaching import Teacher, teach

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
ROBERTA_LARGE = EncoderSpec(
    "FacebookAI/roberta-large",
    revision="722cf37b1afa9454edce342e7895e588b6ff1d59",
    layers=(10, 12, 14),
    pooling="mean+neurons",
)
# Most rows beyond the benchmark repeat a publisher or a genre, and so teach less.
_SHARE_OF_MORE_ROWS = 0.5


@dataclass
class EnglishRecipe(Recipe):
    """The benchmark's rows calibrate the model, and all rows teach it.

    With `early_exit`, the committee clears texts before MisRoBÆRTa reads them, which trades AUC for speed.
    """

    name: str = "shipped"
    early_exit: bool = True
    units: int = 16
    teaching_steps: int = 2_000

    def __post_init__(self) -> None:
        super().__post_init__()
        self.shares = np.where(self.in_benchmark, 1, _SHARE_OF_MORE_ROWS)
        self.kinds = np.array([row.kind for row in self.rows])

    def model(self, chosen: np.ndarray) -> Model:
        tested, training = chosen[self.in_benchmark[chosen]], chosen[self.trains[chosen]]
        signals, misleading = self.held_out_signals(training, tested), self.misleading[tested]
        members = _, network = self.members(training)
        stages = {member.name: Blend.fit(signals, [member.name], misleading) for member in members}
        embeddings, languages = self.data.features[COMMITTEE][tested], np.full(len(tested), "")
        return Model(
            name=self.name,
            encoders=self.data.encoders,
            members=members,
            stages=stages,
            first_blend=stages[Committee.name] if self.early_exit else None,
            blend=Blend.fit(signals, list(stages), misleading),
            types=network.labels[1:],
            held_out=HeldOut(signals, ~misleading, embeddings, self.domains(tested), languages).compact(),
            scope=self.data.scope,
            corpora=count_by_corpus(self.rows[row] for row in training),
        )

    def members(self, rows: np.ndarray) -> tuple[Committee, MisRoBaerta]:
        own = rows[self.in_benchmark[rows]]
        source = Linear.fit(self.data.features[COMMITTEE][own], self.domains(own))
        return self.committee(rows, source, COMMITTEE), self.network(rows)

    def network(self, rows: np.ndarray) -> MisRoBaerta:
        """Return MisRoBÆRTa, as taught by a probe and a classifier of types that learn from the labels."""
        # A slow encoder may have read only the first rows, which are the benchmark's.
        rows = rows[rows < len(self.data.features[ROBERTA])]
        bart, roberta = (self.data.features[role][rows] for role in (BART, ROBERTA))
        both, typed = np.hstack([bart, roberta]), ~np.isin(self.kinds[rows], [CREDIBLE, MISLEADING])
        teacher = Teacher(self.probe(rows, both), Linear.fit(both[typed], self.kinds[rows][typed]))
        network = teach(teacher, bart, roberta, Architecture(self.units), self.teaching_steps)
        network.labels = CREDIBLE, *np.unique(self.kinds[rows][typed]).tolist()
        return network
