"""The released files, opened by today's code."""

import gzip
import json
import os
import subprocess
import urllib.request
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
import time_machine
from typer.testing import CliRunner

from admin_frontend import create_app
from newswinnow import cli
from newswinnow.installation import Installation
from tests.support.installation import local_settings


def unpacked(name):
    return gzip.decompress(Path(__file__).with_name(f"{name}.gz").read_bytes())


def command(settings, *arguments):
    """Run the command line in this process, and return what it printed."""
    given = settings.model_dump(
        include={"home", "database_url", "search_url", "search_index"}, exclude_none=True
    )
    variables = {f"NEWSWINNOW_{name.upper()}": str(value) for name, value in given.items()}
    result = CliRunner().invoke(cli.app, arguments, env=variables, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def database_file(tmp_path):
    settings = local_settings(tmp_path)
    settings.home.mkdir()
    (settings.home / "newswinnow.db").write_bytes(unpacked("newswinnow.db"))
    return settings, "sqlite-answers.json"


@pytest.fixture
def backup(tmp_path):
    settings, file = local_settings(tmp_path), tmp_path / "backup.db"
    file.write_bytes(unpacked("backup.db"))
    command(settings, "restore", str(file))
    return settings, "sqlite-answers.json"


@pytest.fixture
def servers(tmp_path, postgres, search_server):
    def put(path, body):
        url, headers = f"{search_server.url()}/{path}", {"Content-Type": "application/json"}
        urllib.request.urlopen(
            urllib.request.Request(url, json.dumps(body).encode(), headers, method="PUT")
        ).close()

    index = json.loads(unpacked("search-server.json"))
    with postgres.database() as url, search_server.alias() as alias:
        psql = ["psql", "--quiet", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}", url]
        subprocess.run(psql, input=unpacked("postgresql.sql"), check=True)
        put(f"{alias}-0", index["definition"] | {"aliases": {alias: {}}})
        for each in index["documents"]:
            put(
                f"{alias}/_doc/{each['id']}?version={each['version']}&version_type=external&refresh",
                each["document"],
            )
        addresses = {"database_url": url, "search_url": search_server.url(), "search_index": alias}
        yield local_settings(tmp_path, **addresses), "cluster-answers.json"


@pytest.fixture(params=["database_file", "backup", pytest.param("servers", marks=pytest.mark.cluster)])
def released(request):
    """The opened installation, its clients, and as `then` what the release answered."""
    settings, answers = request.getfixturevalue(request.param)
    then = json.loads(unpacked(answers))
    with time_machine.travel(datetime.fromisoformat(then["made_at"])), Installation(settings) as installation:
        app = create_app(installation, "http://127.0.0.1:8000")

        def api(path, method="GET", **options):
            headers = {"Authorization": f"Bearer {then['token']}"}
            response = app.test_client().open(f"/api/v1{path}", method=method, headers=headers, **options)
            assert response.status_code < 300, response.text
            return response.json if response.is_json else response.text

        yield SimpleNamespace(installation=installation, app=app, api=api, then=then)
