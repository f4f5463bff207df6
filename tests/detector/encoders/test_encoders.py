import http.server
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from detector import DetectorError
from detector.encoders import EmbeddingCache, Encoder, EncoderSpec, checkpoints
from detector.encoders.devices import choose_precision
from detector.encoders.runtime import _Int8Linear, _Quantiser, _weight_steps
from detector.members.networks import seeded
from tests.support.encoders import tiny_encoder
from tests.support.models import article

TEXTS = ["a short one", article("health", "credible"), article("sport", "satire", sentences=60)]


@pytest.fixture(scope="module")
def encoder(tiny):
    return Encoder(EncoderSpec(str(tiny["distilbert"])), device="cpu")


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize(
    ("kind", "layers"), [("distilbert", ()), ("roberta", (1, 2)), ("bart", ()), ("bart", (1,))]
)
def test_embeddings_are_those_of_plain_transformers(tiny, kind, layers, precision):
    model = transformers.AutoModel.from_pretrained(tiny[kind])
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny[kind])
    expected = []
    for text in TEXTS:
        ids = tokenizer(text, truncation=True, return_tensors="pt").input_ids
        output = model(ids, output_hidden_states=True)
        states = output.get("hidden_states") or output.encoder_hidden_states
        chosen = [states[layer] for layer in layers] or [output.last_hidden_state]
        expected.append(torch.cat(chosen, dim=-1)[0].mean(0).detach())
    ours = Encoder(EncoderSpec(str(tiny[kind]), layers=layers), device="cpu", precision=precision)
    np.testing.assert_allclose(
        ours.encode(TEXTS), expected, atol=1e-4 if precision == torch.float32 else 0.03
    )


@pytest.mark.skipif(not torch.cpu._is_avx2_supported(), reason="needs AVX2")
@pytest.mark.parametrize("precision", dict.fromkeys([torch.float32, choose_precision(torch.device("cpu"))]))
def test_8_bits_stay_close_to_the_plain_layer_whatever_a_neighbour_holds(precision):
    with seeded(0):
        plain, tokens = torch.nn.Linear(64, 32).to(precision), torch.randn(1, 9, 64).to(precision)
    tokens[0, 0] *= 1000
    tokens[0, 1] = 0
    layer = _Int8Linear(plain, _Quantiser(), _weight_steps())
    torch.testing.assert_close(layer(tokens)[:, 1:], plain(tokens)[:, 1:], atol=0.03, rtol=0)
    assert torch.equal(layer(tokens)[:, 1:], layer(tokens[:, 1:]))


def test_neurons_are_pooled_after_the_layers(tiny):
    model, neurons = transformers.AutoModel.from_pretrained(tiny["roberta"]), []
    model.encoder.layer[1].intermediate.register_forward_hook(lambda _, __, output: neurons.append(output))
    model(
        transformers.AutoTokenizer.from_pretrained(tiny["roberta"])(TEXTS[1], return_tensors="pt").input_ids
    )
    spec = EncoderSpec(str(tiny["roberta"]), layers=(2,), pooling="mean+neurons")
    [ours] = Encoder(spec, device="cpu", precision=torch.float32).encode(TEXTS[1:2])
    np.testing.assert_allclose(ours[32:], neurons[0][0].mean(0).detach(), atol=1e-5)


def test_token_embeddings_stay_in_a_file_that_may_be_deleted(tiny, tmp_path):
    shutil.copytree(tiny["roberta"], tmp_path, dirs_exist_ok=True)
    encoder = Encoder(EncoderSpec(str(tmp_path)), device="cpu")
    assert not list(encoder._model.get_input_embeddings().parameters())
    expected = encoder.encode(TEXTS)
    (tmp_path / "model.safetensors").unlink()
    np.testing.assert_array_equal(encoder.encode(TEXTS), expected)


def test_a_checkpoint_in_shards_is_the_same_encoder(encoder, tmp_path):
    shutil.copytree(encoder.folder, tmp_path, ignore=shutil.ignore_patterns("model.*"), dirs_exist_ok=True)
    transformers.AutoModel.from_pretrained(encoder.folder).save_pretrained(tmp_path, max_shard_size="200KB")
    sharded = Encoder(replace(encoder.spec, name=str(tmp_path)), device="cpu")
    assert list(sharded._model.get_input_embeddings().parameters())
    np.testing.assert_array_equal(sharded.encode(TEXTS), encoder.encode(TEXTS))


