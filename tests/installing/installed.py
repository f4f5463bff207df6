"""newswinnow as a user has it: installed without extras in TEST_ENVIRONMENT, and cut off from the network.

wheel.sh, which `make test-wheel` runs, sets both up.
"""

import json
import os
import re
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.commands import eventually, free_port, json_lines
from tests.support.sites import Site

ROOT = Path(__file__).parents[2]
ENVIRONMENT = Path(os.environ["TEST_ENVIRONMENT"])
NEWSWINNOW, PYTHON = ENVIRONMENT / "bin/newswinnow", ENVIRONMENT / "bin/python"
(LIBRARIES,) = ENVIRONMENT.glob("lib/*/site-packages")
PACKAGES = ("admin_frontend", "detector", "harvester", "newswinnow", "userfiles")
NEED_AN_EXTRA = ("harvester.rendering.", "newswinnow.jobs.broker", "newswinnow.search.elastic.")


def files(folder):
    found = (path for package in PACKAGES for path in (folder / package).rglob("*"))
    return {path.relative_to(folder) for path in found if path.is_file() and path.suffix != ".pyc"}


def attempts_to_leave():
    """The kernel's count of packets with no route, and of those sent to a name server on loopback."""
    rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {
        names[0] + name: value
        for names, values in zip(rows[::2], rows[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
    }
    return int(counts["Ip:OutNoRoutes"]) + int(counts["Udp:NoPorts"])


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=200)


@pytest.fixture(autouse=True)
def _a_new_user_whom_nothing_reports_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("NEWSWINNOW_ALLOW_NETWORKS", "127.0.0.0/8")
    monkeypatch.setenv("NEWSWINNOW_CRAWL_DELAY", "0")
    before = attempts_to_leave()
    yield
    assert attempts_to_leave() == before, "something tried to reach the network"


@pytest.fixture
def site():
    with Site() as running:
        running.front_page(feed=running.feed(running.publish(range(2))))
        yield running


def test_every_module_imports():
    paths = (path.with_suffix("") for path in files(ROOT) if path.suffix == ".py")
    names = (".".join(path.parts) for path in paths if "migrations" not in path.parts)
    modules = [name for name in names if not name.startswith(NEED_AN_EXTRA) and not name.endswith("__main__")]
    imported = run(PYTHON, "-c", f"import {', '.join(sorted(modules))}")
    assert imported.returncode == 0, imported.stderr


def test_scan(site):
    scan = run(NEWSWINNOW, "scan", site.url())
    assert scan.returncode == 0, scan.stderr
    assert scan.stdout.startswith("2 new articles, 2 scored")
    found = json_lines(run(NEWSWINNOW, "search", "--format", "jsonl").stdout)
    assert [line["model"].startswith("shipped") for line in found] == [True, True]


def test_serve(site, tmp_path):
    browser = build_opener(HTTPCookieProcessor, ProxyHandler({}))
    port, log = free_port(), tmp_path / "serve.log"

    def visit(path, form=None):
        with browser.open(f"http://127.0.0.1:{port}{path}", form and urlencode(form).encode()) as answer:
            return answer.read().decode(errors="replace")  # a snapshot is a gzipped file

    def submit(path, **fields):
        inputs = (each.attributes for each in LexborHTMLParser(visit(path)).css("main form input[value]"))
        return visit(path, {each["name"]: each["value"] or "" for each in inputs} | fields)

    with log.open("w") as file:
        server = subprocess.Popen([NEWSWINNOW, "serve", "--port", str(port)], stderr=file)
    try:
        link = eventually(lambda: re.search(r"/setup\S+", log.read_text()))[0]
        submit(link, name="admin", password="a long test password")
        submit("/sources/new", url=site.url())
        eventually(lambda: visit("/search/export?q=status:scored&format=jsonl").count("\n") == 2)
        article = visit("/articles/1")
        assert "Behind the score" in article
        linked = set(re.findall(r'(?:href|src)="(/[^"]*)"', article))
        assert any(path.startswith("/static/") for path in linked)
        assert all(map(visit, linked))
        assert "/api/v1/articles" in json.loads(visit("/api/v1/openapi.json"))["paths"]
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
        assert "Traceback" not in log.read_text()
    finally:
        server.kill()


def test_demo(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSWINNOW_HOME", str(tmp_path / "own desk"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    browser = build_opener(HTTPCookieProcessor, ProxyHandler({}))
    port, log = free_port(), tmp_path / "demo.log"

    def visit(path):
        with browser.open(f"http://127.0.0.1:{port}{path}") as answer:
            return answer.read().decode()

    def hits(query):
        return json_lines(visit(f"/search/export?{urlencode({'q': query, 'format': 'jsonl'})}"))

    with log.open("w") as file:
        demo = subprocess.Popen([NEWSWINNOW, "demo", "--port", str(port), "--no-browser"], stderr=file)
    try:
        visit(eventually(lambda: re.search(r"/visit/\S+", log.read_text()))[0])
        assert eventually(lambda: hits("flagged:true"))[0]["passages"]
        assert "votos por correo" in eventually(lambda: hits("debunked:true language:es"))[0]["title"]
        eventually(lambda: "40,000 postal ballots" in visit("/spreading"))
        eventually(lambda: hits('"heating fault"'))
        eventually(lambda: hits("removed:true"))
        eventually(lambda: len(hits("title:bulletin")) > 1)
        assert "Resembles a claim that Orrin Fact Desk rated False" in visit("/")
        assert hits("debunked:true title:hoax") == []
        demo.send_signal(signal.SIGINT)
        assert demo.wait() == 0
        assert "Traceback" not in log.read_text()
        assert [*tmp_path.glob("own desk"), *tmp_path.glob("newswinnow-demo-*")] == []
    finally:
        demo.kill()


@pytest.mark.parametrize(
    ("setting", "extra"),
    [
        ("database_url=postgresql://127.0.0.1:{port}/newswinnow", "cluster"),
        ("broker_url=redis://127.0.0.1:{port}", "cluster"),
        ("search_url=http://127.0.0.1:{port}", "cluster"),
        ("splash_url=http://127.0.0.1:{port}", "splash"),
        ("renderer=chromium", "chromium"),
    ],
)
def test_a_feature_says_how_to_install_its_extra(site, setting, extra):
    scan = run(NEWSWINNOW, "--set", setting.format(port=site.port), "scan", site.url())
    assert scan.returncode == 1
    assert f"pip install '.[{extra}]'" in scan.stderr
    assert "Traceback" not in scan.stderr


def test_every_file_is_installed_and_running_has_added_none():
    assert files(LIBRARIES) == files(ROOT)
