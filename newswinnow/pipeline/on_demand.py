"""`match` and `lookup`: matching inside one command, whether or not any worker runs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from newswinnow.errors import Unavailable
from newswinnow.factchecks.matching.encoding import CLAIMS_AT_ONCE, encode
from newswinnow.factchecks.matching.files import match_file
from newswinnow.factchecks.matching.lookup import TipFindings, has_factchecks, look_up
from newswinnow.factchecks.matching.store import article_vectors, claim_vectors
from newswinnow.factchecks.matching.stored_articles import match_articles
from newswinnow.inputs import MAX_ID
from newswinnow.installation import Installation
from newswinnow.jobs.calls import call, workers_of
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store.calls import Message
from newswinnow.pipeline.engines import Engines
from newswinnow.pipeline.events import Event
from newswinnow.pipeline.tasks.match import ArticleMatching
from newswinnow.pipeline.tasks.tips import TipExamining, TipFetching

Progress = Callable[[str, int, int], object]  # what is being done, how many are, and of how many

_MOST_ARTICLES = 1000  # that a lookup waits for
_NO_FACTCHECKS = (
    "There are no fact-checks to match with yet. Run `newswinnow factchecks import FILE`, "
    "or follow some checkers on the Fact-checks page."
)


class OnDemand(AbstractContextManager["OnDemand"]):
    """Before it matches, it makes and stores the vectors that no worker has made yet."""

    def __init__(self, installation: Installation, note: Callable[[str], object], progress: Progress) -> None:
        self._installation, self._database = installation, installation.database
        self._engines, self._note, self._progress = Engines(installation), note, progress

    def __exit__(self, *_: object) -> None:
        self._engines.close()

    def match(self, path: Path) -> Iterator[dict[str, Any]]:
        """Return each row's matches, as they come."""
        if not self._has_factchecks():
            return match_file(None, path, self._note)
        self._encode_claims()
        return match_file(self._engines.matching, path, self._note)

    def look_up(self, typed: str) -> TipFindings:
        self._has_factchecks()
        return look_up(self._database, typed, self._ask)

    def _has_factchecks(self) -> bool:
        """Return whether there are any, and say how to get some if not."""
        if not (found := has_factchecks(self._database)):
            self._note(_NO_FACTCHECKS)
        return found

    def _ask(self, queue: Queue, event: Event, question: Message) -> Message:
        """Ask a running worker, whose models and indexes are loaded, or else do its job here."""
        if workers_of(self._database, queue):
            return call(self._database, queue, event, question)
        if queue is Queue.HARVEST:
            return TipFetching(self._installation, self._engines).answer(question, lambda: True)
        with suppress(Unavailable):  # the answer says so
            self._encode_claims()
            self._match_articles()
        return TipExamining(self._installation, self._engines).answer(question, lambda: True)

    def _encode_claims(self) -> None:
        with self._database.read() as connection:
            lacking = claim_vectors.lacking(connection)
        for ids in self._batches("Reading fact-checks", lacking, CLAIMS_AT_ONCE):
            encode(self._database, lambda: self._engines.matching, ids)

    def _match_articles(self) -> None:
        with self._database.read() as connection:
            lacking = article_vectors.lacking(connection, MAX_ID, _MOST_ARTICLES + 1)
        for ids in self._batches("Reading stored articles", lacking[:_MOST_ARTICLES], ArticleMatching.batch):
            match_articles(self._engines.matching, ids)
        if len(lacking) > _MOST_ARTICLES:
            self._note("Older articles have no vector yet, and may be missed. `newswinnow serve` makes them.")

    def _batches(self, doing: str, ids: Sequence[int], size: int) -> Iterator[Sequence[int]]:
        for start in range(0, len(ids), size):
            self._progress(doing, start, len(ids))
            yield ids[start : start + size]
