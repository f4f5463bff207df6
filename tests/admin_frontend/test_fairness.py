"""Slow searches and stalled downloads, against the real web server on loopback."""

import http.client
import threading
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import text
from waitress import wasyncore

from newswinnow import deadline, web
from newswinnow.search.query import Phrase
from newswinnow.search.sqlite import index
from tests.admin_frontend.visitors import Program, html, texts
from tests.support.commands import eventually

ENDLESS = text("WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n) SELECT max(i), 1 FROM n")


@pytest.fixture
def endless(monkeypatch):
    """Makes a search for words run in SQLite until it is interrupted. Gives those that are running.

    It calls `at_start` first, so that a test can shorten a limit without hurrying what comes before.
    """
    real_hits, real_ask = index.hits, index.SqliteIndex._ask
    searches = SimpleNamespace(running=[], at_start=lambda: None)

    def hits(query, *rest):
        return (
            SimpleNamespace(limit=lambda _: ENDLESS) if isinstance(query, Phrase) else real_hits(query, *rest)
        )

    def ask(self, statement, read):
        with ExitStack() as stack:
            if statement is ENDLESS:
                searches.at_start()
                searches.running.append(statement)
                stack.callback(searches.running.pop)
            return real_ask(self, statement, read)

    monkeypatch.setattr(index, "hits", hits)
    monkeypatch.setattr(index.SqliteIndex, "_ask", ask)
    return searches


@pytest.fixture
def send(one_machine):
    """Sends a request to the server of `newswinnow web`, and gives the connection without reading from it."""
    server = web.create_web_server(one_machine, "127.0.0.1", 0)
    threading.Thread(target=server.run, daemon=True).start()
    with ExitStack() as connections:

        def request(path, program):
            connection = http.client.HTTPConnection("127.0.0.1", int(server.effective_port), timeout=120)
            connections.callback(connection.close)
            connection.request("GET", path, headers={"Authorization": f"Bearer {program.token}"})
            return connection

        yield request
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))


def test_a_search_past_its_deadline_is_ended_and_stays_in_its_box(one_machine, visitor, api, endless, caplog):
    def nearly_use_up_the_time():
        usual = deadline.current.get()
        deadline.current.set(replace(usual, started=usual.started - usual.seconds_left + 0.1))

    one_machine.settings.web_timeout, endless.at_start = timedelta(hours=1), nearly_use_up_the_time
    assert "more than 3600 seconds" in api("GET", "/articles?q=tide", 503)["error"]["message"]
    assert "GET /api/v1/articles got no answer. The answer took more than" in caplog.text
    page = visitor.get("/search?q=tide")
    assert (page.status_code, html(page).css_first("[name=q]").attributes["value"]) == (503, "tide")
    assert "fewer or longer words" in texts(page, "[role=alert]")[0]
    assert endless.running == []


def test_any_statement_of_a_request_ends_at_the_deadline(installation):
    token = deadline.current.set(deadline.Deadline(0.1))
    try:
        with pytest.raises(deadline.Stopped), installation.database.read() as connection:
            connection.execute(ENDLESS)
        with pytest.raises(deadline.Stopped):
            installation.finder.count(installation.finder.parse(""))
    finally:
        deadline.current.reset(token)
    assert installation.finder.count(installation.finder.parse("")) == 0


def test_slow_searches_hold_up_nobody_and_end_with_their_clients(one_machine, api, send, endless):
    one_machine.settings.web_timeout = timedelta(hours=1)
    slow = [send("/api/v1/articles?q=tide", api) for _ in range(8)]
    eventually(lambda: len(endless.running) == 8)
    for path in ("/health/live", "/api/v1/articles"):
        assert send(path, api).getresponse().status == 200
    for connection in slow:
        connection.close()
    eventually(lambda: not endless.running)


def test_one_slow_search_too_many_is_refused(one_machine, api, endless, monkeypatch):
    monkeypatch.setattr(deadline, "SLOW_SECONDS", 0)
    endless.at_start = lambda: monkeypatch.setattr(deadline, "MAX_SLOW", 0)
    assert "Too many slow searches" in api("GET", "/articles?q=tide", 503)["error"]["message"]


def test_stalled_exports_hold_up_nobody(app, one_machine, api, send, monkeypatch):
    def never_ending(self):
        while True:
            yield bytes(1 << 20)

    with monkeypatch.context() as patch:
        patch.setattr("newswinnow.search.export.ArticleExport.chunks", never_ending)
        connections = [send("/api/v1/articles/export", api) for _ in range(8)]
        stalled = [connection.getresponse() for connection in connections]
    assert {response.status for response in stalled} == {200}
    refused = send("/api/v1/articles/export", api).getresponse()
    assert (refused.status, b"8 downloads running" in refused.read()) == (503, True)
    other = Program(app, "viewer")
    for path in ("/health/live", "/api/v1/articles", "/api/v1/articles/export"):
        assert send(path, other).getresponse().status == 200
    for connection, response in zip(connections, stalled, strict=True):
        response.close()
        connection.close()
    eventually(lambda: send("/api/v1/articles/export", api).getresponse().status == 200)
