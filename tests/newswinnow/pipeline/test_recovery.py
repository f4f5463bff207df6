"""`kill -9` on one machine. This waits for a real lease to run out."""

from newswinnow.reports.status import progress
from newswinnow.search.query import And
from tests.support.commands import eventually, free_port, run, start
from tests.support.installation import environment
from tests.support.sites import Site


def test_the_next_scan_finishes_what_a_killed_one_left(one_machine, small_model, tmp_path):
    env = environment(one_machine) | {
        "NEWSWINNOW_MODEL": str(small_model),
        "NEWSWINNOW_REQUEST_TIMEOUT": "20",
    }
    with Site() as site:
        stories = site.publish(range(30))
        stuck = stories[15]
        site.add(stuck.path, stuck.html(), delay=600)
        feed = site.feed(stories)
        killed = start("scan", feed, env=env, log=tmp_path / "log")
        eventually(lambda: site.hits(stuck.path))
        killed.kill()
        killed.wait()
        site.add(stuck.path, stuck.html())
        result = run("scan", feed, env=env)
    assert result.returncode == 0, result.stderr
    stored = list(one_machine.finder.every(And()))
    assert sorted(each.title for each in stored) == sorted(each.title for each in stories)
    assert {(each.status, each.version) for each in stored} == {("scored", 1)}
    assert [site.hits(each.path) for each in stories] == [1] * 15 + [2] + [1] * 14


def test_the_processes_of_a_killed_serve_do_not_outlive_it(one_machine, small_model, tmp_path):
    env = environment(one_machine) | {"NEWSWINNOW_MODEL": str(small_model)}
    server = start("serve", "--port", free_port(), env=env, log=tmp_path / "log")
    try:
        eventually(lambda: not progress(one_machine.database).problems)
    finally:
        server.kill()
        server.wait()
    eventually(lambda: not progress(one_machine.database).processes)
