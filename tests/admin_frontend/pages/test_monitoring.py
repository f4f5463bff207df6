import json
import re
from urllib.request import Request, urlopen

from sqlalchemy import text

from admin_frontend import create_app
from tests.admin_frontend.newsroom import report_workers
from tests.admin_frontend.visitors import Program
from tests.support.commands import eventually, free_port, start
from tests.support.desk import write
from tests.support.installation import add_article, environment


def test_readiness_follows_the_work_and_names_nothing(app, one_machine):
    client = app.test_client()
    add_article(one_machine)
    assert (client.get("/health/live").status_code, client.get("/health/ready").status_code) == (200, 503)
    report_workers(one_machine)
    ready = client.get("/health/ready")
    assert (ready.status_code, ready.json["jobs"]["score"]["waiting"]) == (200, 1)
    report_workers(one_machine, "inner-host cannot be reached.")
    troubled = client.get("/health/ready")
    assert (troubled.status_code, "inner-host" in troubled.text) == (503, False)


def test_a_broken_database_is_a_503_that_names_no_path(one_machine, visitor, api):
    for table in ("workers", "sessions", "api_tokens"):
        write(one_machine, text(f"DROP TABLE {table}"))
    for answer in (visitor.get("/health/ready"), visitor.get("/"), api.client.get("/api/v1/me")):
        assert (answer.status_code, "newswinnow.db" in answer.text) == (503, False)
    assert visitor.get("/health/live").status_code == 200


def test_metrics_are_for_tokens(api):
    assert "newswinnow_jobs_waiting" in api.client.get("/metrics").text


def test_the_web_process_trusts_its_proxy_and_loads_neither_torch_nor_twisted(one_machine, tmp_path):
    port, log = free_port(), tmp_path / "web.log"
    env = environment(one_machine) | {"NEWSWINNOW_TRUSTED_PROXY": "127.0.0.1", "PYTHONPROFILEIMPORTTIME": "1"}
    web = start("web", "--port", port, env=env, log=log)
    try:
        link = eventually(lambda: re.search(r"http://\S+/setup\?code=[\w-]{40,}\n", log.read_text()))[
            0
        ].strip()
        with urlopen(Request(link, headers={"X-Forwarded-Proto": "https"})) as answer:
            assert "Secure" in answer.headers["Set-Cookie"]
        token = Program(create_app(one_machine, ""), "analyst").token
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        source = json.dumps({"url": "gazette.example", "body_selector": "main p"}).encode()
        for path, body in (
            ("sources", source),
            ("previews", source),
            ("articles?q=a", None),
            ("status", None),
        ):
            urlopen(Request(f"http://127.0.0.1:{port}/api/v1/{path}", body, headers)).close()
    finally:
        web.terminate()
        web.wait()
    imported = set(re.findall(r"\| +(\w+)$", log.read_text(), re.MULTILINE))
    assert "flask" in imported
    assert not imported & {"torch", "transformers", "twisted", "scrapy"}
