"""A model on disk: `manifest.json`, `weights.safetensors` and a model card. Nothing is pickled."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from scipy.special import expit

from detector.corpora import CREDIBLE, MISLEADING
from detector.encoders import EncoderSpec
from detector.errors import DetectorError
from detector.members.committee import Committee
from detector.members.ensemble import BART, COMMITTEE, ROBERTA, Members
from detector.members.lexical import Lexical
from detector.members.linear import Linear
from detector.members.misrobaerta import Architecture, MisRoBaerta
from detector.members.probe import Probe
from detector.scoring.calibration import DEFAULT_FALSE_ALARM_RATE, Blend, HeldOut
from detector.scoring.card import model_card
from detector.scoring.model import Model
from detector.scoring.scope import Scope

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "shipped"
_MANIFEST, _WEIGHTS, _CARD = "manifest.json", "weights.safetensors", "README.md"

Arrays = dict[str, np.ndarray]


def prepare_folder(folder: Path) -> None:
    """Make the folder, or refuse it: before the training, not after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_model = (folder / _MANIFEST).exists() and b'"weights_sha256"' in (folder / _MANIFEST).read_bytes()
        if not is_model and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise DetectorError(f"{folder} holds files that are not a model: choose a new or empty folder.")
    except OSError as error:
        raise DetectorError(f"A model cannot be saved in {folder}: {error.strerror}.") from error


def save_model(model: Model, folder: Path) -> None:
    """Write a model folder. A model already there stays whole until the new files are."""
    prepare_folder(folder)
    weights = safetensors.numpy.save({key: np.ascontiguousarray(a) for key, a in _arrays(model).items()})
    manifest = _manifest(model) | {"weights_sha256": hashlib.sha256(weights).hexdigest()}
    files = {
        _WEIGHTS: weights,
        _MANIFEST: f"{json.dumps(manifest, indent=2)}\n".encode(),
        _CARD: model_card(model, _version(manifest)).encode(),
    }
    try:
        with TemporaryDirectory(dir=folder, prefix=".") as draft:
            for name, content in files.items():
                Path(draft, name).write_bytes(content)
            for name in sorted(files, key=_MANIFEST.__ne__):  # The manifest marks the folder as ours.
                Path(draft, name).replace(folder / name)
    except OSError as error:
        raise DetectorError(f"A model cannot be saved in {folder}: {error.strerror}.") from error


def load_model(folder: Path) -> tuple[Model, str]:
    """Return the model in a folder, and its version."""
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
        model = _model(manifest, safetensors.numpy.load(weights))
        _check_parts(model)
    except OSError as error:
        raise DetectorError(f"{folder} is not a model folder: {error.filename}: {error.strerror}.") from error
    except KeyError as error:
        raise DetectorError(f"{path} is damaged: {error} is missing.") from error
    except (ValueError, TypeError, AttributeError, RuntimeError) as error:
        raise DetectorError(f"{path} is damaged: {str(error).splitlines()[0]}.") from error
    return model, _version(manifest)


def _check_parts(model: Model) -> None:
    """Fail now, not while scoring, if the manifest does not fit the weights."""
    committee, network = model.members.committee, model.members.network
    if set(model.encoders) != {*([COMMITTEE] if committee else []), *([ROBERTA, BART] if network else [])}:
        raise ValueError("its encoders are not those of its members")
    if committee and len(committee.heads) != len(committee.source.weights):
        raise ValueError("its domains are not those of its weights")
    if not model.scope.languages:
        raise ValueError("it names no language")
    model.gate(DEFAULT_FALSE_ALARM_RATE)


def _version(manifest: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()
    return f"{manifest['name']}-{digest[:10]}"


def _manifest(model: Model) -> dict[str, Any]:
    members = model.members
    return {
        "format": FORMAT,
        "name": model.name,
        "encoders": {role: asdict(spec) for role, spec in model.encoders.items()},
        **asdict(model.scope),
        "labels": members.classes or (CREDIBLE, MISLEADING),
        "types": model.types,
        "domains": members.committee.domains if members.committee else [],
        "architecture": members.network and asdict(members.network.architecture),
        "first_blend": model.first_blend and asdict(model.first_blend),
        "second_blend": model.second_blend and asdict(model.second_blend),
        "blend": asdict(model.blend),
        "false_alarm_rate": DEFAULT_FALSE_ALARM_RATE,
        "threshold": expit(model.threshold(DEFAULT_FALSE_ALARM_RATE)),
        "corpora": model.corpora,
    }


def _arrays(model: Model) -> Arrays:
    members, held_out = model.members, asdict(model.held_out)
    groups = {"signals": held_out.pop("signals"), "held_out": held_out}
    if members.committee:
        groups["source"] = asdict(members.committee.source)
        groups |= {f"head{n}": asdict(head) for n, head in enumerate(members.committee.heads.values())}
    if members.lexical:
        groups["lexical"] = asdict(members.lexical)
    if members.probe:
        groups["probe"] = asdict(members.probe)
    if members.network:
        groups["network"] = {key: value.cpu().numpy() for key, value in members.network.state_dict().items()}
    return {f"{group}/{key}": array for group, arrays in groups.items() for key, array in arrays.items()}


def _model(manifest: dict[str, Any], arrays: Arrays) -> Model:
    groups: dict[str, Arrays] = {}
    for name, array in arrays.items():
        group, _, key = name.partition("/")
        groups.setdefault(group, {})[key] = array
    heads = {domain: Linear(**groups[f"head{n}"]) for n, domain in enumerate(manifest["domains"])}
    members = Members(
        committee=Committee(heads, Linear(**groups["source"])) if heads else None,
        lexical=Lexical(**groups["lexical"]) if "lexical" in groups else None,
        probe=Probe(**groups["probe"]) if "probe" in groups else None,
        network=_network(manifest, groups["network"]) if "network" in groups else None,
        classes=tuple(manifest["labels"]),
    )
    return Model(
        name=manifest["name"],
        encoders={
            role: EncoderSpec(**spec | {"layers": tuple(spec["layers"])})
            for role, spec in manifest["encoders"].items()
        },
        members=members,
        blend=Blend(**manifest["blend"]),
        first_blend=manifest["first_blend"] and Blend(**manifest["first_blend"]),
        second_blend=manifest.get("second_blend") and Blend(**manifest["second_blend"]),
        held_out=HeldOut(groups["signals"], **groups["held_out"]),
        scope=Scope(tuple(manifest["languages"]), int(manifest["min_words"])),
        corpora=manifest["corpora"],
        types=tuple(manifest["types"]),
    )


def _network(manifest: dict[str, Any], state: Arrays) -> MisRoBaerta:
    widths = len(state["bart_input.mean"]), len(state["roberta_input.mean"])
    network = MisRoBaerta(*widths, len(manifest["labels"]), Architecture(**manifest["architecture"]))
    network.load_state_dict({key: torch.tensor(array) for key, array in state.items()})
    return network.eval()
