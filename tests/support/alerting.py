"""Receivers of alerts on loopback, and shortcuts for the tests that send to them."""

import email
import email.policy
from collections import defaultdict
from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller
from sqlalchemy import update

from newswinnow.alerts import destinations, searches
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import queue_due_alerts
from newswinnow.storage import tables
from tests.support.commands import free_port
from tests.support.desk import Webhook, add_user, settle, write
from tests.support.installation import work_off


@pytest.fixture
def hook(installation):
    installation.settings.public_url = "https://desk.example"
    with Webhook() as receiver:
        receiver.id = destinations.add(installation.database, "Chat", receiver.url).id
        yield receiver


class MailServer:
    """Keeps each mailbox's messages, and answers 550 for those that are `closed`, and to spam."""

    def __init__(self, **options):
        self.mailboxes, self.closed, self.port = defaultdict(list), set(), free_port()
        self._controller = Controller(self, "127.0.0.1", self.port, ready_timeout=60, **options)

    def url(self, recipients="to=desk@desk.example", start="mailto://"):
        return f"{start}127.0.0.1:{self.port}?from=monitor@desk.example&smtp=127.0.0.1&{recipients}"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.closed:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if b"Spam" in envelope.content:
            return "550 Content rejected"
        for address in envelope.rcpt_tos:
            self.mailboxes[address].append(
                email.message_from_bytes(envelope.content, policy=email.policy.default)
            )
        return "250 OK"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()


def alert(installation, destination_id, query="flagged:true", **options):
    return searches.save(installation, add_user(installation), "Flags", query, destination_id, **options)


def run(installation):
    settle(installation)
    queue_due_alerts(installation)
    work_off(installation, JobKind.ALERT, JobKind.NOTIFY)


def let_time_pass(installation, time=timedelta(days=1)):
    """Whatever waits has been due for that time."""
    for column in (
        tables.jobs.c.due_at,
        tables.alerts.c.due_at,
        tables.troubles.c.due_at,
        tables.destinations.c.failed_at,
    ):
        write(installation, update(column.table).where(column.is_not(None)).values({column: now() - time}))


def headlines(hook):
    """The first line of each entry of each message."""
    return [entry.splitlines()[0] for each in hook.received for entry in each["message"].split("\n\n")]
