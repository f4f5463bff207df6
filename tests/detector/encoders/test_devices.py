"""A GPU's faults, staged on the CPU."""

import random
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
import torch
from packaging.requirements import Requirement

from detector import DetectorError, DeviceFailure
from detector.encoders import Encoder, EncoderSpec, devices
from detector.encoders.batches import padded_shape, plan_batches
from detector.members.networks import seeded

FAULTS = [
    torch.AcceleratorError("CUDA error: no kernel image is available for execution on the device\nMore."),
    RuntimeError("The NVIDIA driver on your system is too old (found version 11040)."),
]


@pytest.fixture(params=FAULTS, ids=["old card", "old driver"])
def useless_gpu(request, monkeypatch):
    def fail():
        raise request.param

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(devices, "_trial_pass", lambda device: fail())
    devices.choose_device.cache_clear()
    yield str(request.param).splitlines()[0]
    devices.choose_device.cache_clear()


def test_auto_falls_back_to_the_cpu_and_says_so_once(useless_gpu, caplog):
    assert devices.choose_device("auto") == devices.choose_device("auto") == torch.device("cpu")
    [warning] = caplog.messages
    assert useless_gpu in warning
    assert "Using the CPU" in warning


def test_a_gpu_that_was_asked_for_is_refused_with_the_reason(useless_gpu):
    with pytest.raises(DetectorError, match=re.escape(useless_gpu)):
        devices.choose_device("cuda")


def test_training_on_the_cpu_leaves_a_useless_gpu_alone(useless_gpu):
    draws = []
    for _ in range(2):
        with seeded(0, devices.choose_device("auto")):
            draws.append(torch.rand(1))
    assert draws[0] == draws[1]


def test_the_trial_passes_on_a_sound_device():
    assert devices._trial_pass(torch.device("cpu")) is None


def test_a_device_that_breaks_is_told_from_a_bad_text(tiny, monkeypatch):
    def fail(texts):
        raise torch.AcceleratorError("CUDA error: an illegal memory access was encountered")

    encoder = Encoder(EncoderSpec(str(tiny["distilbert"])), device="cpu")
    monkeypatch.setattr(encoder, "_forward", fail)
    with pytest.raises(DeviceFailure, match="illegal memory access"):
        encoder.encode(["text"])


def test_a_device_without_room_for_one_text_has_failed(tiny, monkeypatch):
    def fail(texts):
        raise torch.OutOfMemoryError

    encoder = Encoder(EncoderSpec(str(tiny["distilbert"]), max_tokens=64), device="cpu")
    monkeypatch.setattr(encoder, "_forward", fail)
    with pytest.raises(DeviceFailure, match="too little free memory"):
        encoder.encode(["text"])


def test_a_gpus_batches_have_few_shapes():
    choose, shapes = random.Random(0), []
    for _ in range(250):
        lengths = [min(choose.randint(30, 900), 512) for _ in range(choose.randint(1, 32))]
        batches = list(plan_batches(lengths, 16_384, 128))
        assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
        shapes += [padded_shape([lengths[index] for index in batch], 128, 512) for batch in batches]
    assert len(set(shapes)) <= 24 < 500 < len(shapes)
    assert max(rows * columns for rows, columns in shapes) <= 16_384


@pytest.mark.parametrize("kind", ["distilbert", "roberta", "bart"])
def test_spare_rows_and_columns_change_no_embedding(tiny, kind, monkeypatch):
    encoder = Encoder(EncoderSpec(str(tiny[kind]), layers=(2,)), device="cpu", precision=torch.float32)
    texts = ["word " * count for count in (1, 5, 9, 100, 400)]
    expected = encoder.encode(texts)
    monkeypatch.setattr(encoder, "_length_step", 128)
    np.testing.assert_allclose(encoder.encode(texts), expected, atol=1e-4)


def test_torch_is_capped_because_its_private_operations_are_called():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    [allowed] = [each.specifier for each in map(Requirement, project["dependencies"]) if each.name == "torch"]
    major, minor = map(int, torch.__version__.split(".")[:2])
    assert f"{major}.{minor + 1}" not in allowed
