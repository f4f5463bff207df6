"""Working off the backlog inside one command, for `scan` and `rescore`."""

import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from datetime import timedelta

from newswinnow.errors import NewswinnowError, Unavailable
from newswinnow.installation import Installation
from newswinnow.jobs.drain import IDLE_SECONDS, drain
from newswinnow.jobs.roles import SCHEDULER, Queue
from newswinnow.jobs.store import backlog, workers
from newswinnow.moments import now
from newswinnow.pipeline import store
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.queues import new_worker

_PATIENCE = timedelta(seconds=10)  # a retry that is further off is left for the next run
_COUNTING_SHARE = 0.02  # of a core, however long the backlog is


def catch_up(
    installation: Installation,
    kinds: Collection[JobKind],
    source_ids: Collection[int] | None = None,
) -> Iterator[dict[JobKind, int]]:
    """Run jobs of `kinds` until none is left, yielding the number left as it goes.

    That includes what an interrupted run left behind. Beside a running scheduler there is always more, so
    there only the jobs of `source_ids` are waited for. If one kind cannot run, the others are finished
    before `Unavailable` says why.
    """
    started = now()
    with ExitStack() as stack:
        crew = [stack.enter_context(new_worker(installation, queue, kinds)) for queue in Queue]
        for worker in crew:
            drain(worker, eager=False)
        while True:
            counting = time.thread_time()
            with installation.database.read() as connection:
                monitored = any(each.role == SCHEDULER for each in workers.present(connection))
                by, awaited = now() + _PATIENCE, source_ids if monitored else None
                left = {kind: store.unfinished(connection, kind, by, awaited) for kind in kinds}
            yield left
            held_up = {kind: problem for worker in crew for kind, problem in worker.held_up().items()}
            if not any(count for kind, count in left.items() if kind not in held_up):
                if problem := next((held_up[kind] for kind, count in left.items() if count), None):
                    raise Unavailable(problem)
                break
            if any(worker.stopping.is_set() for worker in crew):
                raise NewswinnowError(
                    "A worker stopped; the work that is left will be taken up by the next run."
                )
            time.sleep(max(IDLE_SECONDS, (time.thread_time() - counting) / _COUNTING_SHARE))
    with installation.database.read() as connection:
        if not monitored and (errors := backlog.failures(connection, kinds, started)):
            raise NewswinnowError(f"{len(errors)} jobs failed, the first with {errors[0].rstrip('.')}.")


def make_searchable(installation: Installation, source_ids: Collection[int] | None = None) -> None:
    """Group and index what a command has stored. Scoring is left to the workers."""
    for _ in catch_up(installation, [JobKind.STORY, JobKind.INDEX], source_ids):
        pass
