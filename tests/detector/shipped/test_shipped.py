import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from detector import Detector
from detector.scoring.folder import load_model
from detector.shipped import LARGE, SHIPPED
from detector.training.recipe import english, multilingual
from detector.training.recipe.articles import _MORE, read_articles
from newswinnow.settings import Settings
from tests.support.models import TONES, TOPICS, article

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())
RECIPES = {
    SHIPPED: english.ENCODERS,
    SHIPPED / "multilingual": multilingual.ENCODERS,
    LARGE: english.ENCODERS | {"roberta": english.ROBERTA_LARGE},
}


def test_the_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.safetensors")) < 50_000_000


@pytest.mark.parametrize("folder", RECIPES, ids=lambda folder: folder.name)
def test_a_shipped_model_is_the_recipes_and_each_member_carries_a_share_of_its_score(folder):
    model = load_model(folder)
    assert model.version in (folder / "README.md").read_text()
    specs = {role: replace(spec, model_type=None, fingerprint=None) for role, spec in model.encoders.items()}
    assert specs == RECIPES[folder]
    assert [list(stage.weights) for stage in model.stages.values()] == [[each.name] for each in model.members]
    sways = [weight * model.held_out.signals[name].std() for name, weight in model.blend.weights.items()]
    assert min(sways) > 0.15 * sum(sways)


def test_large_clears_no_text_early():
    assert load_model(LARGE).gate(threshold=0) == -np.inf


def test_no_shipped_language_is_flagged_more_readily_than_all_together():
    model = load_model(SHIPPED / "multilingual")
    thresholds = [model.threshold(0.02, language) for language in model.scope.languages]
    assert min(thresholds) == model.threshold(0.02) < max(thresholds)


def test_large_is_chosen_by_name_unless_the_user_has_a_model_so_named(small_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEWSWINNOW_MODEL", "large")
    large = Detector("large")
    assert (Settings().model, large.version.partition("-")[0]) == (LARGE, "large")
    assert large.languages == ["de", "en", "es", "fr", "pt", "ro", "vi"]
    shutil.copytree(small_model, "large")
    assert (Settings().model, Detector("large").languages) == (tmp_path / "large", ["en"])


def test_the_shipped_model_gives_the_golden_scores():
    verdicts = Detector.load(device="cpu").score([each["text"] for each in GOLDEN])
    # The tolerance is for processors that compute in bfloat16 and 8 bits.
    assert [each.score for each in verdicts] == pytest.approx([each["score"] for each in GOLDEN], abs=0.04)
    assert [each.flagged for each in verdicts] == [each["flagged"] for each in GOLDEN]


def test_the_recipe_keeps_publishers_and_copies_within_one_fold(tmp_path):
    def record(number, publisher, label, seed=None, **more):
        text = " ".join(
            [article("health", "credible", seed or number, 1)[:-1] + f" on day {seed or number}"] * 9
        )
        return {"id": number, "text": text, "publisher": publisher, "label": label, **more}

    recovery = [
        record(1, "a.example", "reliable"),
        record(2, "b.example", "unreliable"),
        record(3, "c.example", "reliable", seed=2),
        record(4, "blog.a.example", "reliable"),
        record(5, "b.example", "unreliable", seed=1),
    ]
    benchmark = [
        row
        | {"id": f"recovery/{row['id']}", "corpus": "recovery", "label": label, "fold": fold, "recent": False}
        for row, label, fold in zip(recovery, ["credible", "misleading", "credible"], [3, 1, 2], strict=False)
    ]
    for name, records in (dict.fromkeys(_MORE, ()) | {"recovery": recovery, "openweb": benchmark}).items():
        (tmp_path / f"{name}.jsonl.gz").write_bytes(
            gzip.compress("\n".join(map(json.dumps, records)).encode())
        )
    rows = read_articles(tmp_path)
    assert [(row.site, row.fold) for row in rows if not row.in_benchmark] == [("a.example", 3)]
    assert [row.trains for row in rows if row.site == "c.example"] == [False]


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_a_gpu_agrees_with_the_cpu():
    texts = [article(topic, tone, n, 6 + 8 * n) for topic in TOPICS for tone in TONES for n in range(9)]
    cpu, gpu = (Detector.load(device=device, every_stage=True).score(texts) for device in ("cpu", "cuda"))
    np.testing.assert_allclose([v.score for v in gpu], [v.score for v in cpu], atol=0.03)
    assert np.mean([ours.flagged == theirs.flagged for ours, theirs in zip(gpu, cpu, strict=True)]) >= 0.99
