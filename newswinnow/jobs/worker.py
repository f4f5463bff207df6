"""Claiming jobs, keeping their leases, running their tasks and recording how they end."""

import asyncio
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from datetime import timedelta

from newswinnow.errors import Unavailable
from newswinnow.jobs.event_loop import EventLoop
from newswinnow.jobs.heartbeat import Heartbeat
from newswinnow.jobs.job import MAX_ATTEMPTS, Ending, Job, JobState
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import leases
from newswinnow.jobs.task import AsyncTask, Task
from newswinnow.moments import now
from newswinnow.settings import Settings
from newswinnow.storage.database import Database

logger = logging.getLogger(__name__)

GRACE_SECONDS = 3  # for the work in hand, once the worker is told to stop
HUNG_SECONDS = 900
_OUTAGE_PAUSE = timedelta(seconds=5)


class Worker(AbstractContextManager["Worker"]):
    """Runs the jobs of one queue. Which jobs, and when, is up to `drain` or to Celery."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        queue: Queue,
        tasks: Iterable[Task],
        stopping: threading.Event | None = None,
    ) -> None:
        self.database, self.settings, self.queue = database, settings, queue
        self.tasks = {task.kind: task for task in tasks}
        self.stopping = stopping or threading.Event()
        self._held: dict[Job, float] = {}  # since when
        self._changed = threading.Condition()
        self._claiming = threading.Lock()  # so that each claim knows of those before it
        self._loop = EventLoop()
        # A new thread for each run would go through glibc's heaps, and each keeps what a model freed.
        self._threads = {
            kind: ThreadPoolExecutor(task.slots(settings), kind) for kind, task in self.tasks.items()
        }
        self.heartbeat = Heartbeat(self.database, queue, self.stopping, self._renew)

    def prepare(self, task: Task) -> None:
        """Load what the task needs, or raise `Unavailable` while it cannot run."""
        with self.heartbeat.watching((task.kind, "prepare")):
            task.prepare()
        self.heartbeat.model = task.model

    def held_up(self) -> dict[str, str]:
        """Return why jobs cannot run just now, by their kind."""
        return {part[0]: problem for part, problem in self.heartbeat.problems.items()}

    def claim(self, batches: Sequence[Collection[int]]) -> list[list[Job]]:
        """Lease what is still due of each batch. Each batch that comes back must go to `start` or `run`."""
        if self.stopping.is_set():
            return []
        wanted = [each for ids in batches for each in ids]
        with self._claiming:
            claimed = {job.id: job for job in leases.claim_or_yield(self.database, wanted, list(self._held))}
            with self._changed:
                self._held |= dict.fromkeys(claimed.values(), time.monotonic())
        return [batch for ids in batches if (batch := [claimed[each] for each in ids if each in claimed])]

    def start(self, task: Task, batch: Sequence[Job], then: Callable[[], None]) -> None:
        """Begin a run, on the event loop or else in one of the task's threads, and call `then` at its end."""
        if isinstance(task, AsyncTask):
            self._loop.start(self._run_async(task, batch), then)
            return

        def ended(run: Future[None]) -> None:
            then()
            run.result()  # which logs a fault of the worker's own

        self._threads[task.kind].submit(self.run, task, batch).add_done_callback(ended)

    def run(self, task: Task, batch: Sequence[Job]) -> None:
        subjects = _subjects(batch)
        self._conclude(task, batch, lambda: task.run(subjects) if subjects else {})

    async def _run_async(self, task: AsyncTask, batch: Sequence[Job]) -> None:
        subjects = _subjects(batch)
        running = asyncio.ensure_future(task.run_async(subjects) if subjects else asyncio.sleep(0, {}))
        await asyncio.wait([running])
        await asyncio.to_thread(self._conclude, task, batch, running.result)

    def _conclude(self, task: Task, batch: Sequence[Job], result: Callable[[], Mapping[int, Ending]]) -> None:
        """Record how each job ended, by the run's result or by what asking for it raises."""
        spent = Ending(JobState.DEAD, f"Its worker stopped during each of {MAX_ATTEMPTS} attempts.")
        endings = {job: spent for job in batch if job.attempts > MAX_ATTEMPTS}
        live = [job for job in batch if job not in endings]
        try:
            answers = result()
            endings |= {job: answers.get(job.subject, Ending()) for job in live}
            self.heartbeat.report((task.kind, "run"), None)
        except Unavailable as error:
            endings |= {job: self._handed_back(job, str(error)) for job in live}
            if not self.stopping.is_set():
                self.heartbeat.report((task.kind, "run"), str(error))
        except Exception as error:
            logger.exception("A %s job failed", task.kind)
            endings |= {job: _failed(job, error) for job in live}
            if isinstance(error, task.fatal):
                self.stopping.set()
        self._finish(endings)

    def __exit__(self, *_: object) -> None:
        """Let the work in hand finish, or hand it back."""
        self.stopping.set()
        for task in self.tasks.values():
            task.interrupt()
        with self._changed:
            self._changed.wait_for(lambda: not self._held, GRACE_SECONDS)
            unfinished = list(self._held)
        self._loop.close()
        self._finish({job: self._handed_back(job, "The worker stopped.") for job in unfinished})
        self.heartbeat.stop()

    def _handed_back(self, job: Job, reason: str) -> Ending:
        pause = timedelta() if self.stopping.is_set() else _OUTAGE_PAUSE
        return Ending(JobState.WAITING, reason, now().replace(microsecond=0) + pause, job.attempts - 1)

    def _finish(self, endings: Mapping[Job, Ending]) -> None:
        alike: dict[Ending, list[Job]] = defaultdict(list)
        for job, ending in endings.items():
            alike[ending].append(job)
        with suppress(Unavailable):  # then the leases run out
            for ending, held in alike.items():
                with self.database.write() as connection:
                    leases.finish(connection, held, ending)
        with self._changed:
            for job in endings:
                self._held.pop(job, None)
            self._changed.notify_all()

    def _renew(self) -> None:
        with self._changed:
            hung = [job for job, since in self._held.items() if time.monotonic() - since > HUNG_SECONDS]
            held = list(self._held)
        if hung:
            # A thread cannot be ended, so the process makes way for a new one.
            logger.error(
                "%d jobs have run for over %d seconds, so this worker stops.", len(hung), HUNG_SECONDS
            )
            self._finish({job: _failed(job, TimeoutError("The job hung.")) for job in hung})
            self.stopping.set()
        elif held:
            with self.database.write() as connection:
                leases.renew(connection, held)


def _subjects(batch: Sequence[Job]) -> list[int]:
    """Return the subjects of the jobs that have attempts left."""
    return [job.subject for job in batch if job.attempts <= MAX_ATTEMPTS]


def _failed(job: Job, error: Exception) -> Ending:
    ending = Ending(JobState.DEAD, f"{type(error).__name__}: {error}"[:1000], attempts=job.attempts)
    if job.attempts >= MAX_ATTEMPTS:
        return ending
    return replace(ending, state=JobState.WAITING, due_at=now() + timedelta(seconds=4 ** (job.attempts - 1)))
