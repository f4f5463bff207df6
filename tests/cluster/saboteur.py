"""`newswinnow`, with faults that no outside force can cause, and short leases so that the tests end sooner.

Every message is sent twice, and scoring an article titled `POISON` kills the worker. Matching has its
stand-in for the networks.
"""

import os
import signal
from datetime import timedelta

from celery import Celery

from detector.claims import Matcher
from newswinnow.articles.store import articles
from newswinnow.cli import main
from newswinnow.jobs.store import leases, workers
from newswinnow.pipeline.tasks.score import Scoring
from tests.support.matching import load_stand_in

POISON = "This story kills its worker"

_send, _score = Celery.send_task, Scoring.run


def _send_twice(*arguments, **options):
    _send(*arguments, **options)
    return _send(*arguments, **options)


def _score_or_die(task, subjects):
    with task.database.read() as connection:
        if any(article.title == POISON for article in articles.load(connection, subjects)):
            os.kill(os.getpid(), signal.SIGKILL)
    return _score(task, subjects)


if __name__ == "__main__":
    Celery.send_task, Scoring.run = _send_twice, _score_or_die
    leases.LEASE, workers.HEARTBEAT = timedelta(seconds=8), timedelta(seconds=1)
    Matcher.load = load_stand_in
    main()
