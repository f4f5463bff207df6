"""Sending a destination what is due to it: the alerts of its searches, and warnings of sources in trouble.

Each message is noted for its recipient after it is sent, so a crash between the two repeats it, with the same
id, and loses nothing. A recipient that fails holds up no other.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from newswinnow.alerts import checking, destinations, messages
from newswinnow.alerts.checking import NewsItem
from newswinnow.alerts.occasions import REMEMBERED
from newswinnow.alerts.sending import Message, Recipient, Rejected, Undelivered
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
_LONGEST_JOB = timedelta(minutes=10)  # well before a worker takes it for hung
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
    deadline = now() + _LONGEST_JOB
    attempt = destinations.try_each_recipient(
        database,
        destination_id,
        lambda each: _Turn(installation, each, deadline).send(destination_id, searches),
    )
    _close_delivered(database, destination_id, searches, set(attempt.recipients))
    if attempt.problem:
        raise Undelivered(f"{destinations.get(database, destination_id).name}: {attempt.problem}")


class _Turn:
    """What one job sends to one recipient. Whatever is left at the deadline waits for the next job."""

    def __init__(self, installation: Installation, recipient: Recipient, deadline: datetime) -> None:
        self._database, self._public_url = installation.database, installation.settings.public_url
        self._recipient, self._deadline = recipient, deadline

    def send(self, destination_id: int, searches: Sequence[SavedSearch]) -> None:
        rejection = None
        for search in searches:
            try:
                self._send_alerts(search)
            except Rejected as error:  # it may be this search's name that the receiver minds
                rejection = error
        self._send_troubles(destination_id)
        if rejection:
            raise rejection

    def _send_alerts(self, search: SavedSearch) -> None:
        with self._database.read() as connection:
            due = alert_records.due(connection, search.id)
        lacking = [each for each in due if self._recipient.key not in each.sent_to]
        for start in range(0, len(lacking), _ALERTS_AT_A_TIME):
            if now() < self._deadline:
                some = lacking[start : start + _ALERTS_AT_A_TIME]
                self._send_items(search, checking.recheck(self._database, search, some))

    def _send_items(self, search: SavedSearch, items: Sequence[NewsItem]) -> None:
        """Send the items, and a rejected message again in halves: a spam filter may mind just one story.

        That story goes without its publisher's words. A receiver that rejects even this is failing.
        """
        for message, named in messages.of_alerts(search, items, self._public_url, self._recipient.room):
            if now() >= self._deadline:
                return
            try:
                self._send_message(message, named)
            except Rejected:
                if half := len(named) // 2:
                    self._send_items(search, named[:half])
                    self._send_items(search, named[half:])
                else:
                    self._send_message(messages.unquoted(message, named[0], self._public_url), named)

    def _send_message(self, message: Message, named: Sequence[NewsItem]) -> None:
        self._recipient.send(message)
        with self._database.write() as connection:
            sent = [alert for item in named for alert in item.alerts]
            alert_records.note_sent(connection, sent, self._recipient.key)

    def _send_troubles(self, destination_id: int) -> None:
        """Once one of the troubles that the recipient lacks is due, send them all."""
        with self._database.read() as connection:
            waiting = trouble_records.waiting(connection, destination_id)
        lacking = [each for each in waiting if self._recipient.key not in each.sent_to]
        if now() < self._deadline and any(each.due_at <= now() for each in lacking):
            self._recipient.send(messages.of_troubles(lacking, self._public_url))
            with self._database.write() as connection:
                destination_records.change(connection, destination_id, {"warned_at": now()})
                trouble_records.note_sent(connection, destination_id, lacking, self._recipient.key)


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
