"""The models of the MisRoBÆRTa paper's Table 6, each as a function from a split to its probabilities."""

from collections.abc import Callable

import numpy as np
from torch import Tensor, nn

from detector.members.linear import Linear
from detector.members.misrobaerta import Architecture, fit_misrobaerta
from detector.members.networks import Schedule, fit_network, probabilities, seeded
from detector.papers.baselines.pretrained import Pretrained
from detector.papers.baselines.tfidf import TfIdf
from detector.papers.evaluation.splits import Split
from detector.papers.evaluation.study import Study

# Trains on a split, and returns a row for each test text with a column for each class of the study.
Contender = Callable[[Split], np.ndarray]


def misrobaerta(study: Study, bart: np.ndarray, roberta: np.ndarray, architecture: Architecture) -> Contender:
    def run(split: Split) -> np.ndarray:
        network = fit_misrobaerta(
            bart[split.known],
            roberta[split.known],
            np.unique(study.labels[split.known], return_inverse=True)[1],
            validation=np.searchsorted(split.known, split.validation),
            architecture=architecture,
            seed=split.seed,
            device=study.device,
        )
        return _with_every_class(study, split, network.predict_proba(bart[split.test], roberta[split.test]))

    return run


def linear_head(study: Study, embeddings: np.ndarray) -> Contender:
    def run(split: Split) -> np.ndarray:
        head = Linear.fit(embeddings[split.known], study.labels[split.known])
        return _with_every_class(study, split, head.probabilities(embeddings[split.test]))

    return run


def tfidf(study: Study) -> Contender:
    model = TfIdf(study.texts)
    return lambda split: _with_every_class(
        study, split, model.fit_predict(study.labels, split.known, split.test)
    )


def text_network(
    study: Study, build: Callable[[Pretrained, int], nn.Module], pretrained: Pretrained, schedule: Schedule
) -> Contender:
    def run(split: Split) -> np.ndarray:
        def forward(rows: np.ndarray) -> Tensor:
            return network([study.texts[row] for row in rows])

        with seeded(split.seed, study.device):
            network = build(pretrained, len(study.classes)).to(study.device)
            fit_network(network, forward, study.labels, split.train, split.validation, schedule)
        return probabilities(forward, split.test, schedule.batch_size)

    return run


def _with_every_class(study: Study, split: Split, known_classes: np.ndarray) -> np.ndarray:
    """Return probabilities for every class, with 0 for those that the training rows lack."""
    widened = np.zeros((len(split.test), len(study.classes)))
    widened[:, np.unique(study.labels[split.known])] = known_classes
    return widened
