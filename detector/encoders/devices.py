"""Choose a device that works and the precision that suits it, and tell when it fails."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from torch.nn import functional

from detector.errors import DetectorError, DeviceFailure, first_line

log = logging.getLogger(__name__)


@cache
def choose_device(name: str = "auto") -> torch.device:
    """Return the device of that name, once it has passed a trial. `auto` prefers a CUDA device."""
    name = name.strip().lower()
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    chosen = {"auto": next(iter(gpus), "cpu"), "cuda": "cuda:0"}.get(name, name)
    if chosen not in ["cpu", *gpus]:
        raise DetectorError(
            f"There is no device {chosen!r} here: choose {', '.join(['auto', 'cpu', *gpus])}."
        )
    try:
        if chosen in gpus:
            _trial_pass(torch.device(chosen))
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        problem = f"{chosen} cannot run torch {torch.__version__}: {first_line(error)}."
        if name != "auto":
            raise DetectorError(f"{problem} Update the driver or torch, or choose the device cpu.") from error
        log.warning("%s Using the CPU instead.", problem)
        return torch.device("cpu")
    return torch.device(chosen)


def choose_precision(device: torch.device) -> torch.dtype:
    """Return half precision where the hardware computes in it; emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.float16
    native = torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()
    # oneDNN can be held below what the processor offers, by ONEDNN_MAX_CPU_ISA.
    return torch.bfloat16 if native and torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32


@contextmanager
def failures_of(device: torch.device) -> Iterator[None]:
    """Raise `DeviceFailure` for a GPU's errors. Its libraries report many as a plain `RuntimeError`."""
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise DeviceFailure(f"The device {device} has too little free memory.") from error
    except RuntimeError as error:
        if device.type == "cpu" and not isinstance(error, torch.AcceleratorError):
            raise
        raise DeviceFailure(f"The device {device} has failed: {first_line(error)}.") from error


def _trial_pass(device: torch.device) -> None:
    """Run a transformer's operations: a card or driver too old for them shows only when they run."""
    tokens = torch.ones(1, 2, 64, 64, dtype=choose_precision(device), device=device)
    attended = functional.scaled_dot_product_attention(tokens, tokens, tokens)
    functional.layer_norm(attended @ tokens, [64]).sum().item()
