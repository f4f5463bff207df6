"""A transformer with a classification head, all of it trained."""

from collections.abc import Sequence

import torch
from torch import nn
from transformers import AutoModelForSequenceClassification

from detector.defaults import FINE_TUNE_EPOCHS
from detector.members.networks import Schedule
from detector.papers.baselines.pretrained import Pretrained

SCHEDULE = Schedule(epochs=FINE_TUNE_EPOCHS, patience=5, batch_size=16, learning_rate=4e-5)

# Table 5 of the MisRoBÆRTa paper, under the names that the hub has now.
TABLE_5 = (
    "google-bert/bert-base-cased",
    "google-bert/bert-large-cased",
    "distilbert/distilbert-base-cased",
    "FacebookAI/roberta-base",
    "FacebookAI/roberta-large",
    "distilbert/distilroberta-base",
    "xlnet/xlnet-base-cased",
    "xlnet/xlnet-large-cased",
    "albert/albert-base-v1",
    "albert/albert-base-v2",
    "albert/albert-xxlarge-v1",
    "albert/albert-xxlarge-v2",
    "microsoft/deberta-base",
    "microsoft/deberta-large",
    "google/electra-base-discriminator",
    "google/electra-large-discriminator",
    "FacebookAI/xlm-mlm-100-1280",
    "FacebookAI/xlm-roberta-base",
    "FacebookAI/xlm-roberta-large",
    "facebook/bart-base",
    "facebook/bart-large",
)


class FineTuned(nn.Module):
    """Texts in, logits out."""

    def __init__(self, pretrained: Pretrained, classes: int) -> None:
        super().__init__()
        self._pretrained = pretrained
        self.model = pretrained.load(
            AutoModelForSequenceClassification,
            num_labels=classes,
            ignore_mismatched_sizes=True,
            dtype=torch.float32,
        )

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        return self.model(**self._pretrained.tokenise(texts, self.model.device)).logits
