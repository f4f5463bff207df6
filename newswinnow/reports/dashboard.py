"""The dashboard's figures on articles and sources. An article counts on the UTC day of its first sight."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import func, select

from newswinnow.reports import daily_counts
from newswinnow.reports.proportions import share
from newswinnow.sources.store.sources import StoredSource, troubled
from newswinnow.storage.database import Database
from newswinnow.storage.tables import source_days, sources


@dataclass(frozen=True, slots=True)
class Day:
    day: date
    articles: int
    flagged: int


@dataclass(frozen=True, slots=True)
class FlagRate:
    source_id: int
    name: str
    scored: int
    flagged: int
    rate: float


@dataclass(frozen=True, slots=True)
class Attention:
    sources: list[StoredSource]
    total: int


def by_day(database: Database, days: int = 30, source_id: int | None = None) -> list[Day]:
    """Oldest first, with no day left out."""
    period = daily_counts.last(days)
    query = (
        select(source_days.c.day, func.sum(source_days.c.articles), func.sum(source_days.c.flagged))
        .where(source_days.c.day.in_(period))
        .group_by(source_days.c.day)
    )
    if source_id is not None:
        query = query.where(source_days.c.source_id == source_id)
    with database.read() as connection:
        counts = {day: (articles, flagged) for day, articles, flagged in connection.execute(query)}
    return [Day(daily_counts.start_of(day).date(), *counts.get(day, (0, 0))) for day in period]


def flag_rates(database: Database, days: int = 30, limit: int = 10) -> list[FlagRate]:
    """Ranked by the lower end of each rate's interval, so that one flag in one article does not lead."""
    recent = daily_counts.by_source(days).subquery()
    query = (
        select(sources.c.id, sources.c.name, recent.c.scored, recent.c.flagged)
        .join(recent, recent.c.source_id == sources.c.id)
        .where(recent.c.flagged > 0, ~sources.c.removed)
    )
    with database.read() as connection:
        rates = [(rate, row) for row in connection.execute(query) if (rate := share(row.flagged, row.scored))]
    rates.sort(key=lambda pair: (-pair[0].low, pair[1].id))
    return [FlagRate(row.id, row.name, row.scored, row.flagged, rate.value) for rate, row in rates[:limit]]


def attention(database: Database, limit: int = 10) -> Attention:
    """The failing, blocked and quiet sources, in that order."""
    with database.read() as connection:
        found = troubled(connection)
    return Attention(found[:limit], len(found))
