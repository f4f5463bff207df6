"""A model on disk: `manifest.json`, `weights.safetensors` and a model card. Nothing is pickled.

Each companion is such a folder too, and the manifest says where.
"""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import safetensors.numpy

from detector.errors import DetectorError, first_line
from detector.scoring.card import model_card
from detector.scoring.manifest import FORMAT, Manifest, from_format_1, restored, stored
from detector.scoring.model import Model
from detector.shipped import model_folder

_MANIFEST, _WEIGHTS, _CARD = "manifest.json", "weights.safetensors", "README.md"


def prepare_folder(folder: Path) -> None:
    """Make the folder, or refuse it: before the training, not after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_model = (folder / _MANIFEST).exists() and b'"weights_sha256"' in (folder / _MANIFEST).read_bytes()
        if not is_model and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise DetectorError(f"{folder} holds files that are not a model: choose a new or empty folder.")
    except OSError as error:
        raise DetectorError(f"A model cannot be saved in {folder}: {error.strerror}.") from error


def save_model(model: Model, folder: Path, companions_beside: bool = False) -> str:
    """Write a model folder, and return its version. A model there stays whole until the new one is.

    The companions are written inside it, unless they were loaded from folders beside it, and stay there.
    """
    prepare_folder(folder)
    manifest, arrays = stored(model)
    weights = safetensors.numpy.save({key: np.ascontiguousarray(array) for key, array in arrays.items()})
    manifest["weights_sha256"] = hashlib.sha256(weights).hexdigest()
    try:
        with TemporaryDirectory(dir=folder, prefix=".") as name:
            draft = Path(name)
            manifest["companions"] = dict(
                (f"../{own.name}", own.version)
                if companions_beside
                else (own.name, save_model(own, draft / own.name))
                for own in model.companions
            )
            (draft / _WEIGHTS).write_bytes(weights)
            (draft / _CARD).write_text(model_card(model, _version(manifest)), "utf-8")
            (draft / _MANIFEST).write_text(f"{json.dumps(manifest, indent=2)}\n", "utf-8")
            # The manifest marks the folder as ours, so it goes first.
            for path in sorted(
                draft.rglob("*.*"), key=lambda path: (len(path.parts), path.name != _MANIFEST)
            ):
                target = folder / path.relative_to(draft)
                target.parent.mkdir(exist_ok=True)
                path.replace(target)
    except OSError as error:
        raise DetectorError(f"A model cannot be saved in {folder}: {error.strerror}.") from error
    return _version(manifest)


def load_model(folder: Path) -> Model:
    """Return the model in a folder, or the shipped one that is so named."""
    folder = model_folder(folder)
    path = folder / _MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise DetectorError(
                f"{path} is in format {manifest['format']}, and this release reads up to {FORMAT}: "
                "upgrade newswinnow."
            )
        weights = (folder / _WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != manifest["weights_sha256"]:
            raise DetectorError(
                f"{folder / _WEIGHTS} is damaged: its checksum is not the one in {_MANIFEST}."
            )
        current, arrays = manifest, safetensors.numpy.load(weights)
        if manifest["format"] == 1:
            current, arrays = from_format_1(manifest, arrays)
        companions = tuple(
            _companion(folder / name, version) for name, version in current["companions"].items()
        )
        return replace(restored(current, arrays), version=_version(manifest), companions=companions)
    except OSError as error:
        raise DetectorError(f"{folder} is not a model folder: {error.filename}: {error.strerror}.") from error
    except KeyError as error:
        raise DetectorError(f"{path} is damaged: {error} is missing.") from error
    except (ValueError, TypeError, AttributeError, RuntimeError) as error:
        raise DetectorError(f"{path} is damaged: {first_line(error)}.") from error


def _companion(folder: Path, expected: str) -> Model:
    model = load_model(folder)
    if model.version != expected:
        raise DetectorError(f"{folder} holds {model.version}, and its main model was saved with {expected}.")
    return model


def _version(manifest: Manifest) -> str:
    digest = hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()
    return f"{manifest['name']}-{digest[:10]}"
