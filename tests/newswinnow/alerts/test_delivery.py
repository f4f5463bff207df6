"""Alerts on their way to real receivers, which are slow, refuse, redirect, and go down."""

import logging
import re
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from apprise import NotifyBase, URLBase
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from newswinnow.alerts import delivery, destinations, messages, searches, sending
from newswinnow.alerts.delivery import OFFERED_FOR
from newswinnow.alerts.sending import Undelivered
from newswinnow.errors import InUse, InvalidInput
from newswinnow.jobs.store import backlog
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import forget_finished_work, queue_due_alerts
from newswinnow.sources.store import sources
from newswinnow.storage import tables
from tests.support.alerting import MailServer, alert, let_time_pass, run
from tests.support.commands import free_port
from tests.support.desk import Webhook, add_story, settle
from tests.support.installation import add_source, work_off

HOSTILE = "<b>Cure</b> @everyone [click](https://evil.example)\r\nBcc: other@evil.example"


def retry(installation, times=1):
    for _ in range(times):
        let_time_pass(installation)
        run(installation)


def test_a_closed_mailbox_is_named_and_costs_the_others_nothing(installation):
    database = installation.database
    with MailServer() as smtp:
        smtp.closed = {"gone@desk.example"}
        url = smtp.url("to=gone@desk.example,first@desk.example&cc=second@desk.example")
        mail = destinations.add(database, "Mail", url).id
        alert(installation, mail)
        add_story(installation, 1)
        retry(installation, 3)
        failing = destinations.get(database, mail)
        assert (failing.problem, failing.waiting) == (
            "gone@desk.example was refused with SMTP status 550.",
            1,
        )
        assert failing.failing_since < now() and failing.next_try_at
        assert {name: len(mails) for name, mails in smtp.mailboxes.items()} == {
            "first@desk.example": 1,
            "second@desk.example": 1,
        }

        smtp.closed.clear()
        retry(installation, 2)
    [identity] = {each["X-Newswinnow-Id"] for [each] in smtp.mailboxes.values()}
    assert identity and len(smtp.mailboxes) == 3
    recovered = destinations.get(database, mail)
    assert (recovered.problem, recovered.failing_since, recovered.waiting) == (None, None, 0)


def test_a_mailbox_that_stays_closed_is_given_up_but_never_an_alert_that_nobody_has(installation, hook):
    hook.status = 503
    with MailServer() as smtp:
        smtp.closed = {"gone@desk.example"}
        mail = destinations.add(
            installation.database, "Mail", smtp.url("to=gone@desk.example,a@desk.example")
        )
        unheard = searches.save(installation, alert(installation, mail.id).owner.id, "All", "", hook.id)
        add_story(installation, 1)
        run(installation)
    forget_finished_work(installation)
    assert len(searches.count_waiting(installation.database)) == 2
    let_time_pass(installation, OFFERED_FOR + timedelta(days=1))
    forget_finished_work(installation)
    assert searches.count_waiting(installation.database) == {unheard.id: 1}


def test_a_story_that_a_spam_filter_rejects_goes_without_its_headline_and_holds_up_no_other(
    installation, monkeypatch
):
    monkeypatch.setattr(NotifyBase, "request_rate_per_sec", 0)  # apprise waits a second between mails
    titles = ["First", "Second", "Spam", "Fourth", "Fifth"]
    with MailServer() as smtp:
        mail = destinations.add(installation.database, "Mail", smtp.url()).id
        searches.save(installation, alert(installation, mail).owner.id, "Later", "title:fifth", mail)
        ids = [add_story(installation, title, title=title) for title in titles]
        retry(installation, 2)
    told = "".join(each.get_content() for each in smtp.mailboxes["desk@desk.example"])
    assert [told.count(title) for title in titles] == [1, 1, 0, 1, 2]
    assert told.count(f"article {ids[2]} was rejected") == 1
    after = destinations.get(installation.database, mail)
    assert (after.problem, after.waiting) == (None, 0)


def test_a_receiver_that_rejects_everything_is_not_flooded_and_loses_nothing(installation, hook):
    tries = []
    hook.status, hook.before_answering = 400, lambda: tries.append(1)
    alert(installation, hook.id)
    for seed in range(4):
        add_story(installation, seed)
    settle(installation)
    work_off(installation, JobKind.ALERT)
    with pytest.raises(Undelivered):
        delivery.deliver(installation, hook.id)
    assert len(tries) == len(["four stories", "two", "one", "that one without its headline"])
    failing = destinations.get(installation.database, hook.id)
    assert (failing.problem, failing.waiting) == (
        "The destination rejected a message with HTTP status 400.",
        4,
    )


