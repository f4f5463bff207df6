"""What the passing of time causes, and how often each step runs."""

import threading
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from newswinnow.alerts import delivery
from newswinnow.articles.store import keeping, snapshots
from newswinnow.factchecks.matching.backfill import VectorBackfill
from newswinnow.factchecks.store import subscriptions
from newswinnow.installation import Installation
from newswinnow.jobs import calls
from newswinnow.jobs.scheduler import Step, repeat_steps
from newswinnow.jobs.store import backlog
from newswinnow.moments import now
from newswinnow.pipeline import store
from newswinnow.pipeline.expiry import ArticleExpiry
from newswinnow.pipeline.queues import TASKS
from newswinnow.reports.store import counts
from newswinnow.reviews import upkeep
from newswinnow.search.rebuilding import refill_index
from newswinnow.sources.store import hosts, links, previews, sources
from newswinnow.storage.clock import READ_EVERY, ClockWatch, trusted_now

_JOBS_KEPT = timedelta(days=1)
_DISPATCH_SECONDS = 0.2
_BACKFILL_SECONDS = 5
EXPIRY_SECONDS = 10


def queue_due_sources(installation: Installation) -> None:
    with installation.database.write() as connection:
        sources.request_due_polls(connection)
    with installation.database.write() as connection:
        sources.request_fetches(connection, links.start_rereads(connection))


def recheck_evidence(installation: Installation) -> None:
    with installation.database.write() as connection:
        kept = keeping.take_rechecks(connection, trusted_now(connection))
        sources.request_fetches(connection, links.reread(connection, kept))


def expire_snapshots(installation: Installation) -> int:
    with installation.database.write() as connection:
        return snapshots.expire(connection, trusted_now(connection) - installation.settings.keep_snapshots)


def refill_lost_index(installation: Installation) -> None:
    refill_index(installation.database, installation.index, counts.total)


def tidy_stories(installation: Installation) -> None:
    upkeep.tidy(installation.database)


def queue_due_alerts(installation: Installation) -> None:
    with installation.database.write() as connection:
        delivery.note_troubles(connection)
        delivery.queue_due(connection)


def queue_due_subscriptions(installation: Installation) -> None:
    with installation.database.write() as connection:
        subscriptions.request_due_readings(connection)


def forget_finished_work(installation: Installation) -> None:
    with installation.database.write() as connection:
        backlog.forget(connection, now() - _JOBS_KEPT)
        store.forget_orphaned_jobs(connection, now() - _JOBS_KEPT)
        previews.forget_old(connection)
        delivery.forget_old(connection)
        hosts.forget_free(connection, trusted_now(connection))
    calls.forget_abandoned(installation.database)


STEPS: dict[Callable[[Installation], object], float] = {
    queue_due_sources: 1,
    expire_snapshots: 5,
    recheck_evidence: 10,
    tidy_stories: 30,
    queue_due_alerts: 30,
    queue_due_subscriptions: 60,
    forget_finished_work: 60,
    refill_lost_index: 300,
}  # seconds between runs


def schedule(installation: Installation, stopping: threading.Event) -> None:
    steps: dict[Step, float] = {partial(step, installation): seconds for step, seconds in STEPS.items()}
    steps[ClockWatch(installation.database)] = READ_EVERY.total_seconds()
    steps[ArticleExpiry(installation)] = EXPIRY_SECONDS
    if installation.settings.matching:
        steps[VectorBackfill(installation.database)] = _BACKFILL_SECONDS
    if installation.settings.broker_url:
        from newswinnow.jobs.broker import Dispatcher

        steps[Dispatcher(installation.database, installation.settings, TASKS)] = _DISPATCH_SECONDS
    repeat_steps(installation.database, steps, stopping)


def stand_in_for_scheduler(installation: Installation) -> None:
    """Do once what a desk that only ever runs `scan` would else leave undone."""
    ClockWatch(installation.database)()
    while expire_snapshots(installation):
        pass
    with installation.database.write() as connection:  # each is fetched when its source is next scanned
        while kept := keeping.take_rechecks(connection, trusted_now(connection)):
            links.reread(connection, kept)
    forget_finished_work(installation)