def test_parts_are_summed_apart(encoder):
    [pooled] = encoder.pool([["aa bb", "cc", "dd ee ff"]])
    assert pooled.counts.tolist() == [2, 1, 3, 2]
    np.testing.assert_allclose(pooled.mean(), encoder.encode(["aa bb cc dd ee ff"])[0], atol=1e-5)


def test_padded_batches_shrink_until_they_fit(tiny, monkeypatch):
    encoder = Encoder(EncoderSpec(str(tiny["roberta"]), max_tokens=64), device="cpu", precision=torch.float32)
    texts = ["word " * count for count in range(1, 20)]
    expected, forward, sizes = encoder.encode(texts), encoder._forward, []

    def small_device(batch):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return forward(batch)

    monkeypatch.setattr(encoder, "_forward", small_device)
    monkeypatch.setattr(encoder, "_length_step", 64)
    np.testing.assert_allclose(encoder.encode(texts), expected, atol=1e-4)
    assert sizes[:3] == [8, 4, 2]


def test_the_cache_resumes_and_tells_settings_apart(encoder, tmp_path, monkeypatch):
    texts, cache, encoded = [f"text {number}" for number in range(300)], EmbeddingCache(tmp_path), []
    expected, encode = encoder.encode(texts), encoder.encode

    def interrupt(count):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.embed(encoder, texts, interrupt)
    monkeypatch.setattr(encoder, "encode", lambda new: encoded.extend(new) or encode(new))
    np.testing.assert_allclose(cache.embed(encoder, texts * 2), [*expected, *expected], atol=0.02)
    assert encoded == texts[256:]
    shorter = Encoder(replace(encoder.spec, max_tokens=3), device="cpu")
    np.testing.assert_array_equal(cache.embed(shorter, texts[:1]), shorter.encode(texts[:1]))


def test_a_damaged_cache_is_named(encoder, tmp_path):
    cache = EmbeddingCache(tmp_path)
    cache.path.mkdir()
    (cache.path / "cache.db").write_text("not a database " * 100)
    with pytest.raises(DetectorError, match=cache.path.name):
        cache.embed(encoder, ["text"])


@pytest.mark.parametrize("place", [".", "maker/tiny", "maker--tiny", "tiny"])
def test_a_folder_stands_in_for_the_hub(encoder, tmp_path, place):
    shutil.copytree(encoder.folder, tmp_path / place, dirs_exist_ok=True)
    found = Encoder(replace(encoder.spec, name="maker/tiny"), encoders=tmp_path, device="cpu")
    np.testing.assert_array_equal(found.encode(TEXTS), encoder.encode(TEXTS))


def test_another_checkpoint_under_the_same_name_is_refused(encoder, tmp_path):
    with pytest.raises(DetectorError, match="is not the maker/tiny that this model was trained on"):
        Encoder(replace(encoder.spec, name="maker/tiny"), encoders=tiny_encoder(tmp_path, seed=1))


@pytest.mark.parametrize("lost", ["model.safetensors", "tokenizer.json"])
def test_an_incomplete_checkpoint_is_refused(encoder, tmp_path, lost):
    shutil.copytree(encoder.folder, tmp_path / "copy", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(DetectorError, match="could not be loaded"):
        Encoder(EncoderSpec(str(tmp_path / "copy")))


def test_an_absent_device_is_refused(encoder):
    with pytest.raises(DetectorError, match="no device 'cuda:99'"):
        Encoder(encoder.spec, device="cuda:99")


def test_a_failing_hub_is_asked_once_without_telemetry_and_a_whole_copy_needs_no_hub(
    encoder, tmp_path, monkeypatch
):
    requests = []

    class Unavailable(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(f"{self.path} {self.headers['User-Agent']}")
            self.send_error(503)

    spec = EncoderSpec("maker/tiny", revision="a" * 40)
    snapshot = tmp_path / "models--maker--tiny" / "snapshots" / spec.revision
    shutil.copytree(encoder.folder, snapshot, ignore=shutil.ignore_patterns("*.safetensors"))
    with http.server.HTTPServer(("127.0.0.1", 0), Unavailable) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", False)
        try:
            with pytest.raises(DetectorError, match="maker/tiny could not be downloaded"):
                checkpoints.locate(spec)
            shutil.copy(encoder.folder / "model.safetensors", snapshot)
            assert checkpoints.locate(spec) == snapshot
        finally:
            hub.shutdown()
    [request] = requests
    assert "maker/tiny" in request
    assert "torch/" not in request


def test_importing_the_package_loads_nothing_heavy():
    code = "import detector.text.passages, sys; print(*{'torch', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
