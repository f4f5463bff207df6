"""Repeating steps at their intervals. Each step is a conditional write, so two schedulers do no harm."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress

from newswinnow.errors import Unavailable
from newswinnow.jobs.heartbeat import Heartbeat
from newswinnow.jobs.roles import SCHEDULER
from newswinnow.storage.database import Database

Step = Callable[[], object]


def repeat_steps(database: Database, steps: Mapping[Step, float], stopping: threading.Event) -> None:
    """Run each step, with its number of seconds between runs, until `stopping` is set."""
    heartbeat = Heartbeat(database, SCHEDULER, stopping)

    def repeat(step: Step) -> None:
        try:
            while not stopping.is_set():
                with suppress(Unavailable), heartbeat.watching((SCHEDULER, repr(step))):
                    step()
                stopping.wait(steps[step])
        finally:
            stopping.set()

    for step in steps:  # each in a thread, so that one which waits for a server holds up no other
        threading.Thread(target=repeat, args=(step,), daemon=True).start()
    stopping.wait()
    heartbeat.stop()
