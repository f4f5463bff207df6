"""How a process ends."""

import os
import signal
import sys
import threading
import time
from typing import NoReturn

from newswinnow.cli.output import say

_ORPHAN_SECONDS = 8


class Stop(threading.Event):
    """Set by Ctrl-C or SIGTERM. `asked` tells that apart from a process that sets it to give up."""

    asked = False

    def __init__(self) -> None:
        super().__init__()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)

    def _on_signal(self, *_: object) -> None:
        self.asked = True
        # The interrupted thread may hold the event's lock, so another one sets it.
        threading.Thread(target=self.set).start()


def interrupt_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def end_with_supervisor() -> None:
    """Stop when standard input closes, which is how a child of `serve` learns that it has gone."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_ORPHAN_SECONDS)
        exit_now(1)

    threading.Thread(target=watch, daemon=True).start()


def exit_now(code: int) -> NoReturn:
    """Skip the interpreter's teardown, which aborts the process if a thread is still inside a model."""
    try:
        sys.stdout.flush()
    except OSError as error:
        if not code and not isinstance(error, BrokenPipeError):
            say(f"The output cannot be written: {error.strerror}.")
        code = code or 1
    os._exit(code)
