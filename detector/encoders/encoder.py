"""Turn texts into embeddings with a frozen transformer."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers

from detector.encoders.checkpoints import loading, locate
from detector.encoders.runtime import accelerate, choose_device, choose_precision
from detector.encoders.spec import EncoderSpec
from detector.errors import DetectorError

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
        self._model, tokenizer = _load(spec, self.folder, precision or choose_precision(self.device))
        self.spec = _pin(spec, self.folder, self._model, tokenizer.model_max_length)
        if spec.layers and self._model.config.is_encoder_decoder:
            self._model = self._model.get_encoder()
        self.width: int = self._model.config.hidden_size * max(len(spec.layers), 1)
        readers = _neuron_readers(self._model, spec)
        self.width += sum(readers.values())
        accelerate(self._model.to(self.device), int8=spec.int8 and not precision)
        self._neurons: dict[str, torch.Tensor] = {}
        for name in readers:
            self._model.get_submodule(name).register_forward_pre_hook(partial(self._keep_neurons, name))
        self._padding = tokenizer.pad_token_id or 0
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.spec.max_tokens)
        self._tokenizer.encode_special_tokens = True  # "</s>" in an article is text, not a command.
        # A CPU gains nothing from padding, and without it no text sways another of its batch.
        self._batch_tokens, self._length_step = (512, 1) if self.device.type == "cpu" else (16_384, 64)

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
        while True:
            try:
                batches = list(self._batches([len(text.ids) for text in texts]))
                # A GPU runs ahead of Python until a result is fetched, so all are queued first.
                sums = [self._forward([texts[index] for index in batch]) for batch in batches]
                break
            except torch.OutOfMemoryError as error:
                if self._batch_tokens <= self.spec.max_tokens:
                    raise DetectorError(f"{self.device} has too little memory for one text.") from error
                self._batch_tokens //= 2
        rows = {
            index: row
            for batch, batch_sums in zip(batches, sums, strict=True)
            for index, row in zip(batch, batch_sums.cpu().numpy(), strict=True)
        }
        return [
            Pooled(
                rows[index][: text.parts + 1],
                np.bincount(text.part_of, minlength=text.parts + 1).astype(np.float32),
            )
            for index, text in enumerate(texts)
        ]

    def _batches(self, lengths: list[int]) -> Iterator[list[int]]:
        """Group texts of about the same length."""
        step = self._length_step
        padded = [max(-(-length // step) * step, 1) for length in lengths]
        for length, group in groupby(sorted(range(len(lengths)), key=padded.__getitem__), padded.__getitem__):
            indices, size = list(group), max(self._batch_tokens // length, 1)
            yield from (indices[start : start + size] for start in range(0, len(indices), size))

    def _keep_neurons(self, name: str, module: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        self._neurons[name] = inputs[0]

    @torch.inference_mode()
    def _forward(self, texts: list[_Tokens]) -> torch.Tensor:
        shape = len(texts), max(max(len(text.ids) for text in texts), 1)
        batch = np.stack([np.full(shape, self._padding), np.full(shape, -1)])
        for row, text in enumerate(texts):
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
        return torch.cat([membership @ state.float() for state in states], dim=-1)


def _load(
    spec: EncoderSpec, folder: Path, precision: torch.dtype
) -> tuple[transformers.PreTrainedModel, transformers.PreTrainedTokenizerBase]:
    with loading(folder):
        config = transformers.AutoConfig.from_pretrained(folder)
        config.use_cache = False
        if spec.layers:
            if not 1 <= min(spec.layers) <= max(spec.layers) <= config.num_hidden_layers:
                raise ValueError(f"its layers are 1 to {config.num_hidden_layers}")
            config.num_hidden_layers = max(spec.layers)
        model = transformers.AutoModel.from_pretrained(folder, config=config, dtype=precision)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        if tokenizer.backend_tokenizer.get_vocab_size(with_added_tokens=False) <= len(
            tokenizer.all_special_ids
        ):
            raise ValueError("its tokenizer's files are missing")
    return model.eval(), tokenizer


def _neuron_readers(model: torch.nn.Module, spec: EncoderSpec) -> dict[str, int]:
    """Name the linear map that reads each chosen layer's feed-forward neurons, with their number."""
    if spec.pooling == "mean":
        return {}
    narrowing = [
        (name, module.in_features)
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear) and module.in_features > module.out_features
    ]
    if len(narrowing) != max(spec.layers, default=None):
        raise DetectorError(
            f"The feed-forward neurons of layers {spec.layers} of {spec.name} cannot be read."
        )
    return dict(narrowing[layer - 1] for layer in spec.layers)


def _pin(spec: EncoderSpec, folder: Path, model: transformers.PreTrainedModel, longest: int) -> EncoderSpec:
    """Complete a spec from the loaded checkpoint, refusing one that is not the checkpoint it names."""
    sample = model.get_input_embeddings().get_parameter("weight")[:2048].detach()
    # Signs survive every precision and every way of saving, and still tell checkpoints apart.
    fingerprint = hashlib.sha256(sample.signbit().numpy().tobytes()).hexdigest()[:16]
    if spec.fingerprint not in (None, fingerprint):
        raise DetectorError(
            f"The checkpoint in {folder} is not the {spec.name} that this model was trained on."
        )
    return replace(
        spec,
        name=str(folder.resolve()) if Path(spec.name).is_dir() else spec.name,
        revision=spec.revision or (folder.name if folder.parent.name == "snapshots" else None),
        max_tokens=min(spec.max_tokens, longest, getattr(model.config, "max_position_embeddings", longest)),
        model_type=model.config.model_type,
        fingerprint=fingerprint,
    )
