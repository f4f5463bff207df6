"""What the manual's reader is taken to have: sites, files, and on some pages a desk that is at work."""

import csv
import gzip
import json
import re
import signal
from contextlib import ExitStack
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

import openpyxl
import pytest

from newswinnow.accounts import users
from newswinnow.jobs.drain import drain
from newswinnow.jobs.roles import Queue
from newswinnow.pipeline.queues import new_worker
from tests.support.browser import PASSWORD, serving
from tests.support.deciding import record_review
from tests.support.desk import settle
from tests.support.encoders import tiny_encoder
from tests.support.factchecks import CHECKED_AT, CLAIM, claim_review
from tests.support.installation import add_article, environment
from tests.support.models import article
from tests.support.sites import Site, story
from tests.support.trusted import add_trusted_articles

ENCODERS = ("distilbert-base-uncased", "paraphrase-multilingual-MiniLM-L12-v2")
TONES = ("credible", "misleading")
FRONT_END = "http://127.0.0.1:8000"


@dataclass
class Reader:
    sites: dict[str, str]
    front_end: str = FRONT_END

    def on_loopback(self, code):
        example = r"(?<![@\w.])(?:https?://)?(?:\w+\.)?example\.(com|org)"
        return re.sub(example, lambda found: self.sites[found[1]], code.replace(FRONT_END, self.front_end))


@pytest.fixture(scope="module")
def sites():
    with Site() as com, Site() as org:
        for number, site in enumerate((com, org)):
            stories = site.publish([number])
            site.front_page(feed=site.feed(stories))
            site.robots(f"Sitemap: {site.sitemap(stories)}")
            site.add("/story", stories[0].html())
            site.add("/claimreviews.json", json.dumps([claim_review()]))
            latest = {"stories": [{"path": "/story", "date": "2024-03-09"}], "next": None}
            site.add("/api/latest", json.dumps(latest), content_type="application/json")
        yield {"com": com.origin, "org": org.origin}


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    """Stand-ins for the commands. The Python examples read no settings, and so use the real ones."""
    folder = tmp_path_factory.mktemp("encoders")
    for name in ENCODERS:
        tiny_encoder(folder / name)
    return folder


@pytest.fixture
def reader(page, sites, encoders, small_model, one_machine, tmp_path, monkeypatch, request):
    models = {"NEWSWINNOW_MODEL": small_model, "NEWSWINNOW_ENCODERS": encoders}
    for name, value in (environment(one_machine) | models).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr("harvester.fetching.guard.is_allowed", lambda to, _: ip_address(to).is_loopback)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)
    _write_files(sites["org"])
    reader = Reader(sites)
    with ExitStack() as running:
        running.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))  # commands set it
        if page.name in ("api.md", "reviewing.md"):
            _fill_desk(one_machine)
        if page.name == "languages.md":
            monkeypatch.setenv("NEWSWINNOW_MODEL", str(request.getfixturevalue("multilingual_folder")))
            add_trusted_articles(one_machine, "de", 50)
        if page.name == "api.md":
            reader.front_end = running.enter_context(serving(one_machine))
            drain(running.enter_context(new_worker(one_machine, Queue.DETECT)), eager=True)
        yield reader


def _fill_desk(installation):
    user = users.add(installation.database, "NAME", PASSWORD, users.Role("analyst"))
    texts = [article("sport", TONES[seed % 2], seed) for seed in range(64)]
    ids = [add_article(installation, body=text, score=0.9) for text in texts]
    settle(installation)
    for seed, article_id in enumerate(ids):
        record_review(installation.database, article_id, user.id, TONES[seed % 2])


def _write_files(source):
    Path("deploy").mkdir()
    Path("story.html").write_text(story(0).html())
    Path("story.txt").write_text(story(0).body)
    for name in ("outlets.xlsx", "sources.csv"):
        _write_table(name, [["url"], [source]])
    _write_table("factchecks.csv", [["claim", "rating", "url"], [CLAIM, "False", CHECKED_AT]])
    topics = {
        "health": "health",
        "politics": "money",
        "desk": "sport",
        "labels": "space",
        "articles": "space",
    }
    for name, topic in topics.items():
        for suffix in ("csv", "xlsx"):
            _write_table(f"{name}.{suffix}", [["text", "label", "publisher"], *_corpus(topic, TONES)])
    spanish = (
        json.dumps({"text": text, "label": label}) for text, label, _ in _corpus("space", ("True", "Fake"))
    )
    Path("fakenews_spanish.jsonl.gz").write_bytes(gzip.compress("\n".join(spanish).encode()))


def _corpus(topic, labels):
    for tone, label in zip(TONES, labels, strict=True):
        for seed in range(12):
            yield article(topic, tone, seed), label, f"{tone}{seed % 6}.example"


def _write_table(name, rows):
    if name.endswith(".csv"):
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    else:
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(name)
