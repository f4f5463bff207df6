"""Turn texts into embeddings with a frozen transformer."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from detector.encoders.batches import padded_shape, plan_batches
from detector.encoders.checkpoints import locate
from detector.encoders.devices import choose_device, failures_of
from detector.encoders.layers import load_network, load_tokenizer, neuron_readers, pinned
from detector.encoders.runtime import accelerate
from detector.encoders.spec import EncoderSpec

# Few on a GPU, so that even a short list is tokenised while the device works.
_TEXTS_TOKENISED_AT_ONCE = {"cpu": 256, "cuda": 32}


class Pooled(NamedTuple):
    """The sum of the token vectors in each part of a text, and their number. Special tokens come last."""

    sums: np.ndarray
    counts: np.ndarray

    def mean(self) -> np.ndarray:
        return self.sums.sum(0) / max(self.counts.sum(), 1)


class _Tokens(NamedTuple):
    ids: np.ndarray
    part_of: np.ndarray
    parts: int


class Encoder:
    """A checkpoint, loaded in the precision that suits the device unless `precision` names one."""

    def __init__(
        self,
        spec: EncoderSpec,
        *,
        device: str = "auto",
        encoders: Path | None = None,
        precision: torch.dtype | None = None,
    ) -> None:
        self.device = choose_device(device)
        self.folder = locate(spec, encoders)
        tokenizer = load_tokenizer(self.folder)
        self._model = load_network(spec, self.folder, self.device, precision)
        self.spec = pinned(spec, self.folder, self._model, tokenizer.model_max_length)
        self.width: int = self._model.config.hidden_size * max(len(spec.layers), 1)
        readers = neuron_readers(self._model, spec)
        self.width += sum(readers.values())
        accelerate(self._model, int8=spec.int8 and not precision)
        self._neurons: dict[str, torch.Tensor] = {}
        for name in readers:
            self._model.get_submodule(name).register_forward_pre_hook(partial(self._keep_neurons, name))
        self._padding = tokenizer.pad_token_id or 0
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.spec.max_tokens)
        self._tokenizer.encode_special_tokens = True  # "</s>" in an article is text, not a command.
        # A CPU gains nothing from padding, and without it no text sways another of its batch.
        self._batch_tokens, self._length_step = (512, 1) if self.device.type == "cpu" else (16_384, 128)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return one float32 row for each text, as it is given: cleaning is the caller's step."""
        rows = [pooled.mean() for pooled in self.pool([[text] for text in texts])]
        return np.array(rows, dtype=np.float32).reshape(len(texts), self.width)

    def pool(self, texts: Sequence[Sequence[str]]) -> Iterator[Pooled]:
        """Encode each text, given as parts to be joined by spaces, and sum its tokens part by part."""
        size = _TEXTS_TOKENISED_AT_ONCE[self.device.type]
        with ThreadPoolExecutor(1) as tokeniser:
            upcoming = tokeniser.submit(self._tokenise, texts[:size])
            for start in range(size, len(texts) + size, size):
                tokens = upcoming.result()
                upcoming = tokeniser.submit(self._tokenise, texts[start : start + size])
                yield from self._pool_tokens(tokens)

    def _tokenise(self, texts: Sequence[Sequence[str]]) -> list[_Tokens]:
        limit = self.spec.max_tokens
        # Each word is a token at least, so the words past the limit need no tokenising.
        heads = [" ".join(" ".join(parts).split(" ", limit)[:limit]) for parts in texts]
        tokens = []
        for parts, encoding in zip(texts, self._tokenizer.encode_batch(heads), strict=True):
            token_ends = np.array([end for _, end in encoding.offsets])
            part_of = np.searchsorted(np.cumsum([len(part) + 1 for part in parts]), token_ends, side="right")
            part_of[np.array(encoding.special_tokens_mask, dtype=bool)] = len(parts)
            tokens.append(_Tokens(np.array(encoding.ids), part_of, len(parts)))
        return tokens

    def _pool_tokens(self, texts: list[_Tokens]) -> list[Pooled]:
        with failures_of(self.device):
            sums = self._sums(texts)
        return [
            Pooled(
                sums[index][: text.parts + 1],
                np.bincount(text.part_of, minlength=text.parts + 1).astype(np.float32),
            )
            for index, text in enumerate(texts)
        ]

    def _sums(self, texts: list[_Tokens]) -> dict[int, np.ndarray]:
        """Return each text's sums by its number. Batches are halved until the device has room for them."""
        lengths = [len(text.ids) for text in texts]
        while True:
            batches = list(plan_batches(lengths, self._batch_tokens, self._length_step))
            try:
                # A GPU runs ahead of Python until a result is fetched, so all are queued first.
                queued = [self._forward([texts[index] for index in batch]) for batch in batches]
                return dict(
                    zip(chain(*batches), chain(*(each.cpu().numpy() for each in queued)), strict=True)
                )
            except torch.OutOfMemoryError:
                self._neurons.clear()
                if self._batch_tokens <= self.spec.max_tokens:
                    raise
                self._batch_tokens //= 2

    def _keep_neurons(self, name: str, module: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        self._neurons[name] = inputs[0]

    @torch.inference_mode()
    def _forward(self, texts: list[_Tokens]) -> torch.Tensor:
        shape = padded_shape([len(text.ids) for text in texts], self._length_step, self.spec.max_tokens)
        batch = np.stack([np.full(shape, self._padding), np.full(shape, -1)])
        # Spare rows repeat a text, since a row of padding alone would have nothing to attend to.
        for row, text in enumerate(islice(cycle(texts), shape[0])):
            batch[:, row, : len(text.ids)] = text.ids, text.part_of
        ids, part_of = torch.from_numpy(batch).to(self.device, non_blocking=True)
        output = self._model(
            input_ids=ids,
            attention_mask=(part_of >= 0).long() if (batch[1] < 0).any() else None,
            output_hidden_states=bool(self.spec.layers),
        )
        states = [output.hidden_states[layer] for layer in self.spec.layers] or [output.last_hidden_state]
        states += [self._neurons.pop(name) for name in list(self._neurons)]
        parts = torch.arange(max(text.parts for text in texts) + 1, device=self.device)
        membership = (part_of[:, None, :] == parts[:, None]).float()
        return torch.cat([membership @ state.float() for state in states], dim=-1)[: len(texts)]
