"""A checkpoint's parts, for the baselines that train on tokens and not on cached embeddings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from detector.encoders import EncoderSpec
from detector.encoders.checkpoints import loading, locate

_MOST_TOKENS = 512  # some tokenizers state no limit, though their model has this one


class Pretrained:
    """A checkpoint that is found at once, so that a wrong name stops a run before its hours of training."""

    def __init__(self, spec: EncoderSpec, encoders: Path | None = None) -> None:
        self._folder = locate(spec, encoders)
        self._tokenizer = self.load(transformers.AutoTokenizer)
        self.max_tokens: int = min(spec.max_tokens, self._tokenizer.model_max_length, _MOST_TOKENS)

    def load(self, auto_class: Any, **options: Any) -> Any:
        with loading(self._folder):
            return auto_class.from_pretrained(self._folder, **options)

    def tokenise(self, texts: Sequence[str], device: torch.device) -> dict[str, torch.Tensor]:
        """Return one padded batch. A "</s>" in an article stays text: BART's head counts the real ones."""
        batch = self._tokenizer(
            list(texts),
            truncation=True,
            max_length=self.max_tokens,
            padding=True,
            split_special_tokens=True,
            return_tensors="pt",
        )
        return {name: batch[name].to(device) for name in ("input_ids", "attention_mask")}
