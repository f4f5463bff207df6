"""The rows of alerts: each says that a search has news on a topic, and which recipients have been told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Text, bindparam, cast, delete, func, insert, literal, select, tuple_, update

from newswinnow.alerts.store.happenings import Happening, TopicKind, stories_of
from newswinnow.moments import now
from newswinnow.storage.database import Connection
from newswinnow.storage.tables import alerts, articles, matches, stories

_alert, _article = alerts.c, articles.c
_WAITING = _alert.due_at.is_not(None)
_CLAIM_AT_OUTLET = matches.c.factcheck_id, matches.c.source_id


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
    """Return the news on whose topics the search has no alert yet.

    An alert follows its article: into whichever story that is in now, and to later fact-checks of its claim.
    """
    ids = {each.article_id for each in news}
    follows_article = _alert.topic.startswith(TopicKind.STORY) & _alert.article_id.is_not(None)
    as_stored = select(_alert.topic).where(
        _alert.search_id == search_id, _alert.topic.in_({each.topic for each in news}), ~follows_article
    )
    their_claims = select(*_CLAIM_AT_OUTLET).where(matches.c.article_id.in_(ids)).correlate(None)
    related = {
        TopicKind.STORY: select(_article.story_id).where(_article.story_id.in_(stories_of(ids))),
        TopicKind.CLAIM: select(*_CLAIM_AT_OUTLET)
        .join_from(matches, articles)
        .where(tuple_(*_CLAIM_AT_OUTLET).in_(their_claims), matches.c.debunked_at.is_not(None)),
    }
    told = set(connection.scalars(as_stored))
    for kind in related.keys() & {TopicKind.of(each.topic) for each in news}:
        # Asked from the articles' side, or the database might walk all of the search's alerts.
        naming = select(_alert.search_id).where(
            _alert.article_id == _article.id, _alert.topic.startswith(kind)
        )
        rows = connection.execute(related[kind].where(literal(search_id).in_(naming)))
        told.update(kind.topic(*row) for row in rows)
    return [each for each in news if each.topic not in told]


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
