"""`scan`: harvest and score some sources once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from newswinnow.articles.store import articles
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.factchecks.matching.backfill import VectorBackfill
from newswinnow.factchecks.matching.lookup import has_factchecks
from newswinnow.factchecks.matching.match import StoredMatch
from newswinnow.factchecks.matching.store import matches
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline import store
from newswinnow.pipeline.catch_up import catch_up
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import stand_in_for_scheduler
from newswinnow.sources import manage
from newswinnow.sources.spec import SourceSpec
from newswinnow.sources.state import Health
from newswinnow.sources.store import links, sources
from newswinnow.storage.database import Connection

_KINDS = (
    JobKind.HARVEST,
    JobKind.MARKUP,
    JobKind.SCORE,
    JobKind.STORY,
    JobKind.INDEX,
    JobKind.ALERT,
    JobKind.NOTIFY,
)
_MATCHING = (JobKind.MATCH, JobKind.FACTCHECK)


@dataclass(frozen=True, slots=True)
class ScanProgress:
    fetched: int
    to_fetch: int
    scored: int
    to_score: int
    to_match: int  # articles and fact-checks


@dataclass(frozen=True, slots=True)
class ScanSummary:
    """What one scan did: links by outcome, verdicts by status, and a sentence for each source that failed."""

    outcomes: Counter[str]
    statuses: Counter[str]
    to_retry: int
    flagged: list[StoredArticle]
    debunked: list[tuple[StoredArticle, StoredMatch]]
    problems: list[str]


class Scan:
    """Adds the sources, and gives those that are there already any `backfill`. Iterating does the work."""

    def __init__(
        self, installation: Installation, specs: Sequence[SourceSpec], backfill: int | None = None
    ) -> None:
        self._installation, self._database = installation, installation.database
        self._started = now()
        answers = manage.add(self._database, specs)
        for added in answers:
            if not added.new and backfill is not None:
                manage.edit(self._database, added.id, backfill=backfill)
        self._ids = list({added.id for added in answers})

    def __iter__(self) -> Iterator[ScanProgress]:
        stand_in_for_scheduler(self._installation)
        manage.crawl_now(self._database, self._ids)
        matching = self._wants_matching()
        yield from self._work(matching)
        if not matching and self._wants_matching():  # this scan has brought the first fact-checks
            yield from self._work(matching=True)

    def _wants_matching(self) -> bool:
        # Without a fact-check, the encoders would be downloaded for nothing that a scan shows.
        return self._installation.settings.matching and has_factchecks(self._database)

    def _work(self, matching: bool) -> Iterator[ScanProgress]:
        if matching:
            VectorBackfill(self._database)()
        for left in catch_up(self._installation, (*_KINDS, *(_MATCHING if matching else ())), self._ids):
            with self._database.read() as connection:
                fetched = store.links_fetched(connection, self._ids, self._started)
                to_fetch = store.links_due(connection, self._ids)
                scored = store.statuses(connection, self._ids, self._started).total()
            yield ScanProgress(
                fetched, to_fetch, scored, left[JobKind.SCORE], sum(left.get(kind, 0) for kind in _MATCHING)
            )

    def summary(self) -> ScanSummary:
        with self._database.read() as connection:
            outcomes: Counter[str] = Counter()
            for source_id in self._ids:
                outcomes.update(links.outcomes(connection, source_id, self._started))
            problems = [
                f"{source.url}: {'This source is paused.' if source.paused else source.cause}"
                for source in sources.load(connection, self._ids)
                if source.paused or source.health in (Health.FAILING, Health.BLOCKED)
            ]
            return ScanSummary(
                outcomes,
                store.statuses(connection, self._ids, self._started),
                store.links_due(connection, self._ids),
                articles.load(connection, store.flagged(connection, self._ids, self._started)),
                self._debunked(connection),
                problems,
            )

    def _debunked(self, connection: Connection) -> list[tuple[StoredArticle, StoredMatch]]:
        ids = store.debunked(connection, self._ids, self._started)
        best = {
            each.article_id: each for each in reversed(matches.of_articles(connection, ids)) if each.debunked
        }
        return [
            (article, best[article.id]) for article in articles.load(connection, ids) if article.id in best
        ]
