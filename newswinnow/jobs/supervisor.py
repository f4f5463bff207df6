"""`serve`: the four processes of one machine, restarted when they die or swell, and stopped together."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

import psutil

logger = logging.getLogger(__name__)

STOP_SECONDS = 8
_STEADY_SECONDS = 30  # a process that lived this long is restarted at once
_LONGEST_PAUSE = 30
# With a heap for each thread, glibc keeps about 400 MB that a detect worker has freed.
_ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}


class _Child:
    def __init__(self, arguments: Sequence[str], most_bytes: int) -> None:
        self.arguments, self.most_bytes = arguments, most_bytes
        self.pause = 0.0
        self.restart_at: float | None = None
        self._start()

    def _start(self) -> None:
        # Its own process group keeps Ctrl-C from it. Its input closes when the supervisor ends, even by
        # `kill -9`, and `--supervised` makes that its signal to stop.
        command = [sys.executable, "-P", "-m", "newswinnow", "--supervised", *self.arguments]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, process_group=0, env=_ONE_HEAP | os.environ
        )
        self.started = time.monotonic()
        self.restart_at = None

    def revive(self) -> None:
        if self.process.poll() is None:
            self._kill_if_swollen()
            return
        if self.restart_at is None:
            self.process.communicate()
            steady = time.monotonic() - self.started > _STEADY_SECONDS
            self.pause = 0 if steady else min(self.pause * 2 or 0.5, _LONGEST_PAUSE)
            self.restart_at = time.monotonic() + self.pause
            logger.warning(
                "`%s` ended with status %d, and is restarted.",
                " ".join(self.arguments),
                self.process.returncode,
            )
        if time.monotonic() >= self.restart_at:
            self._start()

    def _kill_if_swollen(self) -> None:
        """Do as a container's limit does, so that a job which swells costs an attempt and not the machine."""
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(self.process.pid).memory_info().rss > self.most_bytes:
                logger.error(
                    "`%s` took over %d MB of memory.", " ".join(self.arguments), self.most_bytes // 10**6
                )
                self.process.kill()


def supervise(commands: Mapping[tuple[str, ...], int], stopping: threading.Event) -> None:
    """Keep these newswinnow commands running, each within its bytes of memory, until `stopping` is set."""
    children = [_Child(arguments, most_bytes) for arguments, most_bytes in commands.items()]
    while not stopping.wait(0.2):
        for child in children:
            child.revive()
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(deadline - time.monotonic(), 0))
        child.process.kill()
        child.process.communicate()
