"""Celery, in a cluster. Messages carry only job ids, so a lost or repeated one costs only time."""

import logging
import os
import re
import ssl
import threading
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from celery import Celery
from kombu.exceptions import OperationalError

from newswinnow.errors import InvalidInput, Unavailable
from newswinnow.installation import Installation
from newswinnow.pipeline.queues import TASKS, Queue
from newswinnow.pipeline.worker import Worker
from newswinnow.settings import Settings
from newswinnow.storage import deliveries, workers
from newswinnow.storage.jobs import Kind

RUN_JOBS = "newswinnow.run_jobs"
_EXPIRES_SECONDS = 60  # by then its ids have been sent again

logging.getLogger("celery.worker.consumer.consumer").setLevel(logging.ERROR)  # it warns with tracebacks


def celery_app(settings: Settings) -> Celery:
    url = settings.broker_url or ""
    if not re.fullmatch(r"(?:redis|amqp)s?://[^?;]+", url):
        # Options in the URL would replace the TLS settings, and a second host would be checked as the first.
        raise InvalidInput(
            "NEWSWINNOW_BROKER_URL must be one redis(s):// or amqp(s):// address, with no options."
        )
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
    """Left to itself, kombu checks no certificate."""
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


class Dispatcher:
    """The scheduler's step that sends due jobs.

    It sends only what the workers can start soon, so SQL decides priority and the broker holds no backlog.
    """

    def __init__(self, installation: Installation) -> None:
        self._app = celery_app(installation.settings)

    def __call__(self, installation: Installation) -> None:
        with installation.database.read() as connection:
            kinds = deliveries.kinds_due(connection)
            roles = [process.role for process in workers.present(connection)] if kinds else []
            due = {
                (queue, task.kind): deliveries.unsent(
                    connection,
                    task.kind,
                    task.batch,
                    roles.count(queue) * (task.slots(installation.settings) + 1),
                )
                for queue in Queue
                for task in TASKS[queue]
                if task.kind in kinds
            }
        for (queue, kind), batches in due.items():
            if batches:
                with installation.database.write() as connection:
                    deliveries.mark_sent(connection, [job_id for ids in batches for job_id in ids])
                self._send(queue, kind, batches)

    def _send(self, queue: Queue, kind: Kind, batches: list[list[int]]) -> None:
        try:
            for ids in batches:
                self._app.send_task(
                    RUN_JOBS, [kind, ids], queue=queue_name(queue), expires=_EXPIRES_SECONDS, timeout=30
                )
        except OperationalError as error:
            raise Unavailable("The broker does not answer.") from error


def consume(worker: Worker, queue: Queue) -> None:
    """Feed the worker from the broker, in threads: torch does not survive the fork of Celery's usual pool."""
    app = celery_app(worker.settings)
    slots = {kind: task.slots(worker.settings) for kind, task in worker.tasks.items()}
    turns = {kind: threading.Semaphore(count) for kind, count in slots.items()}

    @app.task(name=RUN_JOBS)
    def run_jobs(kind: str, ids: list[int]) -> None:
        task = worker.tasks[Kind(kind)]
        with turns[task.kind], suppress(Unavailable):  # the jobs stay due, and are sent again
            worker.prepare(task)
            if claimed := worker.claim([ids]):
                worker.run(task, claimed[0])
            else:
                with worker.database.write() as connection:
                    deliveries.mark_unsent(connection, ids)

    def serve() -> None:
        try:
            for task in worker.tasks.values():
                with suppress(Unavailable):
                    worker.prepare(task)
            app.WorkController(
                pool="threads",
                concurrency=sum(count + 1 for count in slots.values()),
                queues=[queue_name(queue)],
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()
        finally:
            worker.stopping.set()

    threading.Thread(target=serve, name="celery", daemon=True).start()
