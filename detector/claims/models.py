"""The networks of matching: a sentence encoder, a cross-encoder for relevance, and one for inference."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from detector.claims import shipped
from detector.claims.packing import token_states
from detector.claims.vectors import WIDTH, unit
from detector.encoders import EncoderSpec
from detector.encoders.checkpoints import locate
from detector.encoders.devices import choose_device, failures_of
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
INFERENCE_MODEL = EncoderSpec(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    revision="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    int8=True,
    model_type="deberta-v2",
)
_LONGEST_CONTEXT, _LONGEST_PREMISE = 160, 201


class MatchingModels:
    """The networks on one device. The first two have one vocabulary, and share its tokenizer's 250 MB."""

    def __init__(self, device: str = "auto", encoders: Path | None = None) -> None:
        self._device, self._encoders = choose_device(device), encoders
        folder = locate(SENTENCE_ENCODER, encoders)
        tokenizer = load_tokenizer(folder)
        self._encoder = load_network(SENTENCE_ENCODER, folder, self._device)
        self.spec = pinned(SENTENCE_ENCODER, folder, self._encoder, tokenizer.model_max_length)
        accelerate(self._encoder, int8=SENTENCE_ENCODER.int8)
        self._tokenizer = _plain(tokenizer)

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
        tokens = [_tokens(self._tokenizer, sentence) for sentence in sentences]
        with failures_of(self._device):
            for number, states in token_states(self._encoder, tokens):
                vectors[number] = states.mean(0).numpy()
        return unit(vectors)

    @torch.inference_mode()
    def relevance(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return the cross-encoder's log odds that each passage bears on the claim before it."""
        if not pairs:
            return np.empty(0, np.float32)
        reader, config, cut = self._reader, self._reader.config, partial(_tokens, self._tokenizer)
        tokens = [
            [*cut(claim), config.eos_token_id, *cut(text, _LONGEST_CONTEXT)[1:]] for claim, text in pairs
        ]
        firsts = torch.empty(len(pairs), 1, config.hidden_size)
        with failures_of(self._device):
            for number, states in token_states(reader.base_model, tokens, config.pad_token_id + 1):
                firsts[number] = states[0]
            return reader.classifier(firsts.to(reader.device, reader.dtype))[:, 0].float().cpu().numpy()

    @torch.inference_mode()
    def inference(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return the probabilities that each premise entails, and that it contradicts, its hypothesis."""
        found = np.empty((len(pairs), 2), np.float32)
        for number, (premise, hypothesis) in enumerate(pairs):
            network, tokenizer = self._inferrer
            ids = _tokens(tokenizer, premise, _LONGEST_PREMISE) + _tokens(tokenizer, hypothesis)[1:]
            with failures_of(self._device):
                [logits] = network(torch.tensor([ids], device=self._device)).logits
                entailed, _, contradicted = logits.float().softmax(0).tolist()
            found[number] = entailed, contradicted
        return found

    @cached_property
    def _reader(self) -> Any:
        """The cross-encoder, which is not needed until a text comes near a claim."""
        return self._classifier(CROSS_ENCODER, locate(CROSS_ENCODER, self._encoders))

    @cached_property
    def _inferrer(self) -> tuple[Any, Tokenizer]:
        """The inference model and its tokenizer, which are not needed until a text may repeat a claim."""
        folder = locate(INFERENCE_MODEL, self._encoders)
        return self._classifier(INFERENCE_MODEL, folder), _plain(load_tokenizer(folder))

    def _classifier(self, spec: EncoderSpec, folder: Path) -> Any:
        kind = transformers.AutoModelForSequenceClassification
        network = load_network(spec, folder, self._device, kind=kind)
        accelerate(network, int8=spec.int8)
        return network


def _plain(loaded: transformers.PreTrainedTokenizerBase) -> Tokenizer:
    """Return the tokenizer's core, set to neither pad nor cut."""
    tokenizer = loaded.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "</s>" in an article is text, not a command.
    return tokenizer


def _tokens(tokenizer: Tokenizer, text: str, most: int = SENTENCE_ENCODER.max_tokens) -> list[int]:
    *ids, end = tokenizer.encode(text).ids
    return [*ids[: most - 1], end]
