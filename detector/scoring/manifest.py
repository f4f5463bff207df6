"""A model as plain values and arrays, and back."""

from dataclasses import asdict
from typing import Any

import numpy as np
from scipy.special import expit

from detector.corpora import CREDIBLE, MISLEADING
from detector.encoders import EncoderSpec
from detector.members.kinds import MEMBER_KINDS
from detector.members.protocol import COMMITTEE, ROBERTA, WORDS, Arrays, StoredMember, prefixed, under
from detector.scoring.calibration import DEFAULT_FALSE_ALARM_RATE, Blend, HeldOut
from detector.scoring.model import Model
from detector.scoring.scope import Scope

FORMAT = 2
# The weights file holds numbers only, so a language's code is stored as its three bytes.
_LANGUAGE_CODE = "S3"

Manifest = dict[str, Any]


def stored(model: Model) -> tuple[Manifest, Arrays]:
    """Return the manifest and the arrays of a model, without its companions."""
    members = {member.name: member.store() for member in model.members}
    manifest = {
        "format": FORMAT,
        "name": model.name,
        "encoders": {role: asdict(spec) for role, spec in model.encoders.items()},
        **asdict(model.scope),
        "types": model.types,
        "labels": (CREDIBLE, MISLEADING),
        "members": list(members),
        **{field: value for member in members.values() for field, value in member.settings.items()},
        "stages": {name: asdict(blend) for name, blend in model.stages.items()},
        "first_blend": model.first_blend and asdict(model.first_blend),
        "blend": asdict(model.blend),
        "false_alarm_rate": DEFAULT_FALSE_ALARM_RATE,
        "threshold": expit(model.threshold(DEFAULT_FALSE_ALARM_RATE)),
        "corpora": model.corpora,
    }
    held_out: dict[str, Any] = dict(
        vars(model.held_out), languages=model.held_out.languages.astype(_LANGUAGE_CODE).view(np.uint8)
    )
    arrays = prefixed("signals", held_out.pop("signals")) | prefixed("held_out", held_out)
    for kind, member in members.items():
        arrays |= prefixed(kind, member.arrays)
    return manifest, arrays


def restored(manifest: Manifest, arrays: Arrays) -> Model:
    """Return the model that `stored` described. Parts that do not fit fail now, and not while scoring."""
    held_out = under("held_out", arrays)
    held_out["languages"] = held_out["languages"].view(_LANGUAGE_CODE).astype(str)
    model = Model(
        name=manifest["name"],
        encoders={
            role: EncoderSpec(**spec | {"layers": tuple(spec["layers"])})
            for role, spec in manifest["encoders"].items()
        },
        members=tuple(
            MEMBER_KINDS[kind].restore(StoredMember(manifest, under(kind, arrays)))
            for kind in manifest["members"]
        ),
        blend=Blend(**manifest["blend"]),
        stages={name: Blend(**blend) for name, blend in manifest["stages"].items()},
        first_blend=manifest["first_blend"] and Blend(**manifest["first_blend"]),
        held_out=HeldOut(under("signals", arrays), **held_out),
        scope=Scope(tuple(manifest["languages"]), int(manifest["min_words"])),
        corpora=manifest["corpora"],
        types=tuple(manifest["types"]),
    )
    if set(model.encoders) != {key for member in model.members for key in member.reads} - {WORDS}:
        raise ValueError("its encoders are not those of its members")
    if not model.scope.languages:
        raise ValueError("it names no language")
    model.gate(model.threshold(DEFAULT_FALSE_ALARM_RATE))
    return model


def from_format_1(manifest: Manifest, arrays: Arrays) -> tuple[Manifest, Arrays]:
    """Return a model of format 1, which had no list of members and no companions, in today's format."""
    heads = {name: array for name, array in arrays.items() if name.startswith(("source/", "head"))}
    arrays = arrays | prefixed("committee", heads) | prefixed("misrobaerta", under("network", arrays))
    present = {"committee": manifest["domains"], "misrobaerta": manifest["architecture"]}
    stages = {name: manifest["blend"] for name in present if present[name]}
    if manifest["first_blend"]:
        # A cascade calibrated only whole stages. Two members answer in log odds, and two dominate a stage.
        stages = {name: {"weights": {name: 1}, "bias": 0} for name in stages}
        for name, stage in {"lexical": manifest["first_blend"], "probe": manifest["second_blend"]}.items():
            stages[name] = stage | {"weights": {name: stage["weights"][name]}}
    arrays["held_out/languages"] = np.zeros(len(arrays["held_out/credible"]), _LANGUAGE_CODE).view(np.uint8)
    implied = {"committee_reads": COMMITTEE, "probe_reads": ROBERTA}
    return manifest | implied | {"members": list(stages), "stages": stages, "companions": {}}, arrays
