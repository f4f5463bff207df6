"""Jobs beside their subjects: how far a command's own work has come, and which have lost their point."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, exists, func, or_, select

from newswinnow.articles.store.articles import is_current
from newswinnow.jobs.store import backlog
from newswinnow.pipeline.events import JobKind
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import (
    articles,
    calls,
    destinations,
    jobs,
    links,
    matches,
    previews,
    subscriptions,
    verdicts,
)

_DELETABLE_SUBJECTS = {
    "article": articles,
    "request": calls,
    "destination": destinations,
    "subscription": subscriptions,
    "preview": previews,
}
_SUBJECT_IS_GONE = or_(
    *(
        jobs.c.kind.in_([kind for kind in JobKind if kind.subject == subject])
        & ~exists().where(table.c.id == jobs.c.subject)
        for subject, table in _DELETABLE_SUBJECTS.items()
    )
)


def forget_orphaned_jobs(connection: Connection, before: datetime) -> None:
    """Delete the jobs that died before a moment, and whose subjects have been deleted."""
    backlog.forget_dead(connection, before, _SUBJECT_IS_GONE)


def unfinished(
    connection: Connection, kind: JobKind, by: datetime, source_ids: Collection[int] | None
) -> int:
    """Count the jobs that run, or may start before `by`: all of them, or those of some sources."""
    if source_ids is None or kind in (JobKind.NOTIFY, JobKind.FACTCHECK):  # whose subjects have no source
        return backlog.unfinished(connection, kind, by)
    if kind in (JobKind.HARVEST, JobKind.MARKUP):
        return backlog.unfinished(connection, kind, by, jobs.c.subject.in_(source_ids))
    theirs = exists().where(articles.c.id == jobs.c.subject, articles.c.source_id.in_(source_ids))
    listed = exists().where(links.c.article_id == jobs.c.subject, links.c.source_id.in_(source_ids))
    return backlog.unfinished(connection, kind, by, theirs | listed)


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


def debunked(connection: Connection, source_ids: Collection[int], since: datetime) -> Sequence[int]:
    """Return the sources' articles that were found since a moment to repeat a debunked claim."""
    found = select(articles.c.id).join(matches).where(matches.c.debunked_at >= since)
    return connection.scalars(
        found.where(articles.c.source_id.in_(source_ids)).distinct().order_by(articles.c.id)
    ).all()


def _count_links(connection: Connection, source_ids: Collection[int], which: ColumnElement[bool]) -> int:
    return connection.execute(
        select(func.count()).where(links.c.source_id.in_(source_ids), which)
    ).scalar_one()


def _judged(source_ids: Collection[int], since: datetime) -> Selection:
    # An aggregator's articles are credited to other sources.
    listed = select(links.c.article_id).where(links.c.source_id.in_(source_ids), links.c.fetched_at >= since)
    return (
        select(articles.c.id)
        .join_from(articles, verdicts, is_current(verdicts))
        .where(
            articles.c.source_id.in_(source_ids) | articles.c.id.in_(listed), verdicts.c.scored_at >= since
        )
    )
