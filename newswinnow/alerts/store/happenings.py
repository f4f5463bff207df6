"""What has happened to articles that a search could alert on. This only reads."""

from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import exists, func, select

from newswinnow.factchecks.matching.store import matches as match_records
from newswinnow.jobs.job import Priority
from newswinnow.pipeline.events import JobKind
from newswinnow.storage.database import Connection
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import actions, articles, jobs, links, matches, stories

_article = articles.c
_FROM_ARCHIVE = _article.imported | exists().where(links.c.article_id == _article.id, links.c.backfill)


class TopicKind(StrEnum):
    """A topic is its kind, followed by the ids that tell it from others of that kind."""

    STORY = "story"
    REMOVAL = "removal"  # of one article
    CLAIM = "claim"  # a fact-check, and a source that repeats its claim

    def topic(self, *ids: int) -> str:
        return " ".join([self, *map(str, ids)])

    @classmethod
    def of(cls, topic: str) -> "TopicKind":
        return cls(topic.partition(" ")[0])


class Happening(NamedTuple):
    """Something that happened to an article. A search alerts once on each `topic`, and quotes the `note`."""

    article_id: int
    topic: str
    at: datetime
    note: str = ""


class Sighting(NamedTuple):
    article_id: int
    story_id: int
    source_id: int
    seen: datetime


def arrivals(connection: Connection, article_ids: Collection[int]) -> list[Happening]:
    """Return the first sighting of each article that is in a story and came from no archive."""
    query = select(_article.id, _article.story_id, _article.seen).where(
        _article.id.in_(article_ids), _article.story_id.is_not(None), ~_FROM_ARCHIVE
    )
    return _of_stories(connection, query)


def reviews(connection: Connection, article_ids: Collection[int]) -> list[Happening]:
    """Return the review that stands for each article's story."""
    return _of_stories(connection, _actions_on(article_ids).where(actions.c.id == stories.c.review_id))


def assignments(connection: Connection, article_ids: Collection[int]) -> list[Happening]:
    """Return each time that an article's story was given to its present assignee."""
    to_them = (actions.c.assignee_id == stories.c.assignee_id) & ~actions.c.undone
    return _of_stories(connection, _actions_on(article_ids).where(to_them))


def removals(connection: Connection, article_ids: Collection[int]) -> list[Happening]:
    """Return the removal of each article whose page is gone, unless it was imported."""
    query = select(_article.id, _article.removed).where(
        _article.id.in_(article_ids), _article.removed.is_not(None), ~_article.imported
    )
    return [
        Happening(each, TopicKind.REMOVAL.topic(each), at, f"Removed on {at:%Y-%m-%d}.")
        for each, at in connection.execute(query)
    ]


def repeats(connection: Connection, article_ids: Collection[int]) -> list[Happening]:
    """Return each debunked or watched claim that an article repeats, unless that came from an archive."""
    query = (
        select(_article.id, _article.source_id, matches.c.factcheck_id, matches.c.debunked_at)
        .join_from(articles, matches)
        .where(_article.id.in_(article_ids), matches.c.debunked_at.is_not(None), ~_FROM_ARCHIVE)
    )
    rows = connection.execute(query).all()
    notes = {
        (match.article_id, match.factcheck.id): f"{match.words}: {match.factcheck.claim}"
        for match in match_records.of_articles(connection, {row.id for row in rows})
    }
    return [
        Happening(each, TopicKind.CLAIM.topic(factcheck_id, source_id), at, notes[each, factcheck_id])
        for each, source_id, factcheck_id, at in rows
        if (each, factcheck_id) in notes  # a withdrawn fact-check has none
    ]


def sightings(connection: Connection, article_ids: Collection[int]) -> list[Sighting]:
    """Return every article of these articles' stories that came from no archive, the earliest seen first."""
    query = select(*_article["id", "story_id", "source_id", "seen"]).order_by(_article.seen, _article.id)
    rows = connection.execute(query.where(_article.story_id.in_(stories_of(article_ids)), ~_FROM_ARCHIVE))
    return [Sighting(*row) for row in rows]


def with_reprints(connection: Connection, article_ids: Collection[int]) -> Sequence[int]:
    """Return every article of these articles' stories."""
    return connection.scalars(select(_article.id).where(_article.story_id.in_(stories_of(article_ids)))).all()


def stories_of(article_ids: Collection[int]) -> Selection:
    return select(_article.story_id).where(_article.id.in_(article_ids)).correlate(None)


def earliest_unchecked(connection: Connection, since: datetime) -> datetime | None:
    """Return the first sighting, after `since`, of an article that is still on its way to the alerts."""
    on_its_way = select(jobs.c.subject).where(
        jobs.c.kind.in_([JobKind.SCORE, JobKind.STORY, JobKind.ALERT]),
        jobs.c.priority < Priority.BACKGROUND,
        jobs.c.due_at.is_not(None),
    )
    return connection.scalar(
        select(func.min(_article.seen)).where(_article.id.in_(on_its_way), _article.seen >= since)
    )


def _actions_on(article_ids: Collection[int]) -> Selection:
    """Select what was done to the articles' stories. For an imported article, only what was done on it."""
    return (
        select(_article.id, _article.story_id, actions.c.at)
        .join_from(articles, stories, stories.c.id == _article.story_id)
        .join(actions, actions.c.story_id == stories.c.id)
        .where(_article.id.in_(article_ids), ~_article.imported | (actions.c.article_id == _article.id))
    )


def _of_stories(connection: Connection, query: Selection) -> list[Happening]:
    return [
        Happening(each, TopicKind.STORY.topic(story), at) for each, story, at in connection.execute(query)
    ]
