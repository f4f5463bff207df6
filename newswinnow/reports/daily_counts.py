"""Each source's articles and flags by day, counted as they arrive so that no page reads every article."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, Integer, Select, bindparam, func, select

from newswinnow.articles.store.articles import StoredArticle, is_current
from newswinnow.moments import DAY, now
from newswinnow.storage.database import Upsert, upsert
from newswinnow.storage.tables import articles, source_days, verdicts
from newswinnow.storage.tables.columns import Id


def day_of(moment: datetime) -> int:
    return int(moment.timestamp()) // DAY


def start_of(day: int) -> datetime:
    return datetime.fromtimestamp(day * DAY, UTC)


def last(days: int) -> range:
    """Up to and including today."""
    tomorrow = day_of(now()) + 1
    return range(tomorrow - days, tomorrow)


def by_source(days: int) -> Select[int, int, int, int]:
    sums = (func.sum(source_days.c[name]).label(name) for name in ("articles", "scored", "flagged"))
    recent = source_days.c.day >= last(days).start
    return select(source_days.c.source_id, *sums).where(recent).group_by(source_days.c.source_id)


def recount(connection: Connection, changed: Iterable[StoredArticle]) -> None:
    """Count the days of those articles anew, which is harmless to repeat."""
    rows = [
        {"source": source_id, "number": day, "start": start_of(day), "end": start_of(day) + timedelta(days=1)}
        for source_id, day in {(article.source_id, day_of(article.seen)) for article in changed}
    ]
    if rows:
        connection.execute(upsert(connection, source_days, _recounted), rows)


def _recounted(insert: Upsert) -> Upsert:
    source = bindparam("source", type_=Id)
    counts = (func.count(), func.count(verdicts.c.score), func.count().filter(verdicts.c.flagged))
    of_day = (
        select(bindparam("number", type_=Integer), source, *counts)
        .outerjoin_from(articles, verdicts, is_current(verdicts))
        .where(
            articles.c.source_id == source,
            articles.c.seen >= bindparam("start"),
            articles.c.seen < bindparam("end"),
        )
    )
    return insert.from_select(list(source_days.c), of_day).on_conflict_do_update(
        index_elements=["day", "source_id"],
        set_={name: insert.excluded[name] for name in ("articles", "scored", "flagged")},
    )
