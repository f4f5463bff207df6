"""Feeding a worker straight from the job table, where there is no broker."""

import threading
from functools import partial

from newswinnow.errors import Unavailable
from newswinnow.jobs.job import Job
from newswinnow.jobs.store import leases
from newswinnow.jobs.task import Task
from newswinnow.jobs.worker import Worker

IDLE_SECONDS = 0.25
OUTAGE_SECONDS = 10


def drain(worker: Worker, *, eager: bool) -> None:
    """Start a thread for each of the worker's tasks. Unless `eager`, a task is prepared once it has work."""
    for task in worker.tasks.values():
        threading.Thread(
            target=_Feeder(worker, task).feed, args=(eager,), name=task.kind, daemon=True
        ).start()


class _Feeder:
    def __init__(self, worker: Worker, task: Task) -> None:
        self.worker, self.task = worker, task
        self.running: set[Job] = set()  # the first job of each run
        self.slot_freed = threading.Event()

    def feed(self, eager: bool) -> None:
        try:
            while not self.worker.stopping.is_set():
                self.slot_freed.clear()
                try:
                    with self.worker.heartbeat.watching((self.task.kind, "claim")):
                        self._fill_slots(eager)
                except Unavailable:
                    self.worker.stopping.wait(OUTAGE_SECONDS)
                self.slot_freed.wait(IDLE_SECONDS)
        finally:
            self.worker.stopping.set()  # after a fault here, a worker that lived on would only look alive

    def _fill_slots(self, eager: bool) -> None:
        if eager:
            self.worker.prepare(self.task)
        free = self.task.slots(self.worker.settings) - len(self.running)
        if not free:
            return
        with self.worker.database.read() as connection:
            due = leases.due(connection, self.task.kind, self.task.batch, free)
        if not due:
            return
        self.worker.prepare(self.task)
        for batch in self.worker.claim(due):
            self.running.add(batch[0])
            self.worker.start(self.task, batch, then=partial(self._free_slot, batch[0]))

    def _free_slot(self, job: Job) -> None:
        self.running.discard(job)
        self.slot_freed.set()
