"""Which worker runs which jobs."""

import threading
from collections.abc import Collection

from newswinnow.installation import Installation
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.worker import Worker
from newswinnow.pipeline.engines import Engines
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.alert import Alerting
from newswinnow.pipeline.tasks.base import PipelineTask
from newswinnow.pipeline.tasks.factcheck_intake import MarkupReading, SubscriptionReading
from newswinnow.pipeline.tasks.harvest import Harvesting
from newswinnow.pipeline.tasks.index import Indexing
from newswinnow.pipeline.tasks.match import ArticleMatching, ClaimMatching
from newswinnow.pipeline.tasks.notify import Notifying
from newswinnow.pipeline.tasks.preview import Previewing
from newswinnow.pipeline.tasks.score import Scoring
from newswinnow.pipeline.tasks.score_texts import TextScoring
from newswinnow.pipeline.tasks.story import StoryKeeping
from newswinnow.pipeline.tasks.tips import TipExamining, TipFetching

# Only the detect queue needs models, so everything else goes on while those are missing or behind.
TASKS: dict[Queue, tuple[type[PipelineTask], ...]] = {
    Queue.HARVEST: (
        Harvesting,
        Indexing,
        StoryKeeping,
        Alerting,
        Notifying,
        MarkupReading,
        SubscriptionReading,
        Previewing,
        TipFetching,
    ),
    Queue.DETECT: (Scoring, TextScoring, ArticleMatching, ClaimMatching, TipExamining),
}


def new_worker(
    installation: Installation,
    queue: Queue,
    kinds: Collection[JobKind] = tuple(JobKind),
    stopping: threading.Event | None = None,
) -> Worker:
    """Return a worker for those of a queue's jobs that are of the `kinds`."""
    engines = Engines(installation)
    tasks = [task(installation, engines) for task in TASKS[queue] if task.kind in kinds]
    return Worker(installation.database, installation.settings, queue, tasks, stopping)