def test_a_slow_webhook_is_waited_for(installation, hook, monkeypatch):
    monkeypatch.setattr(URLBase, "socket_read_timeout", 0.01)  # in place of apprise's 4 seconds
    hook.before_answering = lambda: threading.Event().wait(0.05)
    alert(installation, hook.id)
    add_story(installation, 1)
    retry(installation, 2)
    assert len(hook.received) == 1
    assert destinations.get(installation.database, hook.id).problem is None


def test_a_message_whose_answer_never_came_is_sent_again_with_the_same_id(installation, hook):
    database, hanging = installation.database, threading.Event()
    hook.before_answering = hanging.wait
    destinations.edit(database, hook.id, url=f"{hook.url}?rto=0.2")
    alert(installation, hook.id)
    article = add_story(installation, 1)
    run(installation)
    assert "did not answer in time" in destinations.get(database, hook.id).problem
    hanging.set()
    destinations.edit(database, hook.id, url=hook.url)
    retry(installation, 2)

    first, second = hook.received
    assert first == second
    assert first["id"] and [each["article_id"] for each in first["alerts"]] == [article]


def test_a_redirect_is_a_failure_and_the_alert_is_kept(installation, hook):
    hook.status = 302
    alert(installation, hook.id)
    add_story(installation, 1)
    run(installation)
    failing = destinations.get(installation.database, hook.id)
    assert "a redirect (HTTP status 302)" in failing.problem
    assert (failing.waiting, failing.delivered_at) == (1, None)
    hook.status = 200
    retry(installation)
    assert len(hook.received) == 1


def test_every_story_of_an_outage_is_named_in_messages_that_a_chat_takes(installation):
    port = free_port()
    chat = destinations.add(installation.database, "Chat", f"mmost://127.0.0.1:{port}/token")
    alert(installation, chat.id)
    titles = [f"Story {number} {'long ' * 30}ends" for number in range(25)]
    for title in titles:
        add_story(installation, title, title=title)
    run(installation)
    assert destinations.get(installation.database, chat.id).waiting == 25
    with Webhook(port) as back:
        retry(installation, 2)

    texts = [each["text"] for each in back.received]
    assert len(texts) == 2
    assert all(len(text) <= 4000 and text.startswith("Flags: ") for text in texts)
    assert [line for text in texts for line in text.splitlines() if line.startswith("Story")] == titles


@pytest.mark.parametrize(
    "url",
    [
        "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ/#health/#politics",
        "tgram://123456789:abcdefg_hijklmnop/1001/1002",
        "mmost://127.0.0.1/token?channels=health,politics",
    ],
)
def test_each_channel_of_a_chat_is_a_recipient_whose_name_holds_no_secret(url):
    first, second = sending.recipients(url)  # nothing is sent
    assert (len(first.service), len(second.service)) == (1, 1)
    assert first.key != second.key
    assert re.fullmatch(r"\D*(health|1001)", first.name)


@given(st.lists(st.text("ab", min_size=1, max_size=30)), st.integers(1, 80))
def test_the_parts_of_a_message_hold_every_entry_once_and_fit(entries, room):
    parts = [entries[part] for part in messages._parts(entries, room)]
    assert [entry for part in parts for entry in part] == entries
    assert all(len(part) == 1 or len("\n\n".join(part)) <= room for part in parts)


@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
@pytest.mark.parametrize("mode", ["starttls", "ssl"])
def test_mail_goes_by_tls_with_a_login_and_says_which_of_them_failed(
    one_machine, tmp_path, monkeypatch, mode
):
    database, authority, tls = one_machine.database, trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    secured = (
        {"ssl_context": tls, "auth_require_tls": False}
        if mode == "ssl"
        else {"tls_context": tls, "require_starttls": True}
    )

    connections = set()

    def check_login(server, session, envelope, mechanism, given):
        connections.add(session.peer)
        return AuthResult(success=given == (b"monitor", b"right"), handled=False)

    with MailServer(authenticator=check_login, auth_required=True, **secured) as smtp:
        right, wrong = (
            smtp.url(f"to=desk@desk.example,other@desk.example&mode={mode}", f"mailtos://monitor:{word}@")
            for word in ("right", "wrong")
        )
        mail = destinations.add(database, "Mail", wrong).id
        alert(one_machine, mail)
        add_story(one_machine, 1, title="Café’s cure")
        run(one_machine)
        assert "certificate is not trusted" in destinations.get(database, mail).problem
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        attempt = destinations.send_test(database, mail)
        assert (
            attempt.problem
            == "The destination got nothing: the mail server refused the login (SMTP status 535)."
        )
        assert (attempt.served, len(connections)) == (0, 1)  # a try for each recipient could lock the account
        destinations.edit(database, mail, url=right)
        retry(one_machine, 2)
    [message] = smtp.mailboxes["desk@desk.example"]
    assert message.get_content().startswith("Café’s cure")


