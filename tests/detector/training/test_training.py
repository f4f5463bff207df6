import json
import shutil

import numpy as np
import pytest

from detector import Detector, DetectorError, Status
from detector.corpora import Corpus, Example
from detector.encoders import EncoderSpec
from detector.members.committee import Committee
from detector.members.misrobaerta import Architecture
from detector.scoring.calibration import Blend
from detector.scoring.folder import load_model
from detector.training import add_domain, train_committee, train_misrobaerta
from detector.training.folds import split_folds
from tests.support.models import article, corpus

UNSEEN = range(1000, 1030)


@pytest.fixture(scope="module")
def spec(tiny):
    return EncoderSpec(str(tiny["distilbert"]))


@pytest.fixture(scope="module")
def committee(spec, tmp_path_factory):
    folder = tmp_path_factory.mktemp("committee")
    train_committee([corpus("health"), corpus("money")], folder, encoder=spec)
    return folder


def flag_rate(folder, topic, tone):
    return np.mean(
        [v.flagged for v in Detector.load(folder).score([article(topic, tone, n) for n in UNSEEN])]
    )


def contrary(topic):
    """A domain in which the tone that is misleading elsewhere is the credible one."""
    swapped = {"credible": "misleading", "misleading": "credible"}
    return Corpus(topic, [Example(e.text, swapped[e.label]) for e in corpus(topic).examples])


def test_a_committee_learns_its_domains(committee):
    credible, misleading = Detector.load(committee).score(
        [article("health", "credible", 1000), article("money", "misleading", 1000)]
    )
    assert (credible.domain, credible.flagged) == ("health", False)
    assert (misleading.domain, misleading.flagged) == ("money", True)
    assert sum(credible.domain_weights.values()) == pytest.approx(1)


def test_the_folder_describes_itself(committee):
    manifest = json.loads((committee / "manifest.json").read_text())
    assert (manifest["languages"], manifest["min_words"]) == (["en"], 27)
    assert manifest["threshold"] == Detector.load(committee).threshold
    assert "| health | credible 40, misleading 40 |" in (committee / "README.md").read_text()


def test_the_version_follows_the_weights(committee, spec, tmp_path):
    train_committee([corpus("health"), corpus("money")], tmp_path, encoder=spec)
    assert load_model(tmp_path).version == load_model(committee).version
    train_committee([corpus("health"), corpus("money", size=39)], tmp_path, encoder=spec)
    assert load_model(tmp_path).version != load_model(committee).version


def test_a_model_of_spanish_headlines_scores_those_alone(spec, tmp_path):
    headlines = {
        "credible": "El gobierno aprueba {} nuevas leyes",
        "misleading": "Nos ocultan los {} secretos",
    }
    examples = [Example(text.format(n), label) for label, text in headlines.items() for n in range(8)]
    train_committee([Corpus("titulares", examples)], tmp_path, encoder=spec)
    verdicts = Detector.load(tmp_path).score(["Suben los precios del pan", article("money", "credible"), ""])
    assert [v.status for v in verdicts] == [Status.SCORED, Status.UNSUPPORTED_LANGUAGE, Status.TOO_SHORT]


def test_a_corpus_of_one_class_gets_a_clear_answer(spec, tmp_path):
    with pytest.raises(DetectorError, match="sport has no credible texts"):
        train_committee([corpus("health"), corpus("sport", ["misleading"])], tmp_path, encoder=spec)


