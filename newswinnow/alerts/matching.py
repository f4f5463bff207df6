"""Which saved searches a changed article answers.

Each article is asked about once it is scored, grouped and indexed, however late that is. So there is no
window of time to miss it by.
"""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection, exists, select

from newswinnow.alerts import searches
from newswinnow.alerts.searches import Cadence, SavedSearch
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.installation import Installation
from newswinnow.jobs.job import JobState
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, JobKind, announce
from newswinnow.reviews.coverage import ALERTING
from newswinnow.search.index import Order
from newswinnow.search.query import And, OneOf, Or, Query
from newswinnow.storage import tables
from newswinnow.storage.database import upsert
from newswinnow.storage.tables import actions, matches, stories

_DIGEST_SECONDS = {Cadence.HOURLY: 3600, Cadence.DAILY: 86_400}


def match(installation: Installation, article_ids: Sequence[int]) -> dict[int, bool]:
    """Record the stories that are news to each search.

    Returns the articles that the index still lacks, each with whether its indexing has met with trouble.
    """
    database, job = installation.database, tables.jobs.c
    indexing = select(job.subject, job.detail.is_not(None)).where(
        job.kind == JobKind.INDEX, job.subject.in_(article_ids)
    )
    with database.read() as connection:
        behind = dict(connection.execute(indexing.where(job.state != JobState.DONE)).all())
        alerting = searches.find(connection, ALERTING)
    ready = set(article_ids) - behind.keys()
    for search in alerting if ready else ():
        query = installation.finder.parse(search.query)
        with database.read() as connection:
            news = _news(connection, search, query, ready)
        if news and (hits := list(installation.finder.every(And((query, OneOf("id", news))), Order.OLDEST))):
            with database.write() as connection:
                _record(connection, search, hits)
    return behind


def _news(connection: Connection, search: SavedSearch, query: Query, ids: Collection[int]) -> tuple[int, ...]:
    article = tables.articles.c
    from_archive = exists().where(tables.links.c.article_id == article.id, tables.links.c.backfill)
    fresh = (article.seen >= search.alerts_since) & ~from_archive
    if _asks_for_review(query):
        fresh |= exists().where(actions.c.id == stories.c.review_id, actions.c.at >= search.alerts_since)
    told = exists().where(matches.c.story_id == stories.c.id, matches.c.search_id == search.id)
    grouped = select(article.id).join(stories, stories.c.id == article.story_id)
    return tuple(connection.scalars(grouped.where(article.id.in_(ids), fresh, ~told)))


def _asks_for_review(query: Query) -> bool:
    if isinstance(query, And | Or):
        return any(map(_asks_for_review, query.parts))
    return isinstance(query, OneOf) and query.field == "review"


def _record(connection: Connection, search: SavedSearch, hits: Sequence[StoredArticle]) -> None:
    due_at = now()
    if period := _DIGEST_SECONDS.get(Cadence(search.cadence)):
        due_at = datetime.fromtimestamp((due_at.timestamp() // period + 1) * period, UTC)
    still_there = searches.find(connection, tables.searches.c.id == search.id, ALERTING)
    if [each.query for each in still_there] != [search.query]:
        return
    rows = [
        {"search_id": search.id, "story_id": hit.story_id, "article_id": hit.id, "due_at": due_at}
        for hit in hits
    ]
    connection.execute(upsert(connection, matches), rows)
    if not period and search.destination_id:
        announce(connection, Event.ALERT_DUE, [search.destination_id])
