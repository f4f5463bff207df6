import io
import threading

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from admin_frontend import create_app
from newswinnow.alerts import sending
from newswinnow.jobs import calls
from newswinnow.pipeline import engines
from newswinnow.pipeline.events import JobKind
from newswinnow.search.index import Order
from newswinnow.storage import tables
from tests.admin_frontend.newsroom import fill, report_workers
from tests.admin_frontend.visitors import KeywordDetector, Program
from tests.support.desk import settle
from tests.support.installation import load_article, work_off


def every_item(api, path, **query):
    page = {"cursor": None}
    while (page := api("GET", path, query_string=query | {"limit": 2, "cursor": page["cursor"]}))["cursor"]:
        yield from page["items"]
    yield from page["items"]


def test_cursors_lead_through_every_item_once(newsroom, api):
    collections = [("/articles", {"q": "forgetful", "sort": order}) for order in Order]
    collections += [("/sources", {}), ("/queue", {}), ("/reviews", {})]
    for path, query in collections:
        whole = api("GET", path, query_string=query | {"limit": 1000})["items"]
        assert len(whole) > 2
        assert list(every_item(api, path, **query)) == whole
        assert "the page before" in api("GET", f"{path}?cursor=x", 400)["error"]["message"]


def test_an_article_is_the_same_as_in_exports(newsroom, api):
    exported = load_article(newsroom, 1).to_json()
    assert api("GET", "/articles/1") == exported == api("GET", "/articles/1/dossier")["article"]
    assert api("GET", "/queue")["items"][0]["article"] == exported


def test_a_desks_day(installation):
    """Here for the sake of PostgreSQL too."""
    fill(installation, ordinary=0)
    api = Program(create_app(installation, ""), "analyst")
    added = api("POST", "/sources", 201, json={"url": "new.example", "list": "New", "interval": "15m"})
    assert api("POST", "/sources", json={"url": "https://new.example"}) == added
    changed = api("PATCH", f"/sources/{added['id']}", json={"tags": ["a"], "interval": None})
    assert (changed["list"], changed["tags"], changed["interval"]) == ("New", ["a"], None)
    api("POST", "/sources/actions", 204, json={"action": "pause", "ids": [added["id"]]})
    assert api("GET", "/sources?state=paused")["total"] == 1
    api("DELETE", f"/sources/{added['id']}", 204)
    api("GET", f"/sources/{added['id']}", 404)
    report = api("POST", "/sources/import", data={"file": (io.BytesIO(b"a.example\n?"), "a"), "list": "B"})
    assert [row["result"] for row in report["items"]] == ["added", "rejected"]

    api("PUT", "/articles/1/assignee", json={"assignee_id": api("GET", "/me")["id"]})
    api("POST", "/articles/1/reviews", 201, json={"label": "credible", "note": "Checked."})
    settle(installation)
    assert api("GET", "/articles?q=review:credible")["total"] == 5
    assert api("GET", "/dashboard")["quality"]["precision"]["total"] == 3
    assert "credible" in api("GET", "/reviews/export")
    api("POST", "/articles/1/reviews/undo")
    assert api("POST", "/articles/1/reviews/undo", 409)["error"]["code"] == "conflict"
    assert api("POST", "/articles/1/separate")["kind"] == "separate"
    assert api("GET", "/queue")["items"][0]["assignee"]["name"] == "Test Analyst"


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"null",
        b'{"name": "\\ud800"}',
        b'{"name": "a\\u0000"}',
        b'{"name": NaN}',
        b"[" * 10**5,
        b"\xff",
        b"{%s}" % b",".join(b'"%d": 0' % number for number in range(101)),
    ],
    ids=lambda body: repr(body[:20]),
)
def test_a_body_that_is_not_a_plain_json_object_is_refused(api, body):
    answer = api("POST", "/lists", 400, data=body, content_type="application/json")
    assert "JSON" in answer["error"]["message"]


