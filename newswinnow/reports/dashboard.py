"""The dashboard's figures on articles and sources. An article counts on the UTC day of its first sight."""

from dataclasses import dataclass
from datetime import date

from newswinnow.moments import date_of, last_days
from newswinnow.reports.proportions import share
from newswinnow.reports.store import counts
from newswinnow.sources.store.sources import StoredSource, troubled
from newswinnow.storage.database import Database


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
    """Return each of the last days, the oldest first."""
    period = last_days(days)
    with database.read() as connection:
        counted = counts.by_day(connection, period, source_id)
    return [Day(date_of(day), *counted.get(day, (0, 0))) for day in period]


def flag_rates(database: Database, days: int = 30, limit: int = 10) -> list[FlagRate]:
    """Return the highest rates by the low ends of their intervals, lest one flag in one article lead."""
    with database.read() as connection:
        found = counts.flagged_sources(connection, last_days(days))
    leaders: list[tuple[float, FlagRate]] = []
    for each in sorted(found, key=lambda each: (-each.flagged / each.scored, each.source_id)):
        rate = share(each.flagged, each.scored)
        if not rate or (len(leaders) == limit and rate.value < leaders[-1][0]):
            break  # an interval's low end is below its rate, so no later source can lead
        leaders.append((rate.low, FlagRate(*each, rate.value)))
        leaders = sorted(leaders, key=lambda pair: -pair[0])[:limit]
    return [rate for _, rate in leaders]


def attention(database: Database, limit: int = 10) -> Attention:
    """Return the failing, blocked and quiet sources, in that order."""
    with database.read() as connection:
        found = troubled(connection)
    return Attention(found[:limit], len(found))
