"""Sending a destination what is due to it: the alerts of its searches, and warnings of sources in trouble.

Each message is noted for its recipient after it is sent, so a crash between the two repeats it, with the same
id, and loses nothing. A recipient that fails holds up no other.
"""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from itertools import chain

from newswinnow.alerts import checking, destinations, messages
from newswinnow.alerts.occasions import REMEMBERED
from newswinnow.alerts.sending import Message, Recipient, Undelivered
from newswinnow.alerts.store import alert_records, destination_records, search_records, trouble_records
from newswinnow.alerts.store.search_records import SavedSearch
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.clock import trusted_now
from newswinnow.storage.database import Connection, Database

FAILED_POLLS = 3  # in a row, before a source counts as failing here
GATHERING = timedelta(minutes=5)  # for the other sources that the same fault takes down
BETWEEN_WARNINGS = timedelta(hours=1)
OFFERED_FOR = timedelta(days=30)  # to a recipient that fails while others take the alert
_TURN = timedelta(minutes=1)  # of one recipient in one job; the next job sends the rest
_ALERTS_AT_A_TIME = 200


def note_troubles(connection: Connection) -> None:
    """Open an episode for each source that fell into trouble, and close those of the sources that work."""
    watchers = trouble_records.watchers(connection)
    trouble_records.end_recovered(connection)
    for destination_id, warned_at in watchers:
        due_at = max(now() + GATHERING, warned_at + BETWEEN_WARNINGS if warned_at else now())
        trouble_records.begin_new(connection, destination_id, FAILED_POLLS, due_at)


def queue_due(connection: Connection) -> None:
    """Ask for the digests whose time has come, and again for whatever could not be delivered."""
    announce(connection, Event.ALERT_DUE, destination_records.worth_trying(connection, destinations.RETRY))


def forget_old(connection: Connection) -> None:
    """Give up on a mailbox that stays closed, and delete the alerts whose topics can be news no more."""
    present = trusted_now(connection)
    alert_records.close_partly_sent(connection, present - OFFERED_FOR)
    alert_records.forget(connection, present - REMEMBERED)


def deliver(installation: Installation, destination_id: int) -> None:
    """Send each recipient what it lacks. Raises `Undelivered` if any of them fails."""
    database = installation.database
    with database.read() as connection:
        searches = search_records.notifying(connection, destination_id)
    send = partial(_send_to, installation, destination_id, searches)
    attempt = destinations.try_each_recipient(database, destination_id, send)
    _close_delivered(database, destination_id, searches, set(attempt.recipients))
    if attempt.problem:
        raise Undelivered(f"{destinations.get(database, destination_id).name}: {attempt.problem}")


def _send_to(
    installation: Installation, destination_id: int, searches: list[SavedSearch], recipient: Recipient
) -> bool:
    """Return whether there was anything to send."""
    deadline, sent_any = now() + _TURN, False
    for _ in chain(
        _send_troubles(installation, destination_id, recipient),
        *(_send_alerts(installation, search, recipient) for search in searches),
    ):
        sent_any = True
        if now() > deadline:
            break
    return sent_any


def _send_alerts(installation: Installation, search: SavedSearch, recipient: Recipient) -> Iterator[Message]:
    """Send the recipient the search's alerts that it lacks, yielding each message once it is sent."""
    database, public_url = installation.database, installation.settings.public_url
    with database.read() as connection:
        lacking = [
            each for each in alert_records.due(connection, search.id) if recipient.key not in each.sent_to
        ]
    for start in range(0, len(lacking), _ALERTS_AT_A_TIME):
        items = checking.recheck(database, search, lacking[start : start + _ALERTS_AT_A_TIME])
        for message, named in messages.of_alerts(search, items, public_url, recipient.room):
            recipient.send(message)
            with database.write() as connection:
                alert_records.note_sent(connection, named, recipient.key)
            yield message


def _send_troubles(
    installation: Installation, destination_id: int, recipient: Recipient
) -> Iterator[Message]:
    """Once one of the troubles that the recipient lacks is due, send them all, and yield that message."""
    database = installation.database
    with database.read() as connection:
        waiting = trouble_records.waiting(connection, destination_id)
    lacking = [each for each in waiting if recipient.key not in each.sent_to]
    if any(each.due_at <= now() for each in lacking):
        message = messages.of_troubles(lacking, installation.settings.public_url)
        recipient.send(message)
        with database.write() as connection:
            destination_records.change(connection, destination_id, {"warned_at": now()})
            trouble_records.note_sent(connection, destination_id, lacking, recipient.key)
        yield message


def _close_delivered(
    database: Database, destination_id: int, searches: list[SavedSearch], recipients: set[str]
) -> None:
    """Stop sending what every recipient has."""
    with database.read() as connection:
        alerts = [alert for search in searches for alert in alert_records.due(connection, search.id)]
        troubles = trouble_records.waiting(connection, destination_id)
    with database.write() as connection:
        destination_records.require(connection, destination_id, lock=True)  # as the scheduler does first
        alert_records.close(connection, [each for each in alerts if recipients <= set(each.sent_to)])
        told = [each.source_id for each in troubles if recipients <= set(each.sent_to)]
        trouble_records.close(connection, destination_id, told)
