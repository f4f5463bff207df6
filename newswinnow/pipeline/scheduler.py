"""Turning the passing of time into jobs. Each step is one conditional write, so two schedulers do no harm."""

import threading
import time
from collections.abc import Callable
from datetime import timedelta

from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.heartbeat import Heartbeat
from newswinnow.pipeline.text_scoring import forget_abandoned_texts
from newswinnow.storage import backlog, links, sources, tables

ROLE = "scheduler"
_JOBS_KEPT = timedelta(days=1)

Step = Callable[[Installation], None]


def queue_due_sources(installation: Installation) -> None:
    with installation.database.write() as connection:
        sources.request_polls(connection, tables.sources.c.next_poll_at <= now())
        sources.request_fetches(connection, links.start_rereads(connection))


def forget_old_jobs(installation: Installation) -> None:
    with installation.database.write() as connection:
        backlog.forget(connection, now() - _JOBS_KEPT)


STEPS: dict[Step, float] = {
    queue_due_sources: 1,
    forget_old_jobs: 60,
    forget_abandoned_texts: 60,
}  # seconds between runs


def schedule(installation: Installation, stopping: threading.Event) -> None:
    heartbeat = Heartbeat(installation.database, ROLE)
    next_run = dict.fromkeys(STEPS, 0.0)
    while not stopping.is_set():
        step = min(next_run, key=next_run.__getitem__)
        if stopping.wait(next_run[step] - time.monotonic()):
            break
        try:
            step(installation)
            heartbeat.report(step, None)
        except Unavailable as error:
            heartbeat.report(step, str(error))
        next_run[step] = time.monotonic() + STEPS[step]
    heartbeat.stop()
