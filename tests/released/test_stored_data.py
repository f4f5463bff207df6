"""All that the first release stored is found again, through the interfaces that it had."""

import csv
import io
import re
import sqlite3
from contextlib import closing

import pytest

from newswinnow.pipeline.events import Event, JobKind, announce
from newswinnow.pipeline.schedule import refill_lost_index
from tests.admin_frontend.visitors import Visitor
from tests.released.conftest import command, unpacked
from tests.support.alerting import let_time_pass, run
from tests.support.commands import json_lines
from tests.support.desk import Webhook
from tests.support.installation import add_article, load_article, work_off
from tests.support.searching import found, later_release


def assert_holds(now, then, where):
    """Fields may have been added, but none is gone or changed."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where} lacks {key}"
            assert_holds(now[key], value, f"{where}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for number, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{where}[{number}]")
    else:
        assert now == then, where


def by_article(queue):
    """The queue's ranking may improve; what waits in it may not change."""
    return queue | {"items": sorted(queue["items"], key=lambda row: row["article"]["id"])}


def hits(released, query):
    return [article["id"] for article in released.api("/articles", query_string={"q": query})["items"]]


@pytest.mark.parametrize("name", ["newswinnow.db", "backup.db"])
def test_every_table_of_the_files_has_rows(name, tmp_path):
    (tmp_path / name).write_bytes(unpacked(name))
    with closing(sqlite3.connect(tmp_path / name)) as database:
        tables = [
            table for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [("0003",)]
        assert [table for table in tables if not database.execute(f"SELECT 1 FROM {table}").fetchone()] == []


def test_every_table_of_the_dump_has_rows():
    dump = unpacked("postgresql.sql").decode()
    filled = re.findall(r"^COPY (\S+) .*\n(?!\\\.)", dump, re.MULTILINE)
    assert sorted(filled) == sorted(re.findall(r"^CREATE TABLE (\S+)", dump, re.MULTILINE)) != []


def test_the_old_token_reads_every_record_and_export(released):
    for path, then in released.then["answers"].items():
        now = released.api(path)
        assert_holds(*map(by_article, (now, then)) if path.startswith("/queue") else (now, then), path)
    for path, then in released.then["exports"].items():
        read = (lambda text: list(csv.DictReader(io.StringIO(text)))) if path.endswith("csv") else json_lines
        assert_holds(read(released.api(path)), read(then), path)


def test_the_old_index_answers_as_it_did_and_can_be_rebuilt(released):
    then, settings = released.then["hits"], released.installation.settings
    assert {query: hits(released, query) for query in then} == then
    command(settings, "reindex")
    rebuilt = json_lines(command(settings, "search", "--format", "jsonl"))
    assert len([article for article in rebuilt if article["id"] not in then[""]]) == 2  # those that waited
    assert [article["id"] for article in rebuilt if article["id"] in then[""]] == then[""]


def test_the_old_cookie_password_and_feed_open_the_pages(released):
    returning, signing_in = Visitor(released.app), Visitor(released.app)
    returning.client.set_cookie(**released.then["cookie"])
    assert "The clinic says it is full." in returning.get("/activity").text
    assert signing_in.get("/").status_code == 302
    signing_in.post("/sign-in", name="Test Viewer", password=released.then["password"])
    assert "Secret report proves the new reservoir" in signing_in.get("/").text
    for article_id in released.then["hits"]['"kitchen spice"']:
        assert "The clinic says it is full." in signing_in.get(f"/articles/{article_id}").text
    [feed] = [
        each["feed"] for each in released.then["answers"]["/searches"]["items"] if each["name"] == "Ferries"
    ]
    assert "Ferrymen hide a second river" in Visitor(released.app).get(feed).text


def test_an_old_review_is_undone_to_the_one_before_it(released):
    story = released.then["hits"]['"kitchen spice"']
    released.api(f"/articles/{min(story)}/reviews/undo", "POST")
    assert [released.api(f"/articles/{each}")["review"] for each in story] == ["credible"] * 3


def test_the_old_stories_keep_their_reviews_and_their_order_once_a_worker_has_checked_them(released):
    def rows(state):
        found = released.api("/queue", query_string={"state": state})["items"]
        return [(row["story_id"], row["articles"], row["review"], row["reasons"]) for row in found]

    waiting, reviewed = rows("open"), rows("reviewed")
    work_off(released.installation, JobKind.STORY)
    assert all(reasons for *_, reasons in waiting)
    assert ([row for row in rows("open") if row in waiting], rows("reviewed")) == (waiting, reviewed)


def test_a_new_reprint_finds_its_old_story_by_the_stored_keys(released):
    old = load_article(released.installation, min(released.then["hits"]['"kitchen spice"']))
    reprint = add_article(released.installation, "https://newcomer.example/", body=old.body, score=0.1)
    work_off(released.installation, JobKind.STORY)
    new = load_article(released.installation, reprint)
    assert (new.story_id, new.review) == (old.story_id, old.review)


def test_waiting_jobs_run_and_only_the_waiting_alert_is_sent(released):
    assert hits(released, "lighthouse OR windmill") == []
    work_off(released.installation, JobKind.STORY, JobKind.INDEX)
    assert len(hits(released, "lighthouse OR windmill")) == 2
    assert any("Lighthouse" in row["article"]["title"] for row in released.api("/queue")["items"])
    with Webhook() as hook:
        for destination in released.api("/destinations")["items"]:
            released.api(f"/destinations/{destination['id']}", "PATCH", json={"url": hook.url})
        with released.installation.database.write() as connection:
            announce(connection, Event.ARTICLE_JUDGED, hits(released, "ferrymen"))
        work_off(released.installation, JobKind.ALERT, JobKind.NOTIFY)
        let_time_pass(released.installation)
        run(released.installation)
    told = str(hook.received)
    assert told.count("Ferrymen hide a second river") == told.count("1 source needs attention") == 1
    assert "Ferrymen are paid" not in told
    assert released.api("/jobs/replay", "POST", json={})["replayed"] == 1


def test_the_old_index_gains_new_fields_by_itself(released):
    [edited] = released.then["hits"]["title:visits"]
    with later_release(released.installation, {edited: ["north"]}) as later:
        refill_lost_index(later)
        work_off(later)
        assert found(later, "coast:north coastal:true") == found(later, '"track where you sleep"') == [edited]
