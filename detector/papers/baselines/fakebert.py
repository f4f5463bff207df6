"""FakeBERT (Kaliyar, Goswami and Narang, 2021): convolutions over BERT's frozen token embeddings."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn.functional import pad
from transformers import AutoModel

from detector.members.networks import Schedule
from detector.papers.baselines.pretrained import Pretrained

SCHEDULE = Schedule(epochs=10, patience=5)
FILTERS = 128
POOL = 5
# Three poolings by 5 leave nothing of a much shorter text.
_SHORTEST = 128


class FakeBert(nn.Module):
    """Texts in, logits out."""

    def __init__(self, pretrained: Pretrained, classes: int) -> None:
        super().__init__()
        self._pretrained = pretrained
        self._length = max(pretrained.max_tokens, _SHORTEST)
        table = pretrained.load(AutoModel, dtype=torch.float32).get_input_embeddings().weight.detach()
        self.embedding = nn.Embedding.from_pretrained(table, freeze=True)
        self.parallel = nn.ModuleList(_block(table.shape[1], kernel) for kernel in (3, 4, 5))
        self.deep = nn.Sequential(_block(FILTERS, 5), _block(FILTERS, 5), nn.Flatten())
        self.dense = nn.Sequential(
            *(nn.LazyLinear(384), nn.ReLU(), nn.Dropout(0.2)),
            *(nn.Linear(384, 128), nn.ReLU(), nn.Dropout(0.2)),
            nn.Linear(128, classes),
        )
        self(["Gives the lazy layer its size."])

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        tokens = self._pretrained.tokenise(texts, self.embedding.weight.device)
        vectors = (self.embedding(tokens["input_ids"]) * tokens["attention_mask"].unsqueeze(2)).transpose(
            1, 2
        )
        vectors = pad(vectors, (0, self._length - vectors.shape[2]))
        return self.dense(self.deep(torch.cat([block(vectors) for block in self.parallel], dim=2)))


def _block(channels: int, kernel: int) -> nn.Module:
    return nn.Sequential(nn.Conv1d(channels, FILTERS, kernel), nn.ReLU(), nn.MaxPool1d(POOL))
