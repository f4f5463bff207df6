"""The rows of alerts: each says that a search has news on a topic, and which recipients have been told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Text, bindparam, cast, delete, func, insert, select, update

from newswinnow.alerts.store.happenings import Happening, TopicKind, stories_of
from newswinnow.moments import now
from newswinnow.storage.database import Connection
from newswinnow.storage.tables import alerts, articles, stories

_alert, _article = alerts.c, articles.c
_WAITING = _alert.due_at.is_not(None)


@dataclass(frozen=True, slots=True)
class Alert:
    """`article_id` is None once the article is deleted."""

    id: int
    topic: str
    article_id: int | None
    sent_to: list[str]

    @property
    def kind(self) -> TopicKind:
        return TopicKind.of(self.topic)


def untold(connection: Connection, search_id: int, news: Sequence[Happening]) -> list[Happening]:
    """Return the news on which the search has no alert yet, by its topic or by its article and kind.

    An alert on a story follows its article into whichever story that is in now.
    """
    follows_article = _alert.topic.startswith(TopicKind.STORY) & _alert.article_id.is_not(None)
    by_topic = select(_alert.topic).where(
        _alert.search_id == search_id, _alert.topic.in_({each.topic for each in news}), ~follows_article
    )
    topics = set(connection.scalars(by_topic))
    # The search is picked out here, or the database might walk all of its alerts.
    in_the_stories = select(_alert.search_id, _alert.topic, _article.id, _article.story_id).where(
        _alert.article_id == _article.id,
        _article.story_id.in_(stories_of({each.article_id for each in news})),
    )
    named = set()
    for of_search, topic, article_id, story_id in connection.execute(in_the_stories):
        if of_search == search_id and TopicKind.of(topic) is TopicKind.STORY:
            topics.add(TopicKind.STORY.topic(story_id))
        elif of_search == search_id:
            named.add((article_id, TopicKind.of(topic)))
    return [
        each
        for each in news
        if each.topic not in topics and (each.article_id, TopicKind.of(each.topic)) not in named
    ]


def add(
    connection: Connection, search_id: int, article_by_topic: Mapping[str, int], due_at: datetime
) -> None:
    rows = [{"topic": topic, "article_id": article_id} for topic, article_id in article_by_topic.items()]
    connection.execute(insert(alerts).values(search_id=search_id, found_at=now(), due_at=due_at), rows)


def due(connection: Connection, search_id: int) -> list[Alert]:
    """Return the search's alerts whose time has come, the story with the highest score first."""
    query = (
        select(_alert.id, _alert.topic, _alert.article_id, _alert.sent_to)
        .select_from(alerts.outerjoin(articles).outerjoin(stories, stories.c.id == _article.story_id))
        .where(_alert.search_id == search_id, _alert.due_at <= now())
        .order_by(stories.c.score.desc(), _alert.article_id, _alert.id)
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


def close_partly_sent(connection: Connection, due_before: datetime) -> None:
    """Stop sending the alerts that were due before a moment and have reached some recipient."""
    overdue = (_alert.due_at < due_before) & (cast(_alert.sent_to, Text) != "[]")
    connection.execute(update(alerts).where(overdue).values(due_at=None))


def forget(connection: Connection, found_before: datetime) -> None:
    connection.execute(delete(alerts).where(_alert.found_at < found_before))
