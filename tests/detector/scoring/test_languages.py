import shutil
from dataclasses import replace

import numpy as np
import pytest

from detector import Detector, DetectorError, DeviceFailure, Status
from detector.corpora import Corpus, Example
from detector.encoders import Encoder
from detector.members.committee import Committee
from detector.scoring.folder import load_model, save_model
from detector.training import add_domain
from tests.support.models import article, corpus, foreign_article

UNSEEN = range(1000, 1060)


@pytest.fixture
def detector(multilingual_folder):
    return Detector.load(multilingual_folder, device="cpu")


def flag_rate(detector, language, tone):
    return np.mean([v.flagged for v in detector.score([foreign_article(language, tone, n) for n in UNSEEN])])


def test_the_companions_encoder_is_loaded_for_the_first_text_that_needs_it(multilingual_folder, monkeypatch):
    loaded, load = [], Encoder.__init__
    monkeypatch.setattr(
        Encoder, "__init__", lambda *given, **more: loaded.append(given[1]) or load(*given, **more)
    )
    detector = Detector.load(multilingual_folder)
    english, italian = detector.score(
        [article("health", "satire", 1000), foreign_article("it", "misleading")]
    )
    assert (english.status, italian.status, len(loaded)) == (Status.SCORED, Status.UNSUPPORTED_LANGUAGE, 3)
    german, spanish = detector.score(
        [foreign_article(language, "misleading", 1000) for language in ("de", "es")]
    )
    assert len(loaded) == 4
    assert list(german.stages) == list(spanish.stages) == ["committee", "probe"]
    assert german.passages
    assert german.model == english.model == detector.version


@pytest.mark.parametrize("language", ["de", "es"])
def test_each_language_has_its_own_threshold_on_one_scale(detector, language):
    assert (
        flag_rate(detector, language, "credible") < 0.15 < 0.8 < flag_rate(detector, language, "misleading")
    )
    verdicts = detector.score(
        [foreign_article(language, tone, n) for tone in ("credible", "misleading") for n in UNSEEN]
    )
    assert all(verdict.flagged == (verdict.score > detector.threshold) for verdict in verdicts)


def test_a_missing_encoder_holds_up_no_other_language(multilingual_folder, tmp_path, caplog):
    model = load_model(multilingual_folder)
    [own] = model.companions
    (tmp_path / "empty").mkdir()
    lost = {role: replace(spec, name=str(tmp_path / "empty")) for role, spec in own.encoders.items()}
    save_model(replace(model, companions=(replace(own, encoders=lost),)), tmp_path / "model")
    detector = Detector.load(tmp_path / "model")
    for _ in range(2):
        german, english = detector.score([foreign_article("de", "credible"), article("health", "credible")])
        assert (german.status, english.status) == (Status.UNSUPPORTED_LANGUAGE, Status.SCORED)
        assert german.model != detector.version
    [warning] = caplog.messages
    assert "could not be loaded" in warning


def test_a_device_that_breaks_under_the_companion_is_no_missing_encoder(detector, monkeypatch):
    def fail(*given):
        raise DeviceFailure("It broke.")

    monkeypatch.setattr("detector.encoders.encoder.load_network", fail)
    with pytest.raises(DeviceFailure):
        detector.score([foreign_article("de", "credible")])


def test_trusted_texts_set_one_languages_threshold(detector):
    english = detector.score([article("health", "misleading", 1000)])[0]
    trusted = [foreign_article("de", "misleading", n) for n in range(100)]
    [calibration] = detector.calibrate([*trusted, foreign_article("es", "credible"), "Kurz."])
    assert (calibration.language, len(calibration.log_odds)) == ("de", 100)
    detector.use_calibrations([calibration])
    assert sum(verdict.flagged for verdict in detector.score(trusted)) <= 2
    assert flag_rate(detector, "es", "misleading") > 0.8
    assert detector.score([article("health", "misleading", 1000)])[0].score == english.score
    assert detector.flags_among(calibration) == 1
    detector.use_calibrations([replace(calibration, model="another-model")])
    assert flag_rate(detector, "de", "misleading") > 0.8


def test_calibrating_switches_on_a_language_only_where_a_companion_can_read_it(detector, cascade_folder):
    trusted = [foreign_article("it", "credible", n) for n in range(50)]
    detector.use_calibrations(detector.calibrate(trusted))
    assert detector.languages == ["de", "en", "es", "it"]
    assert detector.score(trusted[:1])[0].status is Status.SCORED
    assert Detector.load(cascade_folder).calibrate(trusted) == []


def test_reviews_teach_the_model_that_reads_their_language(multilingual_folder, tmp_path):
    tones = "credible", "misleading"
    examples = [Example(foreign_article("de", tone, 2000 + n), tone) for tone in tones for n in range(12)]
    stray = Example(article("health", "credible"), "credible")
    add_domain(Corpus("desk", [*examples, stray]), tmp_path, base=multilingual_folder, reviewed=True)
    model = load_model(tmp_path)
    assert "desk" not in model.member(Committee).domains
    assert model.companions[0].member(Committee).domains[-1] == "desk"
    assert flag_rate(Detector.load(tmp_path), "de", "misleading") > 0.8


def test_a_companion_that_was_swapped_is_refused(multilingual_folder, cascade_folder, tmp_path):
    shutil.copytree(multilingual_folder, tmp_path, dirs_exist_ok=True)
    shutil.copytree(cascade_folder, tmp_path / "multilingual", dirs_exist_ok=True)
    with pytest.raises(DetectorError, match="was saved with multilingual-"):
        Detector.load(tmp_path)


def test_teaching_one_language_keeps_the_calibration_of_another(detector, multilingual_folder, tmp_path):
    [german] = detector.calibrate(foreign_article("de", "credible", n) for n in range(50))
    add_domain(Corpus("desk", corpus("space", size=8).examples), tmp_path, base=multilingual_folder)
    taught = Detector(tmp_path)
    assert taught.version != detector.version
    assert taught.fits(german)
    assert not taught.fits(replace(german, language="en", model=detector.version))


def test_cleaners_in_other_processes_change_no_verdict(detector, multilingual_folder):
    texts = ["", foreign_article("de", "misleading"), article("health", "satire", 1000)]
    assert Detector(multilingual_folder, device="cpu", cleaners=1).score(texts) == detector.score(texts)
