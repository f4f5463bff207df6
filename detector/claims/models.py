"""The two networks of matching: one turns a sentence into a vector, and one reads a claim with a passage."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.numpy import load_file

from detector.claims import shipped
from detector.claims.packing import token_states
from detector.claims.vectors import WIDTH, unit
from detector.encoders import EncoderSpec
from detector.encoders.checkpoints import locate
from detector.encoders.devices import choose_device
from detector.encoders.layers import load_network, load_tokenizer, pinned
from detector.encoders.runtime import accelerate

SENTENCE_ENCODER = EncoderSpec(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    max_tokens=96,
    int8=True,
    model_type="bert",
    fingerprint="1f364278e2746750",
)
CROSS_ENCODER = EncoderSpec(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision="1427fd652930e4ba29e8149678df786c240d8825",
    int8=True,
    model_type="xlm-roberta",
)
_LONGEST_CONTEXT = 160


class MatchingModels:
    """Both networks on one device. They have the same vocabulary, and share the 250 MB of its tokenizer."""

    def __init__(self, device: str = "auto", encoders: Path | None = None) -> None:
        self._device, self._encoders = choose_device(device), encoders
        folder = locate(SENTENCE_ENCODER, encoders)
        tokenizer = load_tokenizer(folder)
        self._encoder = load_network(SENTENCE_ENCODER, folder, self._device)
        self.spec = pinned(SENTENCE_ENCODER, folder, self._encoder, tokenizer.model_max_length)
        accelerate(self._encoder, int8=SENTENCE_ENCODER.int8)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "</s>" in an article is text, not a command.

    @cached_property
    def _whitening(self) -> dict[str, np.ndarray]:
        return {name: values.astype(np.float32) for name, values in load_file(shipped.WHITENING).items()}

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        """Return a vector of length 1 for each sentence.

        Whitening does for meaning what rarity does for words: it plays down what many claims share.
        """
        return unit((self.encode(sentences) - self._whitening["mean"]) @ self._whitening["matrix"])

    def encode(self, sentences: Sequence[str]) -> np.ndarray:
        """Return the encoder's own vector of each sentence, at length 1."""
        vectors = np.empty((len(sentences), WIDTH), np.float32)
        for number, states in token_states(self._encoder, [self._tokens(each) for each in sentences]):
            vectors[number] = states.mean(0).numpy()
        return unit(vectors)

    @torch.inference_mode()
    def relevance(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return the cross-encoder's log odds that each passage bears on the claim before it."""
        if not pairs:
            return np.empty(0, np.float32)
        reader, config = self._reader, self._reader.config
        tokens = [
            [*self._tokens(claim), config.eos_token_id, *self._tokens(text, _LONGEST_CONTEXT)[1:]]
            for claim, text in pairs
        ]
        firsts = torch.empty(len(pairs), 1, config.hidden_size)
        for number, states in token_states(reader.base_model, tokens, config.pad_token_id + 1):
            firsts[number] = states[0]
        return reader.classifier(firsts.to(reader.device, reader.dtype))[:, 0].float().cpu().numpy()

    @cached_property
    def _reader(self) -> Any:
        """The cross-encoder, which is not needed until a text comes near a claim."""
        folder = locate(CROSS_ENCODER, self._encoders)
        reader = load_network(
            CROSS_ENCODER, folder, self._device, kind=transformers.AutoModelForSequenceClassification
        )
        accelerate(reader, int8=CROSS_ENCODER.int8)
        return reader

    def _tokens(self, text: str, most: int = SENTENCE_ENCODER.max_tokens) -> list[int]:
        *ids, end = self._tokenizer.encode(text).ids
        return [*ids[: most - 1], end]
