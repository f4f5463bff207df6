"""Train and calibrate the model for other languages: a committee and a probe on one multilingual encoder."""

from dataclasses import dataclass, replace

import numpy as np

from detector.encoders import EncoderSpec
from detector.members.committee import Committee
from detector.members.linear import Linear
from detector.members.probe import Probe
from detector.scoring.calibration import Blend, HeldOut
from detector.scoring.model import Model
from detector.training.recipe.articles import count_by_corpus
from detector.training.recipe.common import Recipe

ENCODER = "multilingual"
ENCODERS = {
    ENCODER: EncoderSpec(
        "FacebookAI/xlm-roberta-base",
        revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
        max_tokens=256,
        layers=(5, 6, 7, 8),
        pooling="mean+neurons",
    )
}
# Each layer gives its output, and four times as many neurons. The committee reads the first output alone.
_COLUMNS_IN_A_LAYER = 5
_ENGLISH_ROWS_FOR_ONE_KEPT = 8


@dataclass
class MultilingualRecipe(Recipe):
    """The benchmark's English rows teach the domains. Each other language in `rows` is measured and read."""

    def tested(self, chosen: np.ndarray) -> np.ndarray:
        """Return the rows to hold out. Some are English, as an added domain needs samples of the others."""
        english = chosen[self.in_benchmark[chosen]]
        return np.append(english[::_ENGLISH_ROWS_FOR_ONE_KEPT], chosen[~self.in_benchmark[chosen]])

    def model(self, chosen: np.ndarray) -> Model:
        tested, training = self.tested(chosen), chosen[self.trains[chosen]]
        signals, misleading = self.held_out_signals(training, tested), self.misleading[tested]
        members = committee, _ = self.members(training)
        embeddings = committee.embeddings(self.data.features)[tested]
        domains = committee.source.probabilities(embeddings).argmax(1)
        domains[self.in_benchmark[tested]] = self.domains(tested[self.in_benchmark[tested]])
        languages = np.array([self.rows[row].language for row in tested])
        return Model(
            name=ENCODER,
            encoders=self.data.encoders,
            members=members,
            stages={member.name: Blend.fit(signals, [member.name], misleading) for member in members},
            blend=Blend.fit(signals, [member.name for member in members], misleading),
            held_out=HeldOut(signals, ~misleading, embeddings, domains, languages).compact(),
            scope=replace(self.data.scope, languages=tuple(sorted(set(languages.tolist()) - {"en"}))),
            corpora=count_by_corpus(self.rows[row] for row in training),
        )

    def members(self, rows: np.ndarray) -> tuple[Committee, Probe]:
        features, english = self.data.features[ENCODER], rows[self.in_benchmark[rows]]
        layer = features.shape[1] // (_COLUMNS_IN_A_LAYER * len(self.data.encoders[ENCODER].layers))
        source = Linear.fit(features[english, :layer], self.domains(english))
        return self.committee(rows, source, ENCODER), replace(
            self.probe(rows, features[rows]), encoder=ENCODER
        )
