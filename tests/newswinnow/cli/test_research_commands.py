"""`describe`, `train` and `evaluate`, run in this process so that torch is imported once."""

import json
import re

import numpy as np
import pytest
from typer.testing import CliRunner

from detector import Detector, DetectorError
from detector.members.committee import Committee
from detector.scoring.folder import load_model
from newswinnow.cli import app
from tests.support.corpora import WORDS, write_corpus
from tests.support.encoders import tiny_encoder

THREE_CLASSES = ("credible", "misleading", "satire")
MODELS = ["Committee", "Pooled model", "Hard voting", "Soft voting", "TF-IDF"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoders")
    return {kind: tiny_encoder(folder / kind, kind) for kind in ("distilbert", "roberta", "bart")}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setenv("NEWSWINNOW_HOME", str(tmp_path / "home"))

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run


@pytest.fixture
def domains(tmp_path):
    return [
        write_corpus(tmp_path / "health.csv", topic="vaccine"),
        write_corpus(tmp_path / "<i>sport.csv", topic="football", per_class=15),
    ]


def tables(path):
    return {
        table["title"].partition(":")[0]: table["rows"] for table in json.loads(path.read_bytes())["tables"]
    }


def ranks_misleading_above_credible(model):
    credible, misleading = Detector.load(model).score([f"{WORDS[name]} " * 2 for name in THREE_CLASSES[:2]])
    return misleading.score > credible.score


def test_describe_warns_of_a_giveaway_and_takes_labels_as_they_are(run, tmp_path):
    rows = [f"(Wire) story number {n},1\nstory number {n},0\n" for n in range(12)]
    (path := tmp_path / "desk.csv").write_text("text,label\n" + "".join(rows))
    result = run("describe", path)
    assert re.search(r"^1 +12 +4\.0 +4 +4 +0\.0 +15 +48", result.stdout, re.MULTILINE)
    assert '"wire" gives the label away: it is in 100% of the 1 texts and 0% of the others' in result.stdout
    assert "desk: 0 (12), 1 (12)" in result.stderr


def test_train_a_committee_then_add_a_domain(run, tiny, domains, tmp_path):
    first, again, extended = (tmp_path / name for name in ("first", "again", "extended"))
    for out in (first, again):
        run("train", "committee", "--out", out, "--encoder", tiny["distilbert"], domains[0])
    assert (first / "weights.safetensors").read_bytes() == (again / "weights.safetensors").read_bytes()
    run("train", "domain", domains[1], "--base", first, "--out", extended)
    before, after = (load_model(folder).member(Committee) for folder in (first, extended))
    assert after.domains == ["health", "<i>sport"]
    assert np.array_equal(before.heads["health"].weights, after.heads["health"].weights)
    assert ranks_misleading_above_credible(extended)


def test_train_misrobaerta_with_the_ablations_settings(run, tiny, tmp_path):
    corpus, out = write_corpus(tmp_path / "types.csv", THREE_CLASSES), tmp_path / "model"
    encoders = "--roberta", tiny["roberta"], "--bart", tiny["bart"]
    run("train", "misrobaerta", corpus, "--out", out, *encoders, "--units", 16, "--lstm", "--bart-layers", 1)
    manifest = json.loads((out / "manifest.json").read_bytes())
    assert manifest["labels"] == list(THREE_CLASSES)
    assert list(manifest["architecture"].values()) == [16, False, 1, 1, 1]
    assert ranks_misleading_above_credible(out)


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_a_corpus_of_one_class_is_refused_before_any_encoding(run, domains, tmp_path, command):
    corpus = write_corpus(tmp_path / "hoaxes.csv", ["misleading"])
    with pytest.raises(DetectorError, match=r"hoaxes has .* texts, and a \w+ needs"):
        run(command, "committee", domains[0], corpus, "--out", tmp_path / "out", "--encoder", tmp_path)


def test_evaluate_the_committee(run, tiny, domains, tmp_path):
    result = run(
        "evaluate", "committee", *domains, "--out", tmp_path, "--encoder", tiny["distilbert"], "--raw"
    )
    found = tables(tmp_path / "committee.json")
    assert all(title in result.stdout for title in found)
    assert list(found["Table 2"]) == list(found["Figure 4"]["health"]) == ["health", "<i>sport"]
    assert found["Figure 4"]["health"]["health"] == found["Table 2"]["health"]["Balanced accuracy"]
    assert found["Table 3"]["All domains"]["Accuracy"]["mean"] > 90
    assert list(found["Table 4"]) == MODELS
    beside = found["Balanced accuracy beside the random split"]["Committee"]
    assert {name: len(each["values"]) for name, each in beside.items()} == {
        "Random split": 10,
        "Unseen publishers": 10,
        "Corpus left out": 2,
    }
    assert beside["Unseen publishers"]["mean"] > 90

    page = (tmp_path / "committee.html").read_text("utf-8")
    assert (page.count("<polyline"), page.count('<table class="confusion"')) == (3 * 2 * 5, 3 * 5)
    assert "&lt;i&gt;sport" in page
    assert not re.search(r"<i>|<script|<link|src=|href=|url\(", page)


def test_labels_that_only_publishers_explain_fail_on_unseen_publishers(run, tiny, tmp_path):
    rows = [
        f"{f'house{site} ' * 5} story {site * 6 + n},{THREE_CLASSES[site % 2]},site{site}\n"
        for site in range(20)
        for n in range(6)
    ]
    (path := tmp_path / "sites.csv").write_text("text,label,publisher\n" + "".join(rows))
    result = run("evaluate", "committee", path, "--out", tmp_path, "--encoder", tiny["distilbert"], "--raw")
    words = tables(tmp_path / "committee.json")["Balanced accuracy beside the random split"]["TF-IDF"]
    assert words["Random split"]["mean"] > 90
    assert words["Unseen publishers"]["mean"] < 60
    assert 'No test of "corpus left out"' in result.stderr


def test_evaluate_misrobaerta_against_every_baseline(run, tiny, tmp_path):
    corpora = (
        write_corpus(tmp_path / "types.csv", THREE_CLASSES, per_class=10),
        write_corpus(tmp_path / "two.csv", per_class=5),
    )
    options = "--roberta", tiny["roberta"], "--bart", tiny["bart"], "--rounds", 1, "--max-tokens", 32
    baselines = (
        "--fakebert",
        "--bert",
        tiny["distilbert"],
        "--fine-tune",
        tiny["bart"],
        "--fine-tune-epochs",
        1,
    )
    run("evaluate", "misrobaerta", *corpora, "--out", tmp_path, *options, *baselines)
    found = tables(tmp_path / "misrobaerta.json")
    assert list(found["Table 6"]) == ["MisRoBÆRTa", "Linear head", "TF-IDF", "FakeBERT", str(tiny["bart"])]
    assert found["Table 6"]["MisRoBÆRTa"]["Accuracy"]["mean"] > 80
    assert found["Table 6"]["FakeBERT"]["Seconds"]["mean"] > 0
    # Satire is only in the corpus left out, so two of its three classes can be found.
    assert found["Balanced accuracy on each corpus left out"]["TF-IDF"]["types"]["mean"] == pytest.approx(
        200 / 3
    )


@pytest.mark.parametrize(("options", "networks"), [([], 162), (["--one-at-a-time"], 10)])
def test_evaluate_the_ablation(run, tiny, domains, tmp_path, monkeypatch, options, networks):
    trained = set()

    def guess(study, bart, roberta, architecture):
        trained.add(architecture)
        return lambda split: np.full((len(split.test), 2), 0.5)

    # Training is covered above, and so many networks would take minutes.
    monkeypatch.setattr("detector.papers.evaluation.contenders.misrobaerta", guess)
    encoders = "--roberta", tiny["roberta"], "--bart", tiny["bart"]
    run(
        "evaluate",
        "ablation",
        domains[0],
        "--out",
        tmp_path,
        "--rounds",
        1,
        "--random-only",
        *encoders,
        *options,
    )
    rows = tables(tmp_path / "ablation.json")["Tables 7 and 8"]
    assert len(rows) == len(trained) == networks
    assert rows["BiLSTM 128, 2-1-1"]["Accuracy"]["mean"] == 50
