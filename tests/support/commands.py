"""The real `newswinnow` command, in a process of its own."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress

from typer.testing import CliRunner

from newswinnow.cli import app
from tests.support.installation import environment


def run(*arguments, env, module="newswinnow", **options):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, timeout=200, **options
    )


def start(*arguments, env, log, module="newswinnow"):
    """Start a command that writes all it says to the file `log`."""
    with log.open("a") as file:
        command = [sys.executable, "-m", module, *map(str, arguments)]
        return subprocess.Popen(
            command, env=os.environ | env, stdin=subprocess.DEVNULL, stdout=file, stderr=file
        )


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def free_port():
    """Return a port below those that the system hands out, so that no other socket takes it meanwhile."""
    while True:
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", 20_000 + secrets.randbelow(12_000))) as listener,
        ):
            return listener.getsockname()[1]


def eventually(condition, seconds=120):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.1)
    return value


def invoke(installation, *arguments):
    """Run a command in this process, which is quicker. An error for the user is raised."""
    env = environment(installation)
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
