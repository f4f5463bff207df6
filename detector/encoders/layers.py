"""Load the part of a checkpoint that a spec reads, and check that it is the checkpoint meant."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers

from detector.encoders.checkpoints import loading
from detector.encoders.devices import choose_precision, failures_of
from detector.encoders.spec import EncoderSpec
from detector.encoders.token_table import leave_table_on_disk
from detector.errors import DetectorError

_TOKENS_IN_A_FINGERPRINT = 2048


def load_network(
    spec: EncoderSpec,
    folder: Path,
    device: torch.device,
    precision: torch.dtype | None = None,
    kind: Any = transformers.AutoModel,
) -> transformers.PreTrainedModel:
    """Return the layers that `spec` reads, on the device, in the precision that suits it by default."""
    precision = precision or choose_precision(device)
    with loading(folder):
        config = transformers.AutoConfig.from_pretrained(folder)
        config.use_cache, config.dtype = False, None
        if spec.layers:
            if not 1 <= min(spec.layers) <= max(spec.layers) <= config.num_hidden_layers:
                raise ValueError(f"its layers are 1 to {config.num_hidden_layers}")
            config.num_hidden_layers = max(spec.layers)
        # In the file's own precision the weights are only mapped, so those that are dropped are never read.
        model = kind.from_pretrained(folder, config=config, dtype="auto")
        if spec.layers and config.is_encoder_decoder:
            model = model.get_encoder()
        if device.type == "cpu":
            leave_table_on_disk(model, folder, precision)
    with failures_of(device):
        for weights in model.parameters():  # Copies, so that the file's map is let go.
            weights.data = weights.data.to(device, precision, copy=True)
        return model.to(device).eval()


def load_tokenizer(folder: Path) -> transformers.PreTrainedTokenizerBase:
    """Return a checkpoint's tokenizer."""
    with loading(folder):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        pieces = tokenizer.backend_tokenizer.get_vocab_size(with_added_tokens=False)
        if pieces <= len(tokenizer.all_special_ids):
            raise ValueError("its tokenizer's files are missing")
    return tokenizer


def neuron_readers(model: torch.nn.Module, spec: EncoderSpec) -> dict[str, int]:
    """Return the name of the linear map that reads each chosen layer's neurons, with their number."""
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


def pinned(spec: EncoderSpec, folder: Path, model: transformers.PreTrainedModel, longest: int) -> EncoderSpec:
    """Return the spec completed from the loaded checkpoint, which must be the one that it names."""
    tokens = torch.arange(min(model.config.vocab_size, _TOKENS_IN_A_FINGERPRINT), device=model.device)
    sample = model.get_input_embeddings()(tokens).cpu()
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