def test_harvested_text_stays_text_in_chat_and_mail(installation, hook):
    with MailServer() as smtp:
        mail = destinations.add(installation.database, "Mail", smtp.url())
        chat = destinations.add(installation.database, "Team", f"mmost://127.0.0.1:{hook.server_port}/token")
        searches.save(installation, alert(installation, chat.id).owner.id, "Everything", "", mail.id)
        installation.settings.public_url = None
        add_story(installation, 1, title=HOSTILE, url="https://gazette.example/@all/[a](b)")
        run(installation)

    [(address, [message])], [posted] = smtp.mailboxes.items(), hook.received
    assert (address, message["Subject"]) == ("desk@desk.example", "Everything: 1 new story")
    assert message.get_content_type() == "text/plain"
    assert posted["text"].replace("\u200b", "").splitlines()[1] == HOSTILE.replace("\r\n", " ")
    for active in ("<b>", "@everyone", "@all", "]("):
        assert active not in posted["text"] + message.get_content()


def test_a_failure_is_retried_past_the_jobs_death_and_shows_no_secret(installation, hook, caplog):
    caplog.set_level(logging.INFO)
    database, hook.status = installation.database, 503
    alert(installation, hook.id)
    add_story(installation, 1)
    run(installation)
    for _ in range(4):
        let_time_pass(installation)
        work_off(installation, JobKind.NOTIFY)
    with database.read() as connection:
        [dead] = backlog.dead_jobs(connection)
    assert destinations.get(database, hook.id).problem == "The destination answered with HTTP status 503."
    assert "503" in dead.detail
    assert "secret-token" not in f"{dead} {caplog.text} {destinations.every(database)}"

    hook.status = 200
    let_time_pass(installation)
    run(installation)
    assert len(hook.received) == 1
    assert destinations.get(database, hook.id).problem is None


def test_sources_in_trouble_alert_together_and_once_for_each_episode(installation, hook):
    database = installation.database
    destinations.edit(database, hook.id, watches_sources=True)
    ids = [add_source(installation, f"https://outlet{number}.example/") for number in range(25)]

    def set_health(which, health, failures):
        with database.write() as connection:
            sources.change(connection, which, {"health": health, "failures": failures, "cause": "No answer."})
        with ThreadPoolExecutor(2) as schedulers:
            list(schedulers.map(queue_due_alerts, [installation] * 2))
        let_time_pass(installation)
        run(installation)
        return [each["title"] for each in hook.received]

    assert set_health(ids, "failing", 1) == []
    assert set_health(ids, "failing", 3) == set_health(ids, "blocked", 4) == ["25 sources need attention"]
    assert (
        "outlet0.example is failing.\nNo answer.\nhttps://desk.example/sources/"
        in hook.received[0]["message"]
    )
    set_health(ids[:2], "working", 0)
    assert set_health(ids[:1], "quiet", 0)[1:] == ["1 source needs attention"]

    with database.write() as connection:
        sources.change(connection, ids[1:2], {"health": "quiet"})
    run(installation)
    with database.read() as connection:
        [due_at] = filter(None, connection.scalars(select(tables.troubles.c.due_at)))
        warned_at = connection.scalar(select(tables.destinations.c.warned_at))
    assert due_at - warned_at >= timedelta(hours=1)


def test_destinations_are_checked_tried_and_deleted(installation, hook):
    database = installation.database
    for url in (
        "",
        "https://127.0.0.1/secret-token",
        "nothing://secret-token",
        "json://",
        "json://[secret-token",
    ):
        with pytest.raises(InvalidInput) as refusal:
            destinations.add(database, "Another", url)
        assert "secret-token" not in str(refusal.value)
    assert destinations.send_test(database, hook.id).problem is None
    assert hook.received[0]["title"] == "A test from newswinnow"
    destinations.edit(database, hook.id, url=f"json://127.0.0.1:{free_port()}/secret-token")
    assert "could not be reached" in destinations.send_test(database, hook.id).problem

    search = alert(installation, hook.id)
    with pytest.raises(InUse, match="would notify nobody: Flags"):
        destinations.delete(database, hook.id)
    destinations.delete(database, hook.id, force=True)
    assert searches.get(database, search.id).destination is None
