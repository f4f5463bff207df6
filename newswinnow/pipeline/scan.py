"""`scan`: harvest and score some sources once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import func, select

from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.catch_up import catch_up
from newswinnow.sources import manage
from newswinnow.sources.spec import SourceSpec
from newswinnow.storage import articles, links, sources, tables
from newswinnow.storage.articles import StoredArticle
from newswinnow.storage.jobs import Kind
from newswinnow.storage.sources import Health

_KINDS = (Kind.HARVEST, Kind.SCORE, Kind.STORY, Kind.INDEX, Kind.MATCH, Kind.NOTIFY)


@dataclass(frozen=True, slots=True)
class Headway:
    fetched: int
    to_fetch: int
    scored: int
    to_score: int


@dataclass(frozen=True, slots=True)
class Summary:
    """What one scan did: links by outcome, verdicts by status, and a sentence for each source that failed."""

    outcomes: Counter[str]
    statuses: Counter[str]
    to_retry: int
    flagged: list[StoredArticle]
    problems: list[str]


class Scan:
    """Adds the sources. Iterating does the work."""

    def __init__(self, installation: Installation, specs: Sequence[SourceSpec]) -> None:
        self._installation, self._database = installation, installation.database
        self._started = now()
        answers = manage.add(self._database, specs)
        for spec, added in zip(specs, answers, strict=True):
            if not added.new and "backfill" in spec.model_fields_set:
                manage.edit(self._database, added.id, backfill=spec.backfill)
        self._ids = list({added.id for added in answers})
        self._judged = (
            select(tables.articles.c.id)
            .join(tables.verdicts, articles.is_current(tables.verdicts))
            .where(tables.articles.c.source_id.in_(self._ids), tables.verdicts.c.scored_at >= self._started)
        )
        counted = select(func.count()).where(tables.links.c.source_id.in_(self._ids))
        self._fetched = counted.where(tables.links.c.fetched_at >= self._started)
        self._due = counted.where(tables.links.c.due_at.is_not(None))

    def __iter__(self) -> Iterator[Headway]:
        manage.crawl_now(self._database, self._ids)
        scored = self._judged.with_only_columns(func.count(tables.articles.c.id))
        for left in catch_up(self._installation, _KINDS, self._ids):
            with self._database.read() as connection:
                counts = [
                    connection.execute(query).scalar_one() for query in (self._fetched, self._due, scored)
                ]
            yield Headway(counts[0], counts[1], counts[2], left[Kind.SCORE])

    def summary(self) -> Summary:
        verdict = tables.verdicts.c
        with self._database.read() as connection:
            outcomes: Counter[str] = Counter()
            for source_id in self._ids:
                outcomes.update(links.outcomes(connection, source_id, self._started))
            statuses = Counter(connection.scalars(self._judged.with_only_columns(verdict.status)))
            flagged = connection.scalars(
                self._judged.where(verdict.flagged).order_by(verdict.score.desc())
            ).all()
            problems = [
                f"{source.url}: {'This source is paused.' if source.paused else source.cause}"
                for source in sources.find(connection, tables.sources.c.id.in_(self._ids))
                if source.paused or source.health in (Health.FAILING, Health.BLOCKED)
            ]
            to_retry = connection.execute(self._due).scalar_one()
            return Summary(outcomes, statuses, to_retry, articles.load(connection, flagged), problems)
