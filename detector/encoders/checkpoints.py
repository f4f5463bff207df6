"""Find an encoder's files: in the user's folder, in the download cache, or on the model hub."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import transformers
from huggingface_hub import HfApi, constants, snapshot_download

from detector.encoders.spec import EncoderSpec
from detector.errors import DetectorError

_HUB_TIMEOUT = 15
_SETTINGS = ["config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "model.*.index.json"]
_WEIGHTS = ["model*.safetensors", "pytorch_model.bin"]


def locate(spec: EncoderSpec, encoders: Path | None = None) -> Path:
    """Return the checkpoint's folder. The hub is contacted only if no complete copy is on this machine."""
    if encoders and (folder := find_in(encoders, spec)):
        return folder
    if Path(spec.name).is_dir():
        return Path(spec.name)
    with suppress(OSError, ValueError):
        cached = snapshot_download(
            spec.name, revision=spec.revision, allow_patterns=_SETTINGS, local_files_only=True
        )
        if _is_complete(Path(cached)):
            return Path(cached)
    return _download(spec)


def find_in(encoders: Path, spec: EncoderSpec) -> Path | None:
    """Return the checkpoint that `encoders` is, or holds under the encoder's name."""
    for name in (spec.name.lstrip("/"), spec.name.replace("/", "--"), Path(spec.name).name):
        if (encoders / name / "config.json").is_file():
            return encoders / name
    with suppress(OSError, ValueError):
        if spec.model_type in (None, json.loads((encoders / "config.json").read_bytes()).get("model_type")):
            return encoders
    return None


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Keep transformers quiet while it reads a checkpoint, and name the cause if it cannot."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except ImportError as error:
        raise DetectorError(
            f"The checkpoint in {folder} needs the tokenizers extra: "
            "run pip install '.[tokenizers]' in the checkout."
        ) from error
    except Exception as error:  # Each file format has exceptions of its own.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise DetectorError(f"The checkpoint in {folder} could not be loaded: {reason}.") from error


def _is_complete(folder: Path) -> bool:
    if (index := folder / "model.safetensors.index.json").exists():
        return all((folder / name).exists() for name in json.loads(index.read_bytes())["weight_map"].values())
    return any(any(folder.glob(pattern)) for pattern in _WEIGHTS)


def _download(spec: EncoderSpec) -> Path:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    # The environment variable of this name is read on import, which may be long past.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        # Asked first because this call gives up at once, where a download retries for minutes.
        info = HfApi().model_info(spec.name, revision=spec.revision, timeout=_HUB_TIMEOUT)
        has_safetensors = any(Path(file.rfilename).match(_WEIGHTS[0]) for file in info.siblings or [])
        if sys.stderr.isatty():
            print(f"Downloading the encoder {spec.name}, which is done once.", file=sys.stderr)
        # The weights come last, so a copy that has them is whole. The hub's client locks each file.
        for patterns in (_SETTINGS, _WEIGHTS[:1] if has_safetensors else _WEIGHTS[1:]):
            folder = snapshot_download(spec.name, revision=spec.revision, allow_patterns=patterns)
    except Exception as error:  # The client lets its HTTP library's exceptions through.
        raise DetectorError(
            f"The encoder {spec.name} could not be downloaded ({type(error).__name__}): check its name and "
            "the connection to the model hub, or choose a folder that holds it."
        ) from error
    return Path(folder)
