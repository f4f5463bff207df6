"""Train the committee and MisRoBÆRTa as their papers publish them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from detector import defaults
from detector.corpora import CREDIBLE, MISLEADING, Corpus
from detector.encoders import DISTILBERT, EncoderSpec
from detector.encoders.devices import choose_device
from detector.errors import DetectorError
from detector.members.committee import Committee
from detector.members.misrobaerta import Architecture, fit_misrobaerta
from detector.members.networks import Schedule
from detector.members.protocol import BART, COMMITTEE, ROBERTA, Signals, take
from detector.scoring.calibration import Blend, HeldOut
from detector.scoring.folder import prepare_folder, save_model
from detector.scoring.model import Model
from detector.training.dataset import Progress, embed, require_classes
from detector.training.folds import out_of_fold, split_folds

ROBERTA_BASE = EncoderSpec(defaults.ROBERTA)
BART_BASE = EncoderSpec(defaults.BART)
# With one step in an epoch, training on a small corpus would stop early before it has learnt anything.
_FEWEST_STEPS_IN_AN_EPOCH = 4


def train_committee(
    corpora: Sequence[Corpus],
    out: Path,
    *,
    encoder: EncoderSpec = DISTILBERT,
    seed: int = 0,
    device: str = "auto",
    encoders: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Train a committee with a domain for each corpus, calibrate it out of fold, and save it in `out`."""
    names = [corpus.name for corpus in corpora]
    if not names or len(set(names)) < len(names):
        raise DetectorError("A committee needs one corpus or more, each with a name of its own.")
    for corpus in corpora:
        require_classes(corpus, (CREDIBLE, MISLEADING))
    prepare_folder(out)
    texts = [text for corpus in corpora for text in corpus.texts]
    data = embed(texts, {COMMITTEE: encoder}, device=device, encoders=encoders, progress=progress)
    embeddings = data.features[COMMITTEE]
    misleading = np.array([label == MISLEADING for corpus in corpora for label in corpus.labels])
    domains = np.repeat(np.arange(len(corpora)), [len(corpus) for corpus in corpora])

    def fit(rows: np.ndarray) -> Committee:
        own = {name: rows[domains[rows] == number] for number, name in enumerate(names)}
        return Committee.fit({name: (embeddings[r], misleading[r]) for name, r in own.items()})

    def predict(train: np.ndarray, test: np.ndarray) -> Signals:
        return fit(train).signals(take(data.features, test))

    signals = out_of_fold(np.concatenate([split_folds(corpus, seed) for corpus in corpora]), predict)
    blend = Blend.fit(signals, [Committee.name], misleading)
    model = Model(
        name="committee",
        encoders=data.encoders,
        members=(fit(np.arange(len(texts))),),
        blend=blend,
        stages={Committee.name: blend},
        held_out=HeldOut(signals, ~misleading, embeddings, domains, np.full(len(texts), "")).compact(),
        scope=data.scope,
        corpora={corpus.name: corpus.counts for corpus in corpora},
    )
    save_model(model, out)


def train_misrobaerta(
    corpora: Sequence[Corpus],
    out: Path,
    *,
    roberta: EncoderSpec = ROBERTA_BASE,
    bart: EncoderSpec = BART_BASE,
    architecture: Architecture | None = None,
    seed: int = 0,
    device: str = "auto",
    encoders: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Train MisRoBÆRTa on the pooled corpora and save it in `out`.

    One class must be `credible` or `reliable`; the others are the types that it can name. A quarter of the
    texts decide when to stop and calibrate the score.
    """
    examples = [example for corpus in corpora for example in corpus.examples]
    examples = [replace(e, label=CREDIBLE) if e.label == "reliable" else e for e in examples]
    pooled = Corpus(" with ".join(corpus.name for corpus in corpora), examples)
    classes = (CREDIBLE, *(sorted(set(pooled.labels) - {CREDIBLE}) or [MISLEADING]))
    require_classes(pooled, classes)
    prepare_folder(out)
    specs = {ROBERTA: roberta, BART: bart}
    data = embed(pooled.texts, specs, device=device, encoders=encoders, progress=progress)
    labels = np.array([classes.index(label) for label in pooled.labels])
    unseen = np.flatnonzero(split_folds(pooled, seed) == 0)
    network = fit_misrobaerta(
        data.features[BART],
        data.features[ROBERTA],
        labels,
        validation=unseen,
        architecture=architecture,
        schedule=Schedule(batch_size=min(Schedule.batch_size, len(pooled) // _FEWEST_STEPS_IN_AN_EPOCH + 1)),
        seed=seed,
        device=choose_device(device),
    )
    network.labels = classes
    signals, credible = network.signals(take(data.features, unseen)), labels[unseen] == 0
    blend = Blend.fit(signals, [network.name], ~credible)
    model = Model(
        name="misrobaerta",
        encoders=data.encoders,
        members=(network,),
        blend=blend,
        stages={network.name: blend},
        held_out=HeldOut(
            signals, credible, np.empty((len(unseen), 0)), np.zeros_like(unseen), np.full(len(unseen), "")
        ).compact(),
        scope=data.scope,
        corpora={corpus.name: corpus.counts for corpus in corpora},
        types=tuple(name for name in classes if name not in (CREDIBLE, MISLEADING)),
    )
    save_model(model, out)
