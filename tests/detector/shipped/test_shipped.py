import gzip
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from detector import Detector
from detector.scoring.folder import load_model
from detector.shipped import SHIPPED
from detector.training.recipe.articles import _MORE, read_articles
from detector.training.recipe.english import ENCODERS
from tests.support.models import TONES, TOPICS, article


def test_the_shipped_model_is_small_and_is_the_recipes():
    model = load_model(SHIPPED)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 30_000_000
    assert model.version in (SHIPPED / "README.md").read_text()
    assert {
        role: replace(s, model_type=None, fingerprint=None) for role, s in model.encoders.items()
    } == ENCODERS


def test_the_shipped_model_gives_the_golden_scores():
    golden = json.loads(Path(__file__).with_name("golden.json").read_text())
    verdicts = Detector.load(device="cpu").score([each["text"] for each in golden])
    # The tolerance is for processors that compute in bfloat16 and 8 bits.
    assert [verdict.score for verdict in verdicts] == pytest.approx(
        [each["score"] for each in golden], abs=0.04
    )
    assert [verdict.flagged for verdict in verdicts] == [each["flagged"] for each in golden]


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
