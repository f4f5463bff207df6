"""Importing from an address, once or every day."""

import gzip
import json
import logging
from dataclasses import asdict
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from newswinnow.factchecks.intake import subscriptions
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import queue_due_subscriptions
from newswinnow.storage import tables
from tests.support.commands import invoke
from tests.support.crawling import set_times
from tests.support.factchecks import claim_review, google_claim, stored_factchecks
from tests.support.installation import local_settings, work_off
from tests.support.sites import Reply, Site

KEY = "s3cret-key"
SEARCH = "/v1alpha1/claims:search"


def google(visit):
    """Three pages of one claim each, as the API gives them."""
    asked = parse_qs(urlsplit(visit.path).query)
    if asked.get("key") != [KEY] or asked.get("query") != ["ballots barn"]:
        return Reply('{"error": {"code": 400}}', 400)
    number = len(asked.get("pageToken", [""])[0])
    more = {"nextPageToken": "+" * (number + 1)} if number < 2 else {}
    claims = [google_claim(url=f"https://checker.example/{number}")]
    return Reply(json.dumps({"claims": claims} | more, indent=2), content_type="application/json")


@pytest.fixture
def site():
    with Site() as serving:
        serving.add(SEARCH, google)
        yield serving


def read(installation):
    queue_due_subscriptions(installation)
    work_off(installation, JobKind.SUBSCRIPTION)
    return subscriptions.every(installation.database)


def test_a_search_is_read_to_its_last_page_every_day_and_its_key_stays_secret(installation, site, caplog):
    caplog.set_level(logging.INFO)
    database, search = installation.database, site.url(f"{SEARCH}?query=ballots+barn")
    subscriptions.subscribe(database, search, f"wrong-{KEY}")
    [refused] = read(installation)
    assert "HTTP 400" in refused.problem
    assert refused.due_at - now() < timedelta(hours=2)

    subscriptions.subscribe(database, f"{search}&key={KEY}")
    [first] = read(installation)
    assert (first.summary, first.problem) == ("3 added, 0 updated, 0 unchanged, 0 rejected", None)
    assert first.due_at - now() > timedelta(hours=23)
    assert read(installation) == [first]
    set_times(installation, tables.subscriptions.c.due_at, now())
    assert "3 unchanged" in read(installation)[0].summary
    assert KEY not in f"{asdict(refused)}{asdict(first)}{caplog.text}"

    subscriptions.unsubscribe(database, first.id)
    assert (read(installation), len(stored_factchecks(installation))) == ([], 3)


def test_the_command_follows_a_redirect_and_stops_at_a_page_that_repeats(one_machine, site):
    site.add(
        "/feed", gzip.compress(json.dumps([claim_review()]).encode()), headers={"Content-Encoding": "gzip"}
    )
    moved = site.add("/old", "Moved " * 500, status=301, headers={"Location": "/feed"})
    endless = site.add("/endless", '{"claims": [], "nextPageToken": "same"}') + f"?key={KEY}"
    walled = site.redirect("/walled", f"/sign-in?next=%2Fwalled%3Fkey%3D{KEY}")
    result = invoke(one_machine, "factchecks", "import", "--daily", moved, endless, walled)
    assert (result.exit_code, "1 added" in result.output, "repeats a page" in result.output) == (
        1,
        True,
        True,
    )
    assert KEY not in result.output
    assert [each.url for each in subscriptions.every(one_machine.database)] == [moved]


def test_the_guard_refuses_a_private_address(tmp_path, site):
    with Installation(local_settings(tmp_path, allow_networks="")) as guarded:
        subscriptions.subscribe(guarded.database, site.url(SEARCH))
        assert "not at a public address" in read(guarded)[0].problem
    assert site.visits == []
