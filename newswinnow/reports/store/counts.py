"""Running counts of the stored articles, so that no figure has to read the archive."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, Table, bindparam, delete, exists, func, insert, select

from detector import Status
from newswinnow.articles.store.articles import PENDING, is_current
from newswinnow.moments import day_of
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.tables import (
    articles,
    counted_articles,
    source_days,
    sources,
    status_totals,
    verdicts,
)


class _Counted(NamedTuple):
    id: int
    day: int
    source_id: int
    status: str
    flagged: bool


class SourceCount(NamedTuple):
    source_id: int
    name: str
    scored: int
    flagged: int


_IDS = bindparam("ids", expanding=True, type_=articles.c.id.type)
_COUNTED = select(counted_articles).where(counted_articles.c.id.in_(_IDS))
_STORED = (
    select(*articles.c["id", "seen", "source_id"], *verdicts.c["status", "flagged"])
    .outerjoin(verdicts, is_current(verdicts))
    .where(articles.c.id.in_(_IDS))
)
# The story job counts an article. Those that still wait for it are added here.
_TOTALS = select(status_totals).union_all(
    select(func.coalesce(verdicts.c.status, PENDING), func.count(), func.count().filter(verdicts.c.flagged))
    .outerjoin_from(articles, verdicts, is_current(verdicts))
    .where(articles.c.story_id.is_(None), ~exists().where(counted_articles.c.id == articles.c.id))
    .group_by(verdicts.c.status)
)
_UNCOUNT = delete(counted_articles).where(counted_articles.c.id.in_(_IDS))
_DROP_EMPTY_DAY = delete(source_days).where(
    source_days.c.day == bindparam("day"),
    source_days.c.source_id == bindparam("source_id"),
    source_days.c.articles == 0,
)


def recount(connection: Connection, article_ids: Collection[int]) -> None:
    """Bring the counts up to articles that are new, changed or deleted. It is harmless to repeat."""
    if not article_ids:
        return
    # Every writer takes this row first, so on PostgreSQL two of them cannot count one article twice.
    _add(connection, status_totals, {(PENDING,): Counter()})
    given = {"ids": list(article_ids)}
    before = {_Counted(*row) for row in connection.execute(_COUNTED, given)}
    after = {
        _Counted(row.id, day_of(row.seen), row.source_id, row.status or PENDING, bool(row.flagged))
        for row in connection.execute(_STORED, given)
    }
    if gone := before - after:
        connection.execute(_UNCOUNT, {"ids": [each.id for each in gone]})
    if come := after - before:
        connection.execute(insert(counted_articles), [each._asdict() for each in come])
    _apply(connection, [*((each, -1) for each in gone), *((each, 1) for each in come)])


def by_status(connection: Connection) -> tuple[Counter[str], int]:
    """Return the number of articles that have each status, and the number that are flagged."""
    statuses, flagged = Counter[str](), 0
    for status, stored, flags in connection.execute(_TOTALS):
        statuses[status] += int(stored)
        flagged += int(flags)
    return +statuses, flagged


def total(connection: Connection) -> int:
    return by_status(connection)[0].total()


def by_day(connection: Connection, days: range, source_id: int | None = None) -> dict[int, tuple[int, int]]:
    """Return the articles and flags of each of the days that has any."""
    query = (
        select(source_days.c.day, func.sum(source_days.c.articles), func.sum(source_days.c.flagged))
        .where(source_days.c.day.in_(days))
        .group_by(source_days.c.day)
    )
    if source_id is not None:
        query = query.where(source_days.c.source_id == source_id)
    return {day: (stored, flagged) for day, stored, flagged in connection.execute(query)}


def flagged_sources(connection: Connection, days: range) -> list[SourceCount]:
    """Return the watched sources that had a flag on those days."""
    recent = (
        select(source_days.c.source_id, *(func.sum(source_days.c[each]) for each in ("scored", "flagged")))
        .where(source_days.c.day >= days.start, source_days.c.day < days.stop)
        .group_by(source_days.c.source_id)
        .subquery()
    )
    source_id, scored, flagged = recent.c
    query = select(source_id, sources.c.name, scored, flagged).join_from(recent, sources)
    return [SourceCount(*row) for row in connection.execute(query.where(flagged > 0, ~sources.c.removed))]


def _apply(connection: Connection, changes: Iterable[tuple[_Counted, int]]) -> None:
    days: dict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    statuses: dict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    for each, sign in changes:
        steps = {
            "articles": sign,
            "scored": sign * (each.status == Status.SCORED),
            "flagged": sign * each.flagged,
        }
        days[each.day, each.source_id].update(steps)
        statuses[each.status,].update(steps)
    if days:
        _add(connection, source_days, days)
        _add(connection, status_totals, statuses)
    if fewer := [{"day": key[0], "source_id": key[1]} for key in days if days[key]["articles"] < 0]:
        connection.execute(_DROP_EMPTY_DAY, fewer)


def _add(connection: Connection, table: Table, steps: dict[tuple[object, ...], Counter[str]]) -> None:
    """Add to the counts of the rows that have those keys."""
    names = table.c.keys()
    rows = [
        dict(zip(names, (*key, *(counts[name] for name in names[len(key) :])), strict=True))
        for key, counts in steps.items()
    ]
    connection.execute(upsert(connection, table, _added), rows)


def _added(insert: Upsert) -> Upsert:
    table = insert.table
    sums = {each.name: each + insert.excluded[each.name] for each in table.c if not each.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=sums)
