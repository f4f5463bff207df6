"""Delivering what is due: the stories that searches matched, and the sources in trouble.

A row is marked sent after its message is, so a crash between the two repeats a message and loses none.
"""

from datetime import timedelta

from sqlalchemy import Connection, bindparam, delete, exists, select, update

from newswinnow.alerts import destinations, messages, searches
from newswinnow.alerts.searches import SavedSearch
from newswinnow.articles.store import articles
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.sources.store import sources
from newswinnow.sources.store.sources import TROUBLED
from newswinnow.storage import tables
from newswinnow.storage.database import upsert
from newswinnow.storage.tables import matches, troubles
from newswinnow.stories.summaries import take_turn

FAILED_POLLS = 3  # in a row, before a source counts as failing here
GATHERING = timedelta(minutes=5)  # for the other sources that the same fault takes down
BETWEEN_WARNINGS = timedelta(hours=1)
RETRY = timedelta(minutes=15)  # once a job's own attempts are spent

_destination, _search, _source = tables.destinations.c, tables.searches.c, tables.sources.c


def note_troubles(connection: Connection) -> None:
    """Open an episode for each source that fell into trouble, and close those of the sources that work."""
    take_turn(connection)
    in_trouble = select(_source.id).where(TROUBLED)
    connection.execute(delete(troubles).where(troubles.c.source_id.not_in(in_trouble)))
    lasting = in_trouble.where(~_source.failures.between(1, FAILED_POLLS - 1))
    watchers = select(_destination.id, _destination.warned_at).where(_destination.watches_sources)
    for destination_id, warned_at in connection.execute(watchers).all():
        due_at = max(now() + GATHERING, warned_at + BETWEEN_WARNINGS if warned_at else now())
        noted = select(troubles.c.source_id).where(troubles.c.destination_id == destination_id)
        if new := connection.scalars(lasting.where(_source.id.not_in(noted))).all():
            rows = [{"destination_id": destination_id, "source_id": each, "due_at": due_at} for each in new]
            connection.execute(upsert(connection, troubles), rows)


def queue_due(connection: Connection) -> None:
    """Ask for the digests whose time has come, and again for whatever could not be delivered."""
    moment = now()
    stories_due = exists().where(
        _search.destination_id == _destination.id,
        matches.c.search_id == _search.id,
        matches.c.due_at <= moment,
    )
    troubles_due = exists().where(troubles.c.destination_id == _destination.id, troubles.c.due_at <= moment)
    rested = _destination.failed_at.is_(None) | (_destination.failed_at <= moment - RETRY)
    due = connection.scalars(select(_destination.id).where(stories_due | troubles_due, rested)).all()
    announce(connection, Event.ALERT_DUE, due)


def deliver(installation: Installation, destination_id: int) -> None:
    """One message for each search, and one for the sources. Raises `Undelivered`."""
    with installation.database.read() as connection:
        alerting = searches.find(connection, _search.destination_id == destination_id)
    for search in alerting:
        _deliver_stories(installation, destination_id, search)
    _deliver_troubles(installation, destination_id)


def _deliver_stories(installation: Installation, destination_id: int, search: SavedSearch) -> None:
    database, of_search = installation.database, matches.c.search_id == search.id
    story = tables.stories.c
    due = (
        select(matches.c.story_id, matches.c.article_id)
        .join(tables.stories)
        .where(of_search, matches.c.due_at <= now())
        .order_by(story.score.desc(), story.id)
    )
    with database.read() as connection:
        rows = connection.execute(due).all()
        listed = articles.load(connection, [row.article_id for row in rows[: messages.LISTED]])
    if rows:
        message = messages.of_stories(search, listed, len(rows), installation.settings.public_url)
        destinations.send(database, destination_id, message)
        sent = update(matches).where(of_search, matches.c.story_id == bindparam("story")).values(due_at=None)
        with database.write() as connection:
            connection.execute(sent, [{"story": row.story_id} for row in rows])


def _deliver_troubles(installation: Installation, destination_id: int) -> None:
    database, watched = installation.database, troubles.c.destination_id == destination_id
    unsent = select(troubles).join(tables.sources).where(watched, troubles.c.due_at.is_not(None), TROUBLED)
    with database.read() as connection:
        rows = connection.execute(unsent.order_by(troubles.c.source_id)).all()
        listed = sources.load(connection, [row.source_id for row in rows[: messages.LISTED]])
    if any(row.due_at <= now() for row in rows):
        message = messages.of_sources(listed, len(rows), installation.settings.public_url)
        destinations.send(database, destination_id, message)
        sent = (
            update(troubles).where(watched, troubles.c.source_id == bindparam("source")).values(due_at=None)
        )
        with database.write() as connection:
            take_turn(connection)
            connection.execute(sent, [{"source": row.source_id} for row in rows])
            warned = update(tables.destinations).where(_destination.id == destination_id)
            connection.execute(warned.values(warned_at=now()))
