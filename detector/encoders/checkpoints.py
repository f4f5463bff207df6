"""Find an encoder's files: in the user's folder, in the download cache, or on the model hub."""

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import transformers
from huggingface_hub import HfApi, constants, hf_hub_download, snapshot_download
from huggingface_hub.utils import enable_progress_bars, filter_repo_objects
from safetensors import SafetensorError, safe_open

from detector.encoders.spec import EncoderSpec
from detector.errors import DetectorError, first_line

log = logging.getLogger(__name__)

_HUB_TIMEOUT = 15
_VOCABULARIES = ["tokenizer.json", "vocab.*", "*.model"]
_SETTINGS = ["config.json", "*token*.json", "merges.txt", "model.*.index.json", *_VOCABULARIES]
_WEIGHTS = ["model*.safetensors", "pytorch_model.bin"]
# While it reads a checkpoint, transformers changes settings of torch that all threads share.
_ONE_AT_A_TIME = threading.RLock()


def locate(spec: EncoderSpec, encoders: Path | None = None) -> Path:
    """Return the checkpoint's folder. The hub is contacted only if no whole copy is on this machine."""
    if encoders and (folder := find_in(encoders, spec)):
        return folder
    if Path(spec.name).is_dir():
        return Path(spec.name)
    with suppress(OSError, ValueError, SafetensorError):
        cached = snapshot_download(
            spec.name, revision=spec.revision, allow_patterns=_SETTINGS, local_files_only=True
        )
        if _is_whole(Path(cached)):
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
        with _ONE_AT_A_TIME:
            yield
    except ImportError as error:
        raise DetectorError(
            f"The checkpoint in {folder} needs the tokenizers extra: "
            "run pip install '.[tokenizers]' in the checkout."
        ) from error
    except Exception as error:  # Each file format has exceptions of its own.
        raise DetectorError(
            f"The checkpoint in {folder} could not be loaded: {first_line(error)}."
        ) from error


def _is_whole(folder: Path) -> bool:
    """Return whether a copy has all its parts. A file that is cut short raises its parser's error."""
    for path in folder.glob(_WEIGHTS[0]):
        safe_open(path, "np")
    # Another program may have fetched the network without its tokenizer.
    if not (folder / "config.json").exists() or not any(any(folder.glob(each)) for each in _VOCABULARIES):
        return False
    if not all(path.read_bytes().rstrip().endswith(b"}") for path in folder.glob("*.json")):
        return False
    if (index := folder / "model.safetensors.index.json").exists():
        return all((folder / name).exists() for name in json.loads(index.read_bytes())["weight_map"].values())
    return any(any(folder.glob(pattern)) for pattern in _WEIGHTS)


def _download(spec: EncoderSpec) -> Path:
    """Fetch the files that the cache lacks or holds at the wrong size, and return their folder."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    # The environment variable of this name is read on import, which may be long past.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    enable_progress_bars()  # `loading` turns them off.
    try:
        # Asked first because this call gives up at once, where a download retries for minutes.
        info = HfApi().model_info(
            spec.name, revision=spec.revision, files_metadata=True, timeout=_HUB_TIMEOUT
        )
        sizes = {file.rfilename: file.size or 0 for file in info.siblings or [] if "/" not in file.rfilename}
        settings, safetensors, pickled = (
            list(filter_repo_objects(sizes, allow_patterns=wanted))
            for wanted in (_SETTINGS, *([each] for each in _WEIGHTS))
        )
        # The weights come last, so a copy that has them is whole. The hub's client locks each file.
        names = settings + (safetensors or pickled)
        megabytes = sum(sizes[name] for name in names) / 10**6
        log.warning("Downloading the encoder %s (%.0f MB), which is done once.", spec.name, megabytes)
        for name in names:
            path = Path(hf_hub_download(spec.name, name, revision=spec.revision))
            if path.stat().st_size != sizes[name]:
                hf_hub_download(spec.name, name, revision=spec.revision, force_download=True)
        return path.parent
    except Exception as error:  # The client lets its HTTP library's exceptions through.
        raise DetectorError(
            f"The encoder {spec.name} could not be downloaded ({type(error).__name__}): check its name and "
            "the connection to the model hub, or choose a folder that holds it."
        ) from error
