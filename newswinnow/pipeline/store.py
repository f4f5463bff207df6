"""How far a command's own work has come. This only reads."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, select

from newswinnow.articles.store.articles import is_current
from newswinnow.jobs.store import backlog
from newswinnow.pipeline.events import JobKind
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import articles, jobs, links, verdicts

_SOURCE_OF_ARTICLE = select(articles.c.source_id).where(articles.c.id == jobs.c.subject).scalar_subquery()


def unfinished(
    connection: Connection, kind: JobKind, by: datetime, source_ids: Collection[int] | None
) -> int:
    """Count the jobs that run, or may start before `by`: all of them, or those of some sources."""
    if source_ids is None or kind is JobKind.NOTIFY:  # whose subject is a destination
        return backlog.unfinished(connection, kind, by)
    source = jobs.c.subject if kind is JobKind.HARVEST else _SOURCE_OF_ARTICLE
    return backlog.unfinished(connection, kind, by, source.in_(source_ids))


def links_fetched(connection: Connection, source_ids: Collection[int], since: datetime) -> int:
    return _count_links(connection, source_ids, links.c.fetched_at >= since)


def links_due(connection: Connection, source_ids: Collection[int]) -> int:
    return _count_links(connection, source_ids, links.c.due_at.is_not(None))


def statuses(connection: Connection, source_ids: Collection[int], since: datetime) -> Counter[str]:
    """Count the verdicts that the sources' articles got since a moment, by status."""
    counted = _judged(source_ids, since).with_only_columns(verdicts.c.status, func.count())
    return Counter(dict(connection.execute(counted.group_by(verdicts.c.status)).all()))


def flagged(connection: Connection, source_ids: Collection[int], since: datetime) -> Sequence[int]:
    """Return the sources' articles that were flagged since a moment, the highest score first."""
    query = _judged(source_ids, since).where(verdicts.c.flagged).order_by(verdicts.c.score.desc())
    return connection.scalars(query).all()


def _count_links(connection: Connection, source_ids: Collection[int], which: ColumnElement[bool]) -> int:
    return connection.execute(
        select(func.count()).where(links.c.source_id.in_(source_ids), which)
    ).scalar_one()


def _judged(source_ids: Collection[int], since: datetime) -> Selection:
    return (
        select(articles.c.id)
        .join_from(articles, verdicts, is_current(verdicts))
        .where(articles.c.source_id.in_(source_ids), verdicts.c.scored_at >= since)
    )
