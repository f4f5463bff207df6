"""`format_1.zip` holds model folders and verdicts as the first release wrote them. Never remake it."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from detector import Detector


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), folder)
    return folder


@pytest.fixture(autouse=True)
def _float32(monkeypatch):
    monkeypatch.setattr("detector.encoders.layers.choose_precision", lambda device: torch.float32)


@pytest.mark.parametrize("name", ["cascade", "committee", "misrobaerta"])
def test_a_released_folder_gives_the_same_verdicts(released, name):
    stored = json.loads((released / "verdicts.json").read_text())
    detector = Detector.load(released / name, encoders=released / "encoders", device="cpu")
    assert detector.threshold == pytest.approx(stored[name]["threshold"])
    for now, then in zip(detector.score(stored["texts"]), stored[name]["verdicts"], strict=True):
        for field in ("status", "model", "flagged", "domain", "type"):
            assert getattr(now, field) == then[field]
        assert now.score == pytest.approx(then["score"], abs=1e-4)
        assert now.domain_weights == pytest.approx(then["domain_weights"], abs=1e-3)
        assert [passage.weight for passage in now.passages] == pytest.approx(
            [passage["weight"] for passage in then["passages"]], abs=0.01
        )
