"""Celery, in a cluster. Messages carry only job ids, so a lost or repeated one costs only time."""

import logging
import os
import ssl
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import urlsplit

from celery import Celery
from kombu.exceptions import OperationalError

from newswinnow.errors import Unavailable
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import dispatches, workers
from newswinnow.jobs.task import Task
from newswinnow.jobs.worker import Worker
from newswinnow.settings import Settings
from newswinnow.storage.database import Database

RUN_JOBS = "newswinnow.run_jobs"
_EXPIRES_SECONDS = 60  # by then its ids have been sent again
_CLAIMING_THREADS = 4  # beside the one of each kind that may be waiting for its turn

logging.getLogger("celery.worker.consumer.consumer").setLevel(logging.ERROR)  # it warns with tracebacks


def celery_app(settings: Settings) -> Celery:
    url = settings.broker_url or ""
    os.environ.pop("CELERY_BROKER_URL", None)  # Celery would prefer it to ours
    app = Celery("newswinnow", broker=url, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_acks_late=True,  # with the next line, a worker holds no more messages than it has threads
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_use_ssl=_verified_tls(url),
        broker_transport_options={
            "socket_connect_timeout": 5,
            "socket_timeout": 30,
            "socket_keepalive": True,
        },
        task_publish_retry_policy={"max_retries": 1, "interval_start": 0},
    )
    return app


def _verified_tls(url: str) -> dict[str, Any] | None:
    """Return the options that make kombu check the certificate, which by default it does not."""
    if url.startswith("amqps:"):
        paths = ssl.get_default_verify_paths()
        return {
            "cert_reqs": ssl.CERT_REQUIRED,
            "ca_certs": paths.cafile,
            "server_hostname": urlsplit(url).hostname,
        }
    return (
        {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
        if url.startswith("rediss:")
        else None
    )


def queue_name(queue: Queue) -> str:
    return f"newswinnow.{queue}"


def _places(slots: int) -> int:
    """Return how many batches of a kind a worker takes. With one slot it keeps the next one ready."""
    return max(slots, 2)


class Dispatcher:
    """The scheduler's step that sends due jobs.

    It sends only what the workers can start soon, so SQL decides priority and the broker holds no backlog.
    """

    def __init__(
        self, database: Database, settings: Settings, tasks: Mapping[Queue, Sequence[type[Task]]]
    ) -> None:
        self._database, self._settings, self._tasks = database, settings, tasks
        self._kinds = tuple(task.kind for each in tasks.values() for task in each)
        self._app = celery_app(settings)

    def __call__(self) -> None:
        with self._database.read() as connection:
            kinds = dispatches.kinds_due(connection, self._kinds)
            roles = [process.role for process in workers.present(connection)] if kinds else []
            due = {
                (queue, task.kind): dispatches.unsent(
                    connection,
                    task.kind,
                    task.batch,
                    roles.count(queue) * _places(task.slots(self._settings)),
                )
                for queue, tasks in self._tasks.items()
                for task in tasks
                if task.kind in kinds
            }
        for (queue, kind), batches in due.items():
            if batches:
                with self._database.write() as connection:
                    dispatches.mark_sent(connection, [job_id for ids in batches for job_id in ids])
                self._send(queue, kind, batches)

    def _send(self, queue: Queue, kind: str, batches: list[list[int]]) -> None:
        try:
            for ids in batches:
                self._app.send_task(
                    RUN_JOBS, [kind, ids], queue=queue_name(queue), expires=_EXPIRES_SECONDS, timeout=30
                )
        except OperationalError as error:
            raise Unavailable("The broker does not answer.") from error


def consume(worker: Worker) -> None:
    """Feed the worker from the broker, in threads: torch does not survive the fork of Celery's usual pool."""
    app = celery_app(worker.settings)
    slots = {kind: task.slots(worker.settings) for kind, task in worker.tasks.items()}
    turns = {kind: threading.Semaphore(count) for kind, count in slots.items()}
    places = {kind: threading.Semaphore(_places(count)) for kind, count in slots.items()}

    def started(task: Task, ids: list[int]) -> bool:
        if not places[task.kind].acquire(blocking=False):
            return False  # rather than hoard what another worker could start
        with ExitStack() as held:
            held.callback(places[task.kind].release)
            held.enter_context(turns[task.kind])
            worker.prepare(task)
            claimed = worker.claim([ids])
            for batch in claimed:
                worker.start(task, batch, then=held.pop_all().close)
            return bool(claimed)

    @app.task(name=RUN_JOBS)
    def run_jobs(kind: str, ids: list[int]) -> None:
        with suppress(Unavailable):  # the jobs stay due, and are sent again
            if not started(worker.tasks[kind], ids):
                with worker.database.write() as connection:
                    dispatches.mark_unsent(connection, ids)

    def serve() -> None:
        try:
            for task in worker.tasks.values():
                with suppress(Unavailable):
                    worker.prepare(task)
            app.WorkController(
                pool="threads",
                concurrency=len(slots) + _CLAIMING_THREADS,
                queues=[queue_name(worker.queue)],
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()
        finally:
            worker.stopping.set()

    threading.Thread(target=serve, name="celery", daemon=True).start()
