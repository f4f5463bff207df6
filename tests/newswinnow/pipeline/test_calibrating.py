import json

import pytest
from typer.testing import CliRunner

from newswinnow.cli import app
from newswinnow.errors import InvalidInput
from newswinnow.pipeline.engines import Engines
from tests.support.deciding import record_review
from tests.support.desk import add_user
from tests.support.installation import add_article, environment, load_article, work_off
from tests.support.trusted import add_trusted_articles


@pytest.fixture
def run(installation, multilingual_folder, monkeypatch):
    monkeypatch.setattr("newswinnow.cli.calibrate.interrupt_on_sigterm", lambda: None)
    env = environment(installation) | {"NEWSWINNOW_MODEL": str(multilingual_folder)}

    def run(*arguments, **more):
        return CliRunner().invoke(app, list(map(str, arguments)), env=env | more, catch_exceptions=False)

    return run


def test_trusted_articles_switch_a_language_on_until_it_is_reset(
    installation, run, multilingual_folder, cascade_folder, tmp_path
):
    ids = add_trusted_articles(installation, "it", 52)
    record_review(installation.database, ids[0], add_user(installation), "misleading")
    installation.settings = installation.settings.model_copy(update={"model": multilingual_folder})
    worker = Engines(installation)
    assert "it" not in worker.detector.languages

    assert run("calibrate", "language:it").stdout.splitlines()[1].split() == [
        "it",
        "51",
        "not",
        "scored",
        "0",
    ]

    assert "it" in worker.detector.languages
    assert load_article(installation, ids[1]).status == "scored"
    (file := tmp_path / "texts.jsonl").write_text(
        json.dumps({"text": load_article(installation, ids[1]).body})
    )
    assert json.loads(run("score", file).stdout)["status"] == "scored"
    assert " in use  language:it" in run("calibrate", "--list").stdout
    assert "another model" in run("calibrate", "--list", NEWSWINNOW_MODEL=str(cascade_folder)).stdout

    assert ": 52." in run("calibrate", "--reset", "IT", "--no-wait").stdout
    assert "it" not in worker.detector.languages
    with pytest.raises(InvalidInput, match="'it' is not calibrated"):
        run("calibrate", "--reset", "it")


def test_too_few_articles_are_refused_with_their_number(installation, run):
    add_article(installation)
    work_off(installation)
    with pytest.raises(InvalidInput, match=r"finds 1 whole articles.*needs 50"):
        run("calibrate", "language:en")
    assert run("calibrate").exit_code == 2


def test_scoring_a_file_makes_no_installation(small_model, tmp_path):
    (file := tmp_path / "texts.csv").write_text("text\nToo short.\n")
    env = {"NEWSWINNOW_HOME": str(tmp_path / "home")}
    result = CliRunner().invoke(app, ["score", str(file), "--model", str(small_model)], env=env)
    assert json.loads(result.stdout)["status"] == "too_short"
    assert not (tmp_path / "home").exists()
