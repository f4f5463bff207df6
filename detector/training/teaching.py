"""Teach MisRoBÆRTa what a probe knows.

From a few thousand labels, the network learns far less than a kernel ridge regression on the same features.
A probe can answer for any number of embeddings, so the network learns from it, on mixtures of articles.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import kl_div, mse_loss

from detector.members.linear import Linear
from detector.members.misrobaerta import Architecture, MisRoBaerta
from detector.members.networks import seeded
from detector.members.probe import Probe

# A probe's margin times this is about the log odds.
LOG_ODDS_IN_A_MARGIN = 4
_BATCH = 128
_NOISE = 0.3
_LEARNING_RATE = 1e-2
# The principal axes only refine the probe's answer, and at full size would drown its own direction.
_SIZE_OF_AXES = 0.2


@dataclass(frozen=True)
class Teacher:
    """Classifiers of BART's and RoBERTa's features side by side: what is misleading, and of which type."""

    probe: Probe
    types: Linear

    @property
    def directions(self) -> np.ndarray:
        """The directions that it reads: the probe's own, those of the types, and the probe's axes."""
        return np.vstack([self.probe.weights, self.types.weights, self.probe.axes]).astype(np.float32)

    def along_directions(self) -> "Teacher":
        """Return the same teacher, reading a centred text's place along each of `directions`."""
        width = len(self.directions)
        own, types, axes = np.split(np.eye(width, dtype=np.float32), [1, 1 + len(self.types.bias)])
        return Teacher(
            replace(self.probe, mean=np.zeros(width, np.float32), weights=own[0], axes=axes),
            Linear(types, self.types.bias + self.types.weights @ self.probe.mean),
        )


def teach(
    teacher: Teacher, bart: np.ndarray, roberta: np.ndarray, architecture: Architecture, steps: int
) -> MisRoBaerta:
    """Return a network whose first class is credible, and that agrees with the teacher. It needs no labels.

    Each branch's first layer is learnt as a combination of the teacher's directions, which takes far fewer
    articles and steps than learning every weight, and is then written out in full.
    """
    classes = 1 + len(teacher.types.bias)
    features = {"bart": bart, "roberta": roberta}
    means, directions = (
        dict(zip(features, np.split(whole, [bart.shape[1]], axis=-1), strict=True))
        for whole in (teacher.probe.mean, teacher.directions)
    )
    places = np.stack([(features[branch] - means[branch]) @ directions[branch].T for branch in features], 1)
    scale = np.maximum(places.sum(1).std(0), 1e-6)
    scale[classes:] /= _SIZE_OF_AXES
    with seeded(0):
        student = MisRoBaerta(len(scale), len(scale), classes, architecture)
        _fit(student, teacher.along_directions(), torch.as_tensor(places), torch.as_tensor(scale), steps)
        network = MisRoBaerta(bart.shape[1], roberta.shape[1], classes, architecture)
    state = {name: weights.half() for name, weights in student.state_dict().items()}  # to halve the folder
    for branch, own in features.items():
        spread = np.maximum(own.std(0), 1e-4)
        state[f"{branch}_input.mean"] = torch.as_tensor(means[branch])
        state[f"{branch}_input.scale"] = torch.as_tensor(spread)
        widening = torch.as_tensor(directions[branch] * spread / scale[:, None])
        for name in state:
            if name.startswith(f"{branch}.lstms.0.weight_ih"):
                state[name] = (state[name].float() @ widening).half()
    network.load_state_dict(state)
    return network.eval()


def _fit(student: MisRoBaerta, teacher: Teacher, places: Tensor, scale: Tensor, steps: int) -> None:
    student.eval()  # Dropout would only blur the teacher's answers.
    optimizer = torch.optim.Adam(student.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, steps, pct_start=0.1)
    spread = places.std(0)
    for _ in range(steps):
        mixed = _mixtures(places) + _NOISE * spread * torch.randn(_BATCH, *spread.shape)
        whole = mixed.sum(1).numpy()
        log_odds = LOG_ODDS_IN_A_MARGIN * torch.as_tensor(teacher.probe.margins(whole)).float()
        types = torch.as_tensor(teacher.types.probabilities(whole)).float()
        logits = student(*(mixed / scale).unbind(1))
        credible, others = logits[:, 0], logits[:, 1:]
        loss = mse_loss(others.logsumexp(1) - credible, log_odds)
        loss += kl_div(others.log_softmax(1), types, reduction="batchmean")
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()


def _mixtures(places: Tensor) -> Tensor:
    """Return a batch of articles, each turned some way towards another, which keeps their spread."""
    first, second = places[torch.randint(len(places), [2, _BATCH])]
    angle = torch.rand(_BATCH, 1, 1) * torch.pi / 4
    return first * angle.cos() + second * angle.sin()
