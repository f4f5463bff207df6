"""What has happened to articles that a search could alert on. This only reads."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import exists, func, select

from newswinnow.jobs.job import Priority
from newswinnow.pipeline.events import JobKind
from newswinnow.storage.database import Connection
from newswinnow.storage.tables import actions, articles, jobs, links, stories

STORY = "story "

_article = articles.c
FROM_ARCHIVE = _article.imported | exists().where(links.c.article_id == _article.id, links.c.backfill)


class Happening(NamedTuple):
    """Something that happened to an article. A search alerts once on each `topic`."""

    article_id: int
    topic: str
    at: datetime


def story_topic(story_id: int) -> str:
    return f"{STORY}{story_id}"


def arrivals(connection: Connection, article_ids: Collection[int]) -> list[Happening]:
    """Return the first sighting of each article that is in a story and came from no archive."""
    query = select(_article.id, _article.story_id, _article.seen).where(
        _article.id.in_(article_ids), _article.story_id.is_not(None), ~FROM_ARCHIVE
    )
    return [Happening(each, story_topic(story), at) for each, story, at in connection.execute(query)]


def reviews(connection: Connection, article_ids: Collection[int]) -> list[Happening]:
    """Return the review that stands for each article's story."""
    query = (
        select(_article.id, _article.story_id, actions.c.at)
        .join_from(articles, stories, stories.c.id == _article.story_id)
        .join(actions, actions.c.id == stories.c.review_id)
        .where(_article.id.in_(article_ids))
    )
    return [Happening(each, story_topic(story), at) for each, story, at in connection.execute(query)]


def removals(connection: Connection, article_ids: Collection[int]) -> list[Happening]:
    """Return the removal of each article whose page is gone. Each page is a topic of its own."""
    query = select(_article.id, _article.removed_at).where(
        _article.id.in_(article_ids), _article.removed_at.is_not(None), ~_article.imported
    )
    return [Happening(each, f"removal {each}", at) for each, at in connection.execute(query)]


def earliest_unchecked(connection: Connection, since: datetime) -> datetime | None:
    """Return the first sighting, after `since`, of an article that is still on its way to the alerts."""
    on_its_way = select(jobs.c.subject).where(
        jobs.c.kind.in_([JobKind.SCORE, JobKind.STORY, JobKind.ALERT]),
        jobs.c.priority == Priority.NEW,
        jobs.c.due_at.is_not(None),
    )
    return connection.scalar(
        select(func.min(_article.seen)).where(_article.id.in_(on_its_way), _article.seen >= since)
    )
