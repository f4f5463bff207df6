"""Runs each page's shell and Python blocks in order, with sites on loopback in place of example.com."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from newswinnow.cli import app
from tests.manual.pages import PAGES, lines
from tests.manual.reader import encoders, reader, sites  # noqa: F401
from tests.support.outside import missing

# test_references.py still checks the names and options in these.
NOT_RUN = {
    r"\bpip (install|wheel)|python3 -m venv": "installs; `make test-wheel` does the like",
    r"^(make|pytest) ": "runs these tests, or installs",
    r"^(docker|kubectl|helm) ": "needs a container engine; deploy/check.sh validates its files",
    r"^newswinnow (serve|web|scheduler|worker)\b": "never ends; test_end_to_end.py and tests/cluster run it",
    r"^export NEWSWINNOW_(DATABASE|BROKER|SEARCH)_URL": "names the reader's own servers",
    r"^(python -m |python )?(benchmarks[./]|detector\S+recipe)": "takes minutes, or data that is not here",
    r"^schemathesis ": "takes minutes; tests/admin_frontend/api/test_api.py runs a short form",
}
OUTSIDE = re.compile(r"https?://(?!127\.)\S+|(?<![@\w.])[\w.-]+\.(?:com|org|net|info|uk)\b")


def runnable(page):
    for language, code in page.blocks("sh", "python"):
        if language == "sh":
            code = "\n".join(
                line for line in lines(code) if not any(re.search(kind, line) for kind in NOT_RUN)
            )
        if code:
            yield language, code


def run_here(line):
    """One plain command, in this process: most of a command's time is in its imports."""
    command, _, output = line.partition(" > ")
    result = CliRunner().invoke(app, shlex.split(command)[1:], "a long password\n", catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    if output:
        Path(output).write_bytes(result.stdout_bytes)


def run_in_bash(script):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    strict_curl = 'curl() { command curl --disable --noproxy "*" --silent --fail-with-body "$@"; }'
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", f"{strict_curl}\n{script}"],
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if re.search("command not found|option --[a-z-]+: is unknown", done.stderr):
        missing(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if any(runnable(page))], ids=lambda page: page.name)
def test_the_examples_run(page, reader):  # noqa: F811
    for language, written in runnable(page):
        code = reader.on_loopback(written)
        assert not OUTSIDE.findall(code), "an example may name only example.com and example.org"
        if language == "python":
            exec(compile(code, page.name, "exec"), {})
        elif all(re.fullmatch(r"newswinnow [^|&;$]*", line) for line in code.splitlines()):
            for line in code.splitlines():
                run_here(line)
        else:
            run_in_bash(code)
