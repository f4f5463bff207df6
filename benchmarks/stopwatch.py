"""The time and peak memory of a command, or of requests to a running server."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from select import select
from typing import NamedTuple

from benchmarks.analyst import Analyst
from benchmarks.processes import forget_peak, megabytes
from newswinnow.installation import Installation
from tests.support.commands import free_port, start
from tests.support.installation import environment


class Reading(NamedTuple):
    seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 0}f} s, {self.megabytes:,} MB"


def python(*arguments: object, env: dict[str, str]) -> Reading:
    """From the start of a new interpreter to its end."""
    with tempfile.TemporaryFile("w+") as said:
        started, peak = time.perf_counter(), 0
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, env=os.environ | env, stdout=subprocess.DEVNULL, stderr=said)
        ended = os.pidfd_open(process.pid)
        while not select([ended], [], [], 0.1)[0]:
            peak = max(peak, megabytes(process.pid, "VmHWM"))
        os.close(ended)
        if process.wait():
            said.seek(0)
            sys.exit(f"{' '.join(command[:6])} failed: {said.read()}")
        return Reading(time.perf_counter() - started, peak)


def command_line(installation: Installation, *arguments: object) -> Reading:
    return python("-m", "newswinnow", *arguments, env=environment(installation))


class Server(NamedTuple):
    pid: int
    analyst: Analyst

    def time(self, action: Callable[[Analyst], object]) -> Reading:
        """The memory is that of all the server's processes."""
        forget_peak(self.pid)
        started = time.perf_counter()
        action(self.analyst)
        return Reading(time.perf_counter() - started, megabytes(self.pid, "VmHWM"))

    def read(self, path: str) -> Reading:
        return self.time(lambda analyst: analyst.lines(path))


@contextmanager
def running(command: str, installation: Installation) -> Iterator[Server]:
    """`web` or `serve`."""
    port, log = free_port(), installation.settings.home / "log"
    process = start(command, "--port", port, env=environment(installation), log=log)
    try:
        yield Server(process.pid, Analyst(installation, port))
    finally:
        process.terminate()
        process.wait()
