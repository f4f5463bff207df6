import re

import pytest
from typer.testing import CliRunner

from detector import Detector
from detector.corpora import read_corpus
from detector.encoders import EncoderSpec
from detector.training import train_committee
from newswinnow.accounts.edits import Author
from newswinnow.cli import app
from newswinnow.errors import InvalidInput
from newswinnow.reviews import learning, undo
from tests.support import models
from tests.support.deciding import record_review
from tests.support.desk import add_reprint, add_story, add_user, edit, prose, settle
from tests.support.encoders import tiny_encoder
from tests.support.installation import add_article, environment, load_article


def test_the_export_is_a_corpus_of_the_versions_that_were_read(installation, tmp_path):
    database, user = installation.database, add_user(installation)
    labels = ("misleading", "credible", "satire", "unsure", "credible")
    ids = [add_story(installation, seed) for seed in range(len(labels))]
    add_reprint(installation, 0, "herald")
    settle(installation)
    edit(installation, ids[0], body=prose("edited before the reviewer's click"))
    for article, label in zip(ids, labels, strict=True):
        record_review(database, article, user, label, version=1)
    undo.take_back_review(database, ids[-1], Author(user))

    exported = CliRunner().invoke(app, ["reviews", "export"], env=environment(installation))
    (tmp_path / "desk.jsonl").write_bytes(exported.stdout_bytes)

    read = {each.label: (each.text, each.publisher) for each in read_corpus(tmp_path / "desk.jsonl").examples}
    assert read == {"misleading": (prose(0), "gazette.example"), "credible": (prose(1), "gazette.example")}
    assert len(exported.stdout.splitlines()) == 2
    with pytest.raises(InvalidInput, match="review more first"):
        learning.learn(installation, tmp_path / "model", "desk")


def test_one_command_learns_a_domain_compares_and_switches_nothing(one_machine, tmp_path, monkeypatch):
    installation = one_machine
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    base, out, user = tmp_path / "base", tmp_path / "new", add_user(installation)
    train_committee(
        [models.corpus("health")], base, encoder=EncoderSpec(str(tiny_encoder(tmp_path / "encoder")))
    )
    version = Detector.load(base).version
    # What misleads at this desk is a topic, whatever its tone, and the model knows only tones.
    topics, tones = ("space", "sport"), ("credible", "misleading")
    texts = [models.article(topics[seed % 2], tones[seed // 2 % 2], seed) for seed in range(64)]
    ids = [add_article(installation, body=text, score=0.9) for text in texts]
    settle(installation)
    for seed, article in enumerate(ids):
        record_review(installation.database, article, user, ("misleading", "credible")[seed % 2])
    aside = sum(map(learning.is_kept_aside, ids))

    env = environment(installation) | {"NEWSWINNOW_MODEL": str(base)}
    refused = CliRunner().invoke(app, ["reviews", "learn", "--out", str(base)], env=env)
    result = CliRunner().invoke(app, ["reviews", "learn", "--out", str(out)], env=env, catch_exceptions=False)

    assert "holds the model in use" in str(refused.exception)
    assert f"Stories learned from: {64 - aside}. On the {aside} kept aside" in result.stdout
    current, new = map(float, re.findall(r"of \d+ +(\d\.\d{3})", result.stdout))
    assert new > current
    assert Detector.load(base).version == version
    assert load_article(installation, ids[0]).model == "test-model"
    assert Detector.load(out).score([models.article("space", "credible", 99)])[0].domain == "desk"