def test_what_was_seen_may_hold_any_character(api):
    api("POST", "/lists", 201, json={"name": "Local"})
    api("PATCH", "/lists/1", 409, json={"name": "Regional", "seen": {"name": "\0"}})


def test_errors_have_one_shape(app, api):
    errors = [
        api("GET", "/articles?q=(a", 400),
        api("GET", "/articles?limit=1001", 400),
        api("POST", "/lists", 400, data={"name": "sent as a form"}),
        app.test_client().get("/api/v1/articles").json,
        Program(app, "viewer")("DELETE", "/lists/1", 403),
        api("GET", "/articles/1", 404),
        api("GET", "/nowhere", 404),
        api("PUT", "/articles", 405),
        api("POST", "/score", 413, json={"texts": ["a" * 12_000_000]}),
        api("POST", "/score", 503, json={"texts": ["a"]}),
    ]
    assert [each["error"]["code"] for each in errors] == [
        *["invalid_input"] * 3,
        *(
            "unauthorized",
            "forbidden",
            "not_found",
            "not_found",
            "method_not_allowed",
            "too_large",
            "unavailable",
        ),
    ]
    assert errors[0]["error"]["position"] == 0
    assert "`limit`" in errors[1]["error"]["message"]
    assert "No detect worker is running" in errors[-1]["error"]["message"]


def test_given_texts_are_scored_by_a_worker_and_not_kept(installation, monkeypatch):
    monkeypatch.setattr(engines, "load_detector", lambda settings: KeywordDetector())
    api = Program(create_app(installation, ""), "analyst")
    report_workers(installation)
    answered = threading.Event()

    def work():
        while not answered.wait(0.05):
            work_off(installation, JobKind.SCORE_TEXTS)

    (worker := threading.Thread(target=work)).start()
    try:
        verdicts = api("POST", "/score", json={"texts": ["a bridge", "a reservoir"]})["items"]
    finally:
        answered.set()
        worker.join()
    assert [(each["flagged"], each["model"]) for each in verdicts] == [
        (False, "keyword-model"),
        (True, "keyword-model"),
    ]

    monkeypatch.setattr(calls, "PATIENCE", calls.PATIENCE * 0)
    report_workers(installation)
    assert "answered within" in api("POST", "/score", 503, json={"texts": ["late"]})["error"]["message"]
    with installation.database.read() as connection:
        assert connection.execute(tables.calls.select()).all() == []


def test_the_documents_examples_are_accepted_and_their_answers_conform(app, newsroom, api):
    """Random input is seldom an address or an Apprise URL, so only these reach some answers."""
    schema, tried = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app), set()
    for operation in (each.ok() for each in schema.get_all_operations()):
        for examples in operation.get_strategies_from_examples():

            @settings(max_examples=1, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(examples)
            def check(case):
                case.path_parameters = dict.fromkeys(case.path_parameters or (), 1)
                answer = case.call_and_validate(headers={"Authorization": f"Bearer {api.token}"})
                tried.add((case.operation.label, answer.status_code))

            check()
    assert tried >= {("POST /api/v1/destinations", 201), ("POST /api/v1/previews", 202)}


def test_schemathesis_finds_no_fault(app, newsroom, api, monkeypatch, request):
    monkeypatch.setattr(sending.Recipient, "send", lambda *_: None)  # nothing goes to a generated address
    config = schemathesis.Config.from_path(request.config.rootpath / "schemathesis.toml")
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app, config=config)
    schema.validate()
    operations = [each.ok() for each in schema.get_all_operations()]
    assert len(operations) > 40

    for operation in sorted(operations, key=lambda each: each.method.upper() == "DELETE"):
        modes = schemathesis.GenerationMode
        cases = operation.as_strategy() | operation.as_strategy(generation_mode=modes.NEGATIVE)

        @settings(max_examples=3, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(cases)
        def check(case):
            case.call_and_validate(headers={"Authorization": f"Bearer {api.token}"})

        # Without a worker these answer 503, which counts as a fault.
        if operation.path not in ("/api/v1/score", "/api/v1/lookup", "/api/v1/tips"):
            check()
