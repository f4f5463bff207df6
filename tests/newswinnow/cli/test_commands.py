"""Each command as a user runs it."""

import csv
import gzip
import socket
import subprocess
import sys

import pytest

from tests.support.commands import free_port, json_lines, run
from tests.support.deciding import record_review
from tests.support.desk import add_user
from tests.support.installation import add_article, environment, load_article, work_off
from tests.support.sites import Site, story


@pytest.fixture
def env(one_machine):
    return environment(one_machine)


def test_help_loads_nothing_heavy():
    loaded = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "newswinnow", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    modules = {line.rpartition("|")[2].strip() for line in loaded.stderr.splitlines()}
    assert "typer" in modules
    assert not modules & {"torch", "twisted", "scrapy", "sqlalchemy", "numpy", "flask"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["scan", "htp:/gazette"], "not a web address"),
        (["scan", "file:///etc/hostname"], "not a web address"),
        (["search", 'side "effects'], "never closed"),
        (["score", "absent.csv"], "absent.csv cannot be read"),
        (["extract", "absent.html"], "absent.html cannot be read"),
        (["sources", "import", "absent.csv"], "absent.csv cannot be read"),
        (["sources", "remove", "absent.example"], "No source"),
        (["--set", "crawl_delay=often", "status"], "crawl_delay"),
        (["--set", "search_url=http://127.0.0.1:1", "search"], "search server"),
    ],
)
def test_a_mistake_gets_one_sentence_and_a_failing_exit(env, arguments, said):
    result = run(*arguments, env=env)
    assert result.returncode == 1
    (sentence,) = result.stderr.splitlines()
    assert said in sentence


def test_a_port_in_use_is_named(env):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "--port", port, env=env)
    assert result.returncode == 1
    assert (
        result.stderr
        == f"Cannot listen on 127.0.0.1, port {port}: address already in use; choose another with --port.\n"
    )


def test_a_private_address_is_refused_unless_it_is_allowed(env):
    with Site() as site:
        result = run("scan", site.feed(site.publish([1])), env=env | {"NEWSWINNOW_ALLOW_NETWORKS": ""})
    assert (result.returncode, site.visits) == (1, [])
    assert "NEWSWINNOW_ALLOW_NETWORKS" in result.stderr.splitlines()[-1]


def test_a_scan_outlasts_a_failing_source_and_a_missing_model(env, small_model, tmp_path):
    down = f"http://127.0.0.1:{free_port()}/"
    no_hub = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub")}
    with Site() as site:
        feed = site.feed(site.publish(range(3)))
        first = run("scan", down, feed, env=env | no_hub)
        assert (first.returncode, first.stdout.splitlines()[0]) == (1, "3 new articles, 0 scored, 0 flagged.")
        assert f"{down}: " in first.stderr
        assert "distilbert" in first.stderr.splitlines()[-1]
        assert "Traceback" not in first.stderr
        assert "3 pending" in run("status", env=env).stdout
        second = run("scan", feed, env=env | {"NEWSWINNOW_MODEL": str(small_model)})
    assert second.returncode == 0, second.stderr
    assert second.stdout.startswith("0 new articles, 3 scored")


def test_search_prints_each_format_and_web_text_stays_text(one_machine, env):
    title = "[bold]Tide\x1b[2J tables[/bold]"
    wanted = add_article(one_machine, title=title, score=0.9)
    add_article(one_machine, score=0.1)
    work_off(one_machine)
    table = run("search", "-flagged:false", "-weather", env=env).stdout
    assert "[bold]Tide[2J tables[/bold]" in table
    assert len(table.splitlines()) == 2
    (line,) = json_lines(run("search", "flagged:true", "--format", "jsonl", env=env).stdout)
    assert (line["id"], line["title"], line["score"]) == (wanted, title, 0.9)
    rows = csv.DictReader(
        run("search", "--format", "csv", "--sort", "score", env=env).stdout.splitlines(True)
    )
    assert [row["score"] for row in rows] == ["0.9", "0.1"]


def test_sources_are_added_edited_listed_and_removed(env):
    assert (
        run("sources", "add", "gazette.example", "herald.example", "--list", "Local", env=env).returncode == 0
    )
    assert run("sources", "edit", "gazette.example", "--interval", "2h", "--pause", env=env).returncode == 0
    assert run("sources", "remove", "https://herald.example", env=env).returncode == 0
    (source,) = json_lines(run("sources", "list", "--format", "jsonl", env=env).stdout)
    assert [source[key] for key in ("url", "list", "interval", "paused")] == [
        "https://gazette.example/",
        "Local",
        "2h",
        True,
    ]


def test_extract_prints_a_line_for_each_page_in_order(env, tmp_path):
    saved, served = story(1), story(2)
    (tmp_path / "saved.html.gz").write_bytes(gzip.compress(saved.html().encode()))
    with Site() as site:
        url = site.add(served.path, served.html())
        result = run("extract", url, site.url("/gone"), tmp_path / "saved.html.gz", env=env)
    first, second, third = json_lines(result.stdout)
    assert (first["url"], first["title"], first["kind"]) == (url, served.title, "article")
    assert "404" in second["error"]
    assert (third["body"], third["authors"], result.returncode) == (saved.body, [saved.author], 1)


def test_score_prints_a_verdict_for_each_row_in_order(env, small_model, tmp_path):
    german = "Der Stadtrat hat am Montag über die neue Brücke beraten und die Kosten erneut geprüft. " * 12
    with (tmp_path / "texts.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["ID", "Text"], ["a", story(1).body], ["b", ""], ["c", german]]
        )
    lines = json_lines(run("score", tmp_path / "texts.csv", "--model", small_model, env=env).stdout)
    assert [(line["id"], line["status"]) for line in lines] == [
        ("a", "scored"),
        ("b", "too_short"),
        ("c", "unsupported_language"),
    ]
    assert 0 <= lines[0]["score"] <= 1


def test_rescore_takes_what_another_model_scored_and_leaves_reviews(one_machine, env, small_model):
    whole, partial = add_article(one_machine, score=0.9), add_article(one_machine, kind="partial")
    record_review(one_machine.database, whole, add_user(one_machine), "satire")
    env |= {"NEWSWINNOW_MODEL": str(small_model)}
    assert run("rescore", env=env).stdout.endswith(": 2.\n")
    rescored = load_article(one_machine, whole)
    assert (rescored.status, rescored.review) == ("scored", "satire")
    assert rescored.model != "test-model"
    assert one_machine.finder.count(one_machine.finder.parse("status:partial")) == 1
    assert load_article(one_machine, partial).score is None
    assert run("rescore", env=env).stdout.endswith(": 0.\n")
