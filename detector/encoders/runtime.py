"""Make a transformers model fast on x86 processors.

The operations of oneDNN are private to torch, so pyproject.toml caps torch at the release that was tested.
"""

import os
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from detector.encoders.devices import choose_precision

_ATTENTION = "cache_sized"
_SCORES_IN_CACHE = 3 * 512 * 512
_MOST_STEPS = 126  # 127 could round up to 128.

# oneDNN keeps a plan for each length of text that it meets, at a megabyte each, and makes one in no time.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "64")


def accelerate(model: PreTrainedModel, int8: bool = False) -> None:
    """Swap in faster forms of the two operations that take nearly all the time, on x86 processors."""
    if model.device.type != "cpu" or not torch.cpu._is_avx2_supported():
        return
    if torch.backends.mkldnn.is_available() and model.dtype in (
        torch.float32,
        choose_precision(model.device),
    ):
        for parent in list(model.modules()):
            faster = (
                partial(_Int8Linear, quantise=_Quantiser(), most=_weight_steps()) if int8 else _PackedLinear
            )
            for name, child in parent.named_children():
                if type(child) is nn.Linear:
                    setattr(parent, name, faster(child))
    if model.dtype == torch.bfloat16 and model.config._attn_implementation == "sdpa":
        model.set_attn_implementation(_ATTENTION)


class _PackedLinear(nn.Module):
    """A linear layer whose weights are laid out for oneDNN once, as `torch.compile` would after minutes."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 512)
        self.bias = None if linear.bias is None else linear.bias.detach().clone()

    def forward(self, values: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(values, self.weight, self.bias, "none", [], "")


class _Quantiser:
    """Turns a layer's input into 8 bits, once for the query, key and value that all read it."""

    _last: tuple[Tensor, Tensor, Tensor] | None = None

    def __call__(self, values: Tensor) -> tuple[Tensor, Tensor]:
        last = self._last
        if last is None or last[0] is not values:
            signed, steps = _in_8_bits(values)
            # On signed inputs oneDNN may fall back to a kernel that is thousands of times slower.
            self._last = last = values, signed.view(torch.uint8).bitwise_xor_(128), steps
        return last[1:]


class _Int8Linear(nn.Module):
    """A linear layer in 8 bits. Each token has its own scale, so a few huge ones do not blur the rest."""

    def __init__(self, linear: nn.Linear, quantise: _Quantiser, most: int) -> None:
        super().__init__()
        self.quantise = quantise
        weight, steps = _in_8_bits(linear.weight.detach().float(), most)
        self.weight = torch.ops.onednn.qlinear_prepack(weight, [512, linear.in_features])
        self.steps, self.zeros = steps.flatten(), torch.zeros(len(weight), dtype=torch.long)
        self.bias = self.zeros.to(linear.weight) if linear.bias is None else linear.bias.detach().clone()

    def forward(self, values: Tensor) -> Tensor:
        unsigned, steps = self.quantise(values)
        products = torch.ops.onednn.qlinear_pointwise(
            unsigned,
            1.0,
            128,
            self.weight,
            self.steps,
            self.zeros,
            None,
            1.0,
            0,
            values.dtype,
            "none",
            [],
            "",
        )
        return torch.addcmul(self.bias, products, steps, out=products)


@cache
def _weight_steps() -> int:
    """Return the steps that a weight may have. Without VNNI, sums overflow unless it gives up a bit."""
    width = 64
    trial = nn.utils.skip_init(nn.Linear, width, width, bias=False)
    nn.init.ones_(trial.weight)
    sums = _Int8Linear(trial, _Quantiser(), _MOST_STEPS)(torch.ones(1, width, width))
    return _MOST_STEPS if sums.round().eq(width).all() else _MOST_STEPS // 2


def _in_8_bits(rows: Tensor, most: int = _MOST_STEPS) -> tuple[Tensor, Tensor]:
    """Return each row as whole numbers of steps, and the size of its step."""
    steps = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-6) / most
    return (rows / steps).round_().to(torch.int8), steps


def _attend(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor | None, **kwargs: Any
) -> tuple[Tensor, None]:
    """Attend a few heads at a time, so that their scores stay in the processor's cache."""
    plain = attention_mask is None and kwargs.get("position_bias") is None and query.shape == key.shape
    if not plain or getattr(module, "is_causal", True):
        return sdpa_attention_forward(module, query, key, value, attention_mask, **kwargs)
    scaled = query * (kwargs.get("scaling") or query.shape[-1] ** -0.5)
    heads = max(1, _SCORES_IN_CACHE // query.shape[2] ** 2)
    blocks = zip(*(part.flatten(0, 1).split(heads) for part in (scaled, key, value)), strict=True)
    attended = torch.cat([(queries @ keys.mT).softmax(-1) @ values for queries, keys, values in blocks])
    return attended.view(query.shape).transpose(1, 2).contiguous(), None


AttentionInterface.register(_ATTENTION, _attend)
AttentionMaskInterface.register(_ATTENTION, sdpa_mask)
