"""Vectors for what was stored before an upgrade, while matching was off, or under another encoder."""

from newswinnow.factchecks.matching.store import article_vectors, claim_vectors
from newswinnow.inputs import MAX_ID
from newswinnow.jobs.job import Priority
from newswinnow.jobs.store import backlog
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, JobKind, announce
from newswinnow.storage.database import Database

ARTICLES_AT_ONCE = 500


class VectorBackfill:
    """Walks the archive once, from the newest article down. Each call queues a few more, if few wait."""

    def __init__(self, database: Database) -> None:
        self._database, self._claims_queued, self._below = database, False, MAX_ID

    def __call__(self) -> None:
        if not self._claims_queued:
            self._queue_claims()
        if self._below:
            self._queue_articles()

    def _queue_claims(self) -> None:
        with self._database.read() as connection:
            lacking = claim_vectors.lacking(connection)
        for start in range(0, len(lacking), 5000):
            with self._database.write() as connection:
                announce(connection, Event.CLAIM_OUTDATED, lacking[start : start + 5000], Priority.BACKGROUND)
        self._claims_queued = True

    def _queue_articles(self) -> None:
        with self._database.read() as connection:
            if backlog.unfinished(connection, JobKind.MATCH, now()) >= ARTICLES_AT_ONCE:
                return
            lacking = article_vectors.lacking(connection, self._below, ARTICLES_AT_ONCE)
        with self._database.write() as connection:
            announce(connection, Event.MATCHES_OUTDATED, lacking, Priority.BACKGROUND)
        self._below = min(lacking, default=0)
