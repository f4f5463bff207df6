"""`kill -9` and failed writes. The first test waits for a real lease to run out."""

import sys
from contextlib import contextmanager
from datetime import timedelta

import pytest

from newswinnow.errors import Unavailable
from newswinnow.factchecks.matching.stored_articles import suggestions
from newswinnow.jobs import worker
from newswinnow.reports.status import progress
from newswinnow.search.query import And
from tests.support.commands import eventually, free_port, run, start
from tests.support.installation import environment
from tests.support.matching import (
    CLAIM,
    SPANISH_HOAX,
    add_factcheck,
    add_hoax,
    found,
    hoax_page,
    match_all,
    queued,
)
from tests.support.sites import Site

STANDING_IN = "tests.support.standing_in"
MATCHING = ("newswinnow.factchecks.matching", "newswinnow.pipeline.tasks.match")


def test_the_next_scan_finishes_what_a_killed_one_left(one_machine, small_model, tmp_path):
    env = environment(one_machine) | {
        "NEWSWINNOW_MODEL": str(small_model),
        "NEWSWINNOW_REQUEST_TIMEOUT": "20",
        "NEWSWINNOW_MATCHING": "true",
    }
    add_factcheck(one_machine)
    with Site() as site:
        first, last = hoax_page(100), hoax_page(101)
        for hoax in (first, last):
            site.add(hoax.path, hoax.html())
        stories = [first, *site.publish(range(28)), last]
        stuck = stories[15]
        site.add(stuck.path, stuck.html(), delay=600)
        feed = site.feed(stories)
        killed = start("scan", feed, env=env, log=tmp_path / "log", module=STANDING_IN)
        eventually(lambda: site.hits(stuck.path))
        killed.kill()
        killed.wait()
        site.add(stuck.path, stuck.html())
        result = run("scan", feed, env=env, module=STANDING_IN)
    assert result.returncode == 0, result.stderr
    stored = list(one_machine.finder.every(And()))
    assert sorted(each.title for each in stored) == sorted(each.title for each in stories)
    assert {(each.status, each.version) for each in stored} == {("scored", 1)}
    assert [site.hits(each.path) for each in stories] == [1] * 15 + [2] + [1] * 14
    assert found(one_machine, "debunked:true") == {each.id for each in stored if "ballots" in each.title}


@pytest.mark.parametrize("claim_first", [True, False])
def test_matching_loses_nothing_if_each_of_its_writes_fails_once(matching, monkeypatch, claim_first):
    if claim_first:
        add_factcheck(matching)
    hoax, spanish = add_hoax(matching, body=CLAIM), add_hoax(matching, "diario", SPANISH_HOAX)
    write, failed = matching.database.write, set()

    @contextmanager
    def write_or_roll_back(place):
        with write() as connection:
            yield connection
            if place not in failed and place[0].startswith(MATCHING):
                failed.add(place)
                raise Unavailable("The database went away.")

    def write_from_here():
        caller = sys._getframe(1)
        return write_or_roll_back((caller.f_globals["__name__"], caller.f_lineno))

    monkeypatch.setattr(matching.database, "write", write_from_here)
    monkeypatch.setattr(worker, "_OUTAGE_PAUSE", timedelta())
    match_all(matching)
    add_factcheck(matching)
    match_all(matching)

    assert len(failed) >= 6
    assert set(queued(matching)) == found(matching, "debunked:true") == {hoax, spanish}
    assert [each.article.id for each in suggestions(matching.database, hoax)] == [spanish]


def test_the_processes_of_a_killed_serve_do_not_outlive_it(one_machine, small_model, tmp_path):
    env = environment(one_machine) | {"NEWSWINNOW_MODEL": str(small_model)}
    server = start("serve", "--port", free_port(), env=env, log=tmp_path / "log")
    try:
        eventually(lambda: not progress(one_machine.database).problems)
    finally:
        server.kill()
        server.wait()
    eventually(lambda: not progress(one_machine.database).processes)
