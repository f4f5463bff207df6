"""MisRoBÆRTa (Truică and Apostol, arXiv 2304.07759): BiLSTM-CNN branches on BART and RoBERTa embeddings."""

from dataclasses import asdict, dataclass
from typing import ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from detector.corpora import CREDIBLE
from detector.members.networks import Forward, Schedule, fit_network, probabilities, seeded
from detector.members.protocol import BART, ROBERTA, Features, Signals, StoredMember, log_odds

FILTERS = 64
DROPOUT = 0.2
VALIDATION_SHARE = 0.2


@dataclass(frozen=True)
class Architecture:
    """The settings that the paper's ablation varies. The defaults are its final network."""

    units: int = 128
    bidirectional: bool = True
    bart_layers: int = 2
    roberta_layers: int = 1
    ensemble_layers: int = 1


class OneStepLSTM(nn.LSTM):
    """An LSTM over a sequence of length 1, written out: the general kernel takes nearly twice as long."""

    def forward(self, values: Tensor) -> Tensor:  # type: ignore[override]
        directions = []
        # The first step starts from a state of zeros, so recurrent weights and forget gate change nothing.
        for weight, _, bias, recurrent_bias in self.all_weights:
            input_gate, _, cell, output_gate = linear(values, weight, bias + recurrent_bias).chunk(4, dim=1)
            directions.append(output_gate.sigmoid() * (input_gate.sigmoid() * cell.tanh()).tanh())
        return torch.cat(directions, dim=1)


class Branch(nn.Module):
    """[Bi]LSTM layers over a sequence of length 1, whose output is then convolved as one channel."""

    def __init__(self, width: int, layers: int, architecture: Architecture) -> None:
        super().__init__()
        recurrent = architecture.units * (2 if architecture.bidirectional else 1)
        # Keras drops a layer's inputs. The `dropout=` of nn.LSTM would leave those of the first alone.
        self.dropout = nn.Dropout(DROPOUT)
        self.lstms = nn.ModuleList(
            OneStepLSTM(size, architecture.units, bidirectional=architecture.bidirectional)
            for size in [width] + [recurrent] * (layers - 1)
        )
        # The paper's kernel of 128 is half of its 256 values, and would not fit in the ablation's 32.
        kernel = recurrent // 2
        self.convolution = nn.Conv1d(1, FILTERS, kernel)
        self.pool = nn.MaxPool1d(2)
        self.width = FILTERS * ((recurrent - kernel + 1) // 2)

    def forward(self, values: Tensor) -> Tensor:
        for lstm in self.lstms:
            values = lstm(self.dropout(values))
        return self.pool(self.convolution(values.unsqueeze(1)).relu()).flatten(1)


class Standardise(nn.Module):
    """Fixed centring and scaling: a few of RoBERTa's dimensions are large enough to drown the rest."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, embeddings: np.ndarray) -> None:
        self.mean.copy_(torch.as_tensor(embeddings.mean(axis=0, dtype=np.float32)))
        self.scale.copy_(torch.as_tensor(embeddings.std(axis=0, dtype=np.float32)).clamp(min=1e-4))

    def forward(self, values: Tensor) -> Tensor:
        return (values - self.mean) / self.scale


class MisRoBaerta(nn.Module):
    """Two sentence embeddings in, logits out. As a member of a model, it has `labels` for its classes."""

    name: ClassVar[str] = "misrobaerta"
    labels: tuple[str, ...] = ()

    def __init__(
        self, bart_width: int, roberta_width: int, classes: int, architecture: Architecture | None = None
    ) -> None:
        super().__init__()
        self.architecture = architecture = architecture or Architecture()
        self.bart_input = Standardise(bart_width)
        self.roberta_input = Standardise(roberta_width)
        self.bart = Branch(bart_width, architecture.bart_layers, architecture)
        self.roberta = Branch(roberta_width, architecture.roberta_layers, architecture)
        self.ensemble = Branch(
            self.bart.width + self.roberta.width, architecture.ensemble_layers, architecture
        )
        self.output = nn.Linear(self.ensemble.width, classes)

    def forward(self, bart: Tensor, roberta: Tensor) -> Tensor:
        branches = self.bart(self.bart_input(bart)), self.roberta(self.roberta_input(roberta))
        return self.output(self.ensemble(torch.cat(branches, dim=1)))

    def predict_proba(self, bart: np.ndarray, roberta: np.ndarray) -> np.ndarray:
        """Return a row of class probabilities for each pair of embeddings."""
        self.eval()
        return probabilities(self.over(bart, roberta), np.arange(len(bart)), batch_size=256)

    def over(self, bart: np.ndarray, roberta: np.ndarray) -> Forward:
        """Return the network as a function of row numbers, so that one batch at a time is on the device."""
        weight = self.output.weight
        return lambda rows: self(
            torch.as_tensor(bart[rows]).to(weight), torch.as_tensor(roberta[rows]).to(weight)
        )

    @property
    def reads(self) -> set[str]:
        return {BART, ROBERTA}

    def class_probabilities(self, features: Features) -> dict[str, np.ndarray]:
        """Return each class's probability for each text."""
        # Beside a probe, a network of format 1 reads RoBERTa's layers, and not the neurons after them.
        roberta = features[ROBERTA][:, : len(self.roberta_input.mean)]
        return dict(zip(self.labels, self.predict_proba(features[BART], roberta).T, strict=True))

    def signals(self, features: Features) -> Signals:
        return {self.name: -log_odds(self.class_probabilities(features)[CREDIBLE])}

    def store(self) -> StoredMember:
        # Weights that were rounded to half precision are stored in it.
        state = {
            key: each.half() if each.half().eq(each).all() else each
            for key, each in self.state_dict().items()
        }
        settings = {"labels": self.labels, "architecture": asdict(self.architecture)}
        return StoredMember(settings, {key: each.cpu().numpy() for key, each in state.items()})

    @classmethod
    def restore(cls, stored: StoredMember) -> Self:
        settings, state = stored
        widths = len(state["bart_input.mean"]), len(state["roberta_input.mean"])
        network = cls(*widths, len(settings["labels"]), Architecture(**settings["architecture"]))
        network.load_state_dict({key: torch.tensor(array) for key, array in state.items()})
        network.labels = tuple(settings["labels"])
        return network.eval()


def fit_misrobaerta(
    bart: np.ndarray,
    roberta: np.ndarray,
    labels: np.ndarray,
    *,
    validation: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    architecture: Architecture | None = None,
    schedule: Schedule | None = None,
    seed: int = 0,
    device: str | torch.device = "cpu",
) -> MisRoBaerta:
    """Train on embeddings and `labels` counted from 0.

    The rows numbered in `validation` only decide when to stop: by default, a fifth of each class.
    """
    if validation is None:
        validation = validation_rows(labels, seed)
    train = np.setdiff1d(np.arange(len(labels)), validation)
    with seeded(seed, device):
        network = MisRoBaerta(bart.shape[1], roberta.shape[1], int(labels.max()) + 1, architecture)
        network.bart_input.fit(bart[train])
        network.roberta_input.fit(roberta[train])
        network.to(device)
        fit_network(
            network, network.over(bart, roberta), labels, train, validation, schedule or Schedule(), weights
        )
    return network


def validation_rows(labels: np.ndarray, seed: int) -> np.ndarray:
    """Return the numbers of a random fifth of each class."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    classes = [shuffled[labels[shuffled] == label] for label in np.unique(labels)]
    return np.concatenate([rows[: round(len(rows) * VALIDATION_SHARE)] for rows in classes])
