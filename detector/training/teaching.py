"""Teach MisRoBÆRTa what a probe knows.

From a few thousand labels, the network learns far less than a kernel ridge regression on the same features.
A probe can answer for any number of embeddings, so the network learns from it, on mixtures of articles.
"""

from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import kl_div, mse_loss, pad

from detector.members.misrobaerta import MisRoBaerta, Standardise
from detector.members.networks import seeded
from detector.members.probe import Probe
from detector.members.protocol import BART, ROBERTA, Features

# A probe's margin times this is about the log odds.
LOG_ODDS_IN_A_MARGIN = 4
_BATCH = 128
_MIXTURES_IN_A_STEP = 16
_NOISE = 0.5
_LEARNING_RATE = 3e-3


def teach(network: MisRoBaerta, probe: Probe, features: Features, steps: int, seed: int = 0) -> MisRoBaerta:
    """Return a copy of a network that reads all the probe's features, and agrees with it on what is credible.

    The copy still tells the other classes apart as `network` does. `features` need no labels.
    """
    with seeded(seed):
        bart, roberta = (torch.as_tensor(features[role]) for role in (BART, ROBERTA))
        standardise = _widened(network.roberta_input, features[ROBERTA])
        directions = _directions(network, probe, standardise, roberta)
        # Mixtures span only what the articles do, so noise also moves them along each direction.
        spread = (standardise(roberta) @ directions.T).std(0)[:, None]
        moves = _NOISE * spread * torch.linalg.pinv(directions).T * standardise.scale
        batches = []
        for weights in _mixtures(len(bart), steps * _MIXTURES_IN_A_STEP).split(1024):
            mixed_bart = weights @ bart + _NOISE * bart.std(0) * torch.randn(len(weights), bart.shape[1])
            mixed_roberta = weights @ roberta + torch.randn(len(weights), len(moves)) @ moves
            batches.append(_lesson(network, probe, mixed_bart, mixed_roberta, standardise, directions))
        student = _student(network, len(directions))
        _fit(student, [torch.cat(parts) for parts in zip(*batches, strict=True)], steps)
    student.roberta_input = standardise
    _set_first_weights(student, [weight @ directions for weight in _first_weights(student)])
    return student.half().float()  # which halves the folder


def _mixtures(articles: int, count: int) -> Tensor:
    """Return rows of weights that sum to 1: the mean article, plus a mixture of articles' deviations."""
    weights = torch.randn(count, articles) * (torch.rand(count, articles) < 2 / articles)
    weights[torch.arange(count), torch.randint(articles, [count])] += 1
    weights *= torch.empty(count, 1).uniform_(0.6, 1.2) / weights.norm(dim=1, keepdim=True)
    return weights + (1 - weights.sum(1, keepdim=True)) / articles


def _widened(narrow: Standardise, embeddings: np.ndarray) -> Standardise:
    wide = Standardise(embeddings.shape[1])
    wide.fit(embeddings)
    wide.mean[: len(narrow.mean)], wide.scale[: len(narrow.mean)] = narrow.mean, narrow.scale
    return wide.half().float()


def _directions(network: MisRoBaerta, probe: Probe, standardise: Standardise, roberta: Tensor) -> Tensor:
    """Return the directions that the network's first layer reads, and then those that the probe reads.

    The student's first layer is learnt as a combination of these, which takes far fewer articles and steps.
    """
    own = torch.cat(_first_weights(network))
    probes = torch.as_tensor(np.vstack([probe.weights, probe.axes])).float() * standardise.scale
    probes /= (standardise(roberta) @ probes.T).std(0)[:, None]
    return torch.cat([pad(own, (0, roberta.shape[1] - own.shape[1])), probes])


@torch.no_grad()
def _lesson(
    network: MisRoBaerta,
    probe: Probe,
    bart: Tensor,
    roberta: Tensor,
    standardise: Standardise,
    directions: Tensor,
) -> tuple[Tensor, ...]:
    """Return the student's two inputs, the log odds to give, and the log shares of the other classes."""
    types = network.eval()(bart, roberta[:, : len(network.roberta_input.mean)])[:, 1:].log_softmax(1)
    log_odds = LOG_ODDS_IN_A_MARGIN * torch.as_tensor(probe.margins(roberta.numpy())).float()
    return bart, standardise(roberta) @ directions.T, log_odds, types


def _student(network: MisRoBaerta, width: int) -> MisRoBaerta:
    """Return a copy that answers alike from `width` directions. Dropout stays off: it would blur it."""
    student, sizes = deepcopy(network).eval(), [len(weight) for weight in _first_weights(network)]
    student.roberta_input = Standardise(width)
    _set_first_weights(student, list(torch.eye(sum(sizes), width).split(sizes)))
    return student


def _fit(student: MisRoBaerta, lessons: list[Tensor], steps: int) -> None:
    optimizer = torch.optim.Adam(student.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, total_steps=steps, pct_start=0.1
    )
    for rows in torch.randint(len(lessons[0]), [steps, _BATCH]):
        bart, roberta, log_odds, types = (part[rows] for part in lessons)
        logits = student(bart, roberta)
        credible, others = logits[:, 0], logits[:, 1:]
        loss = mse_loss(others.logsumexp(1) - credible, log_odds)
        loss += kl_div(others.log_softmax(1), types, reduction="batchmean", log_target=True)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()


def _first_weights(network: MisRoBaerta) -> list[Tensor]:
    return [weights[0].detach() for weights in network.roberta.lstms[0].all_weights]


def _set_first_weights(network: MisRoBaerta, weights: list[Tensor]) -> None:
    for name, weight in zip(("weight_ih_l0", "weight_ih_l0_reverse"), weights, strict=False):
        setattr(network.roberta.lstms[0], name, nn.Parameter(weight.clone()))
