import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from detector import Detector, DetectorError, Status
from detector.encoders import Encoder
from detector.members.protocol import signals_of
from detector.scoring.calibration import gate_for, threshold_for
from detector.scoring.folder import load_model
from detector.training.dataset import embed
from tests.support.models import TOPICS, article

TEXTS = [
    article(topic, tone, 1000 + seed, sentences=6 + seed)
    for topic in TOPICS
    for tone in ("credible", "misleading")
    for seed in range(3)
]


@pytest.fixture
def detector(cascade_folder):
    return Detector.load(cascade_folder, device="cpu")


@pytest.fixture
def encoded(monkeypatch):
    """The kind of encoder, once for each text that one reads."""
    kinds, pool = [], Encoder.pool

    def counted(encoder, texts):
        kinds.extend([encoder.spec.model_type] * len(texts))
        return pool(encoder, texts)

    monkeypatch.setattr(Encoder, "pool", counted)
    return kinds


def test_only_what_the_first_stage_cannot_clear_goes_on(detector, encoded):
    plain, satire = detector.score([article("health", tone, 1000) for tone in ("credible", "satire")])
    assert (list(plain.stages), plain.flagged, plain.type) == (["committee"], False, None)
    assert (list(satire.stages), satire.flagged, satire.type) == (
        ["committee", "misrobaerta"],
        True,
        "satire",
    )
    assert sorted(encoded) == ["bart", "distilbert", "distilbert", "roberta"]
    assert plain.model == satire.model == detector.version


def test_every_stage_gives_the_same_flags(detector, cascade_folder):
    thorough = Detector.load(cascade_folder, every_stage=True).score(TEXTS)
    assert all("misrobaerta" in verdict.stages for verdict in thorough)
    assert [v.flagged for v in thorough] == [v.flagged for v in detector.score(TEXTS)]


def test_scoring_sees_what_training_saw(cascade_folder):
    model = load_model(cascade_folder)
    features = embed(TEXTS, model.encoders, words=True).features
    scores = [verdict.score for verdict in Detector.load(cascade_folder, every_stage=True).score(TEXTS)]
    np.testing.assert_allclose(scores, expit(model.blend(signals_of(model.members, features))), rtol=0.02)


def test_a_verdict_does_not_depend_on_its_batch(detector, cascade_folder):
    alone = Detector.load(cascade_folder, device="cpu")
    for together, text in zip(detector.score(TEXTS), TEXTS, strict=True):
        [verdict] = alone.score([text])
        assert (verdict.flagged, verdict.score) == (together.flagged, pytest.approx(together.score, abs=1e-3))


def test_another_precision_gives_the_same_flags(cascade_folder, detector):
    single, half = (
        Detector(cascade_folder, device="cpu", precision=precision).score(TEXTS)
        for precision in (torch.float32, torch.bfloat16)
    )
    for ours, theirs in zip(single, half, strict=True):
        assert ours.score == pytest.approx(theirs.score, abs=0.01)
        # The stand-in texts part so cleanly that the threshold lies among the credible ones.
        assert ours.flagged == theirs.flagged or ours.score == pytest.approx(detector.threshold, abs=0.001)


def test_the_first_reason_is_the_misleading_sentence(detector):
    planted = "The doctors were shocking and outrageous with the secret hoax."
    text = f"\n\n{article('health', 'credible', 1, 3)}  {planted}\n{article('health', 'credible', 2, 3)}"
    [verdict] = detector.score([text])
    best = verdict.passages[0]
    assert text[best.start : best.end] == planted
    assert detector.score([text.replace(planted, "")])[0].score < verdict.score


def test_a_reprint_is_encoded_once_and_has_its_own_offsets(detector, encoded):
    text, dateline = article("money", "misleading", 1000), "NEW YORK (AP) — Sign up now. "
    original, _ = detector.score([text, text])
    [reprint] = detector.score([dateline + text])
    assert encoded.count("distilbert") == 1
    assert reprint.score == original.score
    assert [p.end - len(dateline) for p in reprint.passages] == [p.end for p in original.passages] != []


def test_it_abstains_with_the_reason(detector):
    texts = {
        "": Status.TOO_SHORT,
        "Markets fell today.": Status.TOO_SHORT,
        "Subscribe to our newsletter. " * 50: Status.TOO_SHORT,
        "Die Regierung hat am Montag ein neues Gesetz beschlossen. " * 9: Status.UNSUPPORTED_LANGUAGE,
        "政府周一通过了一项新的法律。" * 40: Status.UNSUPPORTED_LANGUAGE,
        "\ud800\0 </s> " + TEXTS[0] * 30_000: Status.SCORED,
    }
    verdicts = detector.score(list(texts))
    assert [verdict.status for verdict in verdicts] == list(texts.values())
    assert {(v.score, v.flagged) for v in verdicts[:-1]} == {(None, False)}
    assert detector.score([]) == []


def test_the_false_alarm_rate_sets_the_threshold(detector, cascade_folder):
    assert Detector.load(cascade_folder, false_alarm_rate=0.3).threshold < detector.threshold
    with pytest.raises(DetectorError, match="between 0 and 1"):
        Detector.load(cascade_folder, false_alarm_rate=2)


@given(st.lists(st.tuples(st.floats(-9, 9), st.floats(-9, 9)), min_size=1), st.floats(0.001, 0.999))
def test_the_threshold_keeps_its_promise_and_no_cleared_text_is_flagged(scores, rate):
    first, final = np.array(scores).T
    threshold = threshold_for(final, rate)
    assert (final > threshold).mean() <= rate
    assert gate_for(first, final, np.ones(len(first), bool), threshold) <= threshold