def test_a_folder_of_other_files_is_left_alone(spec, tmp_path):
    for name in ("README.md", "manifest.json", "weights.safetensors"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(DetectorError, match="not a model"):
        train_committee([corpus("health")], tmp_path, encoder=spec)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_publishers_stay_in_one_fold():
    examples = [Example(e.text, e.label, f"site{n % 20}") for n, e in enumerate(corpus("health").examples)]
    sites = Corpus("sites", examples)
    assert len(set(zip(sites.publishers, split_folds(sites, 0), strict=True))) == 20


def test_a_domain_is_added_and_the_other_heads_stay(committee, tmp_path):
    add_domain(contrary("space"), tmp_path, base=committee)
    before, after = (load_model(folder).member(Committee) for folder in (committee, tmp_path))
    assert after.domains == ["health", "money", "space"]
    for domain, head in before.heads.items():
        np.testing.assert_array_equal(after.heads[domain].weights, head.weights)
    assert flag_rate(committee, "space", "misleading") > 0.7
    assert flag_rate(tmp_path, "space", "misleading") < 0.2 < 0.7 < flag_rate(tmp_path, "space", "credible")
    assert flag_rate(tmp_path, "health", "credible") < 0.2 < 0.7 < flag_rate(tmp_path, "health", "misleading")
    with pytest.raises(DetectorError, match="already has a domain called space"):
        add_domain(corpus("space"), tmp_path, base=tmp_path)


def test_reviewed_false_alarms_do_not_raise_the_threshold(cascade_folder, tmp_path):
    add_domain(Corpus("desk", contrary("space").examples), tmp_path, base=cascade_folder, reviewed=True)
    before, after = (load_model(folder) for folder in (cascade_folder, tmp_path))
    assert after.held_out.credible.sum() == before.held_out.credible.sum()
    assert after.blend.weights["head:desk"] > 0
    assert flag_rate(tmp_path, "health", "credible") < 0.2 < 0.7 < flag_rate(tmp_path, "health", "misleading")


def test_a_cascade_refuses_a_domain_that_it_cannot_read(cascade_folder, tmp_path):
    headlines = Corpus("headlines", [Example(e.text[:60], e.label) for e in corpus("space").examples])
    with pytest.raises(DetectorError, match="cannot read 80 of the 80 texts"):
        add_domain(headlines, tmp_path, base=cascade_folder)


def test_a_score_is_never_reversed():
    with pytest.raises(DetectorError, match="no better than chance"):
        Blend.fit({"committee": np.array([2.0, 1, -1, -2])}, ["committee"], np.array([0, 0, 1, 1]))


def test_misrobaerta_stands_alone_and_names_types(tiny, tmp_path):
    roberta, bart = (EncoderSpec(str(tiny[kind])) for kind in ("roberta", "bart"))
    corpora = [corpus("health", ["credible", "misleading", "satire"])]
    train_misrobaerta(corpora, tmp_path, roberta=roberta, bart=bart, architecture=Architecture(units=16))
    plain, satire = Detector.load(tmp_path).score(
        [article("health", t, 1000) for t in ("credible", "satire")]
    )
    assert (plain.type, plain.domain, list(plain.stages)) == (None, None, ["misrobaerta"])
    assert (satire.type, satire.flagged) == ("satire", True)
    with pytest.raises(DetectorError, match="has no committee"):
        add_domain(corpus("space"), tmp_path / "more", base=tmp_path)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("weights.safetensors", lambda content: content[:-1], "weights.safetensors is damaged"),
        ("manifest.json", lambda content: content[:40], "manifest.json is damaged.*line"),
        ("manifest.json", lambda content: b"[]", "manifest.json is damaged"),
        ("manifest.json", lambda content: content.replace(b'"blend"', b'"x"'), "'blend' is missing"),
        ("manifest.json", lambda content: content.replace(b'"format": 2', b'"format": 3'), "upgrade"),
        ("manifest.json", lambda content: content.replace(b'"en"', b""), "names no language"),
        ("manifest.json", lambda content: content.replace(b'"health",', b""), "its domains"),
        ("manifest.json", lambda content: content.replace(b'"committee": {', b'"x": {'), "its encoders"),
    ],
)
def test_a_damaged_or_newer_folder_is_explained(committee, tmp_path, name, damage, message):
    shutil.copytree(committee, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    with pytest.raises(DetectorError, match=message):
        Detector.load(tmp_path)


def test_a_missing_folder_is_explained(tmp_path):
    with pytest.raises(DetectorError, match="not a model folder"):
        Detector.load(tmp_path / "absent")
