"""The one training loop of the torch classifiers: Adam, cross-entropy, early stopping on validation loss."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from detector.encoders.devices import choose_precision

# Row numbers in, the network's logits for those rows out.
Forward = Callable[[np.ndarray], Tensor]
# On classes that are easy to tell apart, the loss would creep towards 0 for ever.
_LEAST_GAIN = 1e-3


@dataclass(frozen=True)
class Schedule:
    """Training stops after `epochs`, or after `patience` in a row without a lower validation loss."""

    epochs: int = 100
    patience: int = 5
    batch_size: int = 128
    learning_rate: float = 1e-3


@contextmanager
def seeded(seed: int, device: str | torch.device = "cpu") -> Iterator[None]:
    """Make initial weights, dropout and shuffling repeatable, and leave the caller's generator as it was."""
    # Left to itself this would start every GPU, even one that has failed its trial.
    with torch.random.fork_rng([device] if torch.device(device).type == "cuda" else []):
        torch.manual_seed(seed)
        yield


def fit_network(
    network: nn.Module,
    forward: Forward,
    labels: np.ndarray,
    train: np.ndarray,
    validation: np.ndarray,
    schedule: Schedule,
    weights: np.ndarray | None = None,
) -> None:
    """Train on the rows `train`, and keep the epoch that did best on the rows `validation`."""
    targets = torch.as_tensor(labels, dtype=torch.long)
    shares = torch.ones(len(labels)) if weights is None else torch.as_tensor(weights / weights.mean()).float()

    def loss(logits: Tensor, rows: np.ndarray) -> Tensor:
        losses = cross_entropy(logits, targets[rows].to(logits.device), reduction="none")
        return (losses * shares[rows].to(logits.device)).mean()

    device = next(network.parameters()).device
    optimizer = torch.optim.Adam(network.parameters(), schedule.learning_rate, fused=True)
    best_loss, best_epoch, best_state = float("inf"), 0, network.state_dict()
    for epoch in range(schedule.epochs):
        network.train()
        for rows in _batches(train[torch.randperm(len(train)).numpy()], schedule.batch_size):
            optimizer.zero_grad()
            with torch.autocast(device.type, torch.bfloat16, enabled=_computes_in_bfloat16(device)):
                batch_loss = loss(forward(rows), rows)
            batch_loss.backward()
            optimizer.step()
        network.eval()
        validation_loss = loss(_logits(forward, validation, schedule.batch_size), validation).item()
        if validation_loss < best_loss - _LEAST_GAIN:
            best_loss, best_epoch = validation_loss, epoch
            best_state = {name: tensor.clone() for name, tensor in network.state_dict().items()}
        elif epoch - best_epoch >= schedule.patience:
            break
    network.load_state_dict(best_state)
    network.zero_grad()


def probabilities(forward: Forward, rows: np.ndarray, batch_size: int) -> np.ndarray:
    """Return a row of class probabilities for each of `rows`."""
    return _logits(forward, rows, batch_size).softmax(dim=1).numpy()


@torch.no_grad()
def _logits(forward: Forward, rows: np.ndarray, batch_size: int) -> Tensor:
    return torch.cat([forward(batch).float().cpu() for batch in _batches(rows, batch_size)])


def _computes_in_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return choose_precision(device) == torch.bfloat16


def _batches(rows: np.ndarray, size: int) -> list[np.ndarray]:
    return np.split(rows, range(size, len(rows), size))
