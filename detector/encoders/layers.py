"""Load the part of a checkpoint that a spec reads, and check that it is the checkpoint meant."""

import hashlib
from dataclasses import replace
from pathlib import Path

import torch
import transformers

from detector.encoders.checkpoints import loading
from detector.encoders.spec import EncoderSpec
from detector.errors import DetectorError


def load_checkpoint(
    spec: EncoderSpec, folder: Path, precision: torch.dtype
) -> tuple[transformers.PreTrainedModel, transformers.PreTrainedTokenizerBase]:
    """Return a checkpoint's model, without the layers past those that `spec` reads, and its tokenizer."""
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
