"""Turning the passing of time into jobs. Each step is one conditional write, so two schedulers do no harm."""

import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from newswinnow.errors import Unavailable
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.desk_tasks import tend_desk
from newswinnow.pipeline.heartbeat import Heartbeat
from newswinnow.pipeline.indexing import refill_index
from newswinnow.pipeline.text_scoring import forget_abandoned_texts
from newswinnow.storage import backlog, links, retention, sources, tables

ROLE = "scheduler"
_JOBS_KEPT = timedelta(days=1)

Step = Callable[[Installation], None]


def queue_due_sources(installation: Installation) -> None:
    with installation.database.write() as connection:
        sources.request_polls(connection, tables.sources.c.next_poll_at <= now())
    with installation.database.write() as connection:
        sources.request_fetches(connection, links.start_rereads(connection))


def forget_old_jobs(installation: Installation) -> None:
    with installation.database.write() as connection:
        backlog.forget(connection, now() - _JOBS_KEPT)


def expire_articles(installation: Installation) -> None:
    if kept := installation.settings.retention:
        with installation.database.write() as connection:
            retention.expire(connection, now() - kept)


STEPS: dict[Step, float] = {
    queue_due_sources: 1,
    forget_old_jobs: 60,
    expire_articles: 2,
    refill_index: 300,
    tend_desk: 30,
    forget_abandoned_texts: 60,
}  # seconds between runs


def schedule(installation: Installation, stopping: threading.Event) -> None:
    steps = STEPS
    if installation.settings.broker_url:
        from newswinnow.pipeline.broker import Dispatcher

        steps = STEPS | {Dispatcher(installation): 0.2}
    heartbeat = Heartbeat(installation.database, ROLE, stopping)

    def repeat(step: Step) -> None:
        try:
            while not stopping.is_set():
                with suppress(Unavailable), heartbeat.watching((ROLE, repr(step))):
                    step(installation)
                stopping.wait(steps[step])
        finally:
            stopping.set()

    for step in steps:  # each in a thread, so that one which waits for a server holds up no other
        threading.Thread(target=repeat, args=(step,), daemon=True).start()
    stopping.wait()
    heartbeat.stop()
