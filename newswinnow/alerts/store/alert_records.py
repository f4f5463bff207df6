"""The rows of alerts: each says that a search has news on a topic, and which recipients have been told."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, func, insert, select, update

from newswinnow.alerts.store.happenings import STORY, story_topic
from newswinnow.moments import now
from newswinnow.storage.database import Connection
from newswinnow.storage.records import Selection
from newswinnow.storage.tables import alerts, articles, stories

_alert, _article = alerts.c, articles.c
_WAITING = _alert.due_at.is_not(None)


@dataclass(frozen=True, slots=True)
class Alert:
    """`article_id` is None once the article is deleted."""

    id: int
    article_id: int | None
    sent_to: list[str]


def known_topics(
    connection: Connection, search_id: int, topics: Collection[str], article_ids: Collection[int]
) -> set[str]:
    """Return those of the topics, and of the articles' stories, on which the search has an alert already.

    An alert on a story follows its article into whichever story that is in now.
    """
    of_search = _alert.search_id == search_id
    follows_article = _alert.topic.startswith(STORY) & _alert.article_id.is_not(None)
    as_stored = select(_alert.topic).where(of_search, _alert.topic.in_(topics), ~follows_article)
    # Asked from the articles' side, or the database might walk all of the search's alerts.
    searches_told = select(_alert.search_id).where(_alert.article_id == _article.id, follows_article)
    by_story = select(_article.story_id).where(
        _article.story_id.in_(_stories_of(article_ids)), bindparam(None, search_id).in_(searches_told)
    )
    return {*connection.scalars(as_stored), *map(story_topic, connection.scalars(by_story))}


def add(
    connection: Connection, search_id: int, article_by_topic: Mapping[str, int], due_at: datetime
) -> None:
    rows = [{"topic": topic, "article_id": article_id} for topic, article_id in article_by_topic.items()]
    connection.execute(insert(alerts).values(search_id=search_id, due_at=due_at), rows)


def due(connection: Connection, search_id: int) -> list[Alert]:
    """Return the search's alerts whose time has come, the story with the highest score first."""
    query = (
        select(_alert.id, _alert.article_id, _alert.sent_to)
        .select_from(alerts.outerjoin(articles).outerjoin(stories, stories.c.id == _article.story_id))
        .where(_alert.search_id == search_id, _alert.due_at <= now())
        .order_by(stories.c.score.desc(), _alert.id)
    )
    return [Alert(*row) for row in connection.execute(query)]


def count_waiting(connection: Connection) -> dict[int, int]:
    """Count the alerts that have not reached every recipient, by search."""
    counts = select(_alert.search_id, func.count()).where(_WAITING).group_by(_alert.search_id)
    return dict(connection.execute(counts).all())


def make_due(connection: Connection, search_id: int) -> None:
    """Let the alerts that wait for a search's digest go now."""
    later = update(alerts).where(_alert.search_id == search_id, _alert.due_at > now())
    connection.execute(later.values(due_at=now()))


def note_sent(connection: Connection, sent: Sequence[Alert], recipient: str) -> None:
    rows = [{"alert": alert.id, "sent_to": [*alert.sent_to, recipient]} for alert in sent]
    connection.execute(update(alerts).where(_alert.id == bindparam("alert")), rows)


def close(connection: Connection, done: Sequence[Alert]) -> None:
    """Stop sending the alerts. One that reached nobody is forgotten, so that its topic can alert later."""
    this = _alert.id == bindparam("alert")
    if told := [{"alert": alert.id} for alert in done if alert.sent_to]:
        connection.execute(update(alerts).where(this).values(due_at=None), told)
    if untold := [{"alert": alert.id} for alert in done if not alert.sent_to]:
        connection.execute(delete(alerts).where(this), untold)


def reprints_of(connection: Connection, article_ids: Collection[int]) -> Sequence[int]:
    """Return the other articles of these articles' stories."""
    others = _article.story_id.in_(_stories_of(article_ids)) & _article.id.not_in(article_ids)
    return connection.scalars(select(_article.id).where(others)).all()


def _stories_of(article_ids: Collection[int]) -> Selection:
    return select(_article.story_id).where(_article.id.in_(article_ids)).correlate(None)
