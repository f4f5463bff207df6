import email
import email.policy
import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from sqlalchemy import insert, select, update

from newswinnow.alerts import destinations, searches
from newswinnow.errors import InUse, InvalidInput
from newswinnow.jobs.store import backlog
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import queue_due_alerts
from newswinnow.reviews import actions
from newswinnow.sources.store import sources
from newswinnow.storage import tables
from tests.support.commands import free_port
from tests.support.desk import Webhook, add_reprint, add_story, add_user, edit, rescore, settle, write
from tests.support.installation import add_source, work_off

HOSTILE = "<b>Cure</b> @everyone [click](https://evil.example)\r\nBcc: other@evil.example"


@pytest.fixture
def hook(installation):
    installation.settings.public_url = "https://desk.example"
    with Webhook() as receiver:
        receiver.id = destinations.add(installation.database, "Chat", receiver.url).id
        yield receiver


def alert(installation, destination_id, query="flagged:true", **options):
    return searches.save(installation, add_user(installation), "Flags", query, destination_id, **options)


def run(installation):
    settle(installation)
    queue_due_alerts(installation)
    work_off(installation, JobKind.ALERT, JobKind.NOTIFY)


def let_time_pass(installation):
    """Whatever waits is due."""
    for column in (
        tables.jobs.c.due_at,
        tables.alerts.c.due_at,
        tables.troubles.c.due_at,
        tables.destinations.c.failed_at,
    ):
        write(
            installation,
            update(column.table).where(column.is_not(None)).values({column: now() - timedelta(1)}),
        )


def test_a_story_alerts_once_and_only_if_it_is_new(installation, hook):
    old = add_story(installation, 1)
    alert(installation, hook.id)
    article = add_story(installation, 2, title="Miracle cure")
    add_story(installation, 3, 0.1)
    archived = add_story(installation, 4)
    link = {
        "key": "old",
        "source_id": add_source(installation),
        "url": "",
        "found_at": now(),
        "followed": False,
    }
    write(
        installation,
        insert(tables.links).values(**link, outcome="article", backfill=True, article_id=archived),
    )
    run(installation)

    edit(installation, article, title="Miracle cure, updated")
    for each in (old, article):
        rescore(installation, each, 0.99)
    add_reprint(installation, 2, "herald")
    run(installation)

    [message] = hook.received
    assert message["title"] == "Flags: 1 new story"
    assert message["message"].splitlines() == [
        "Miracle cure",
        "gazette.example, review priority 0.90, flagged for review",
        f"https://desk.example/articles/{article}",
    ]


def test_a_story_that_is_split_alerts_only_for_the_part_not_told(installation, hook):
    user = alert(installation, hook.id).owner.id
    first = add_story(installation, 1, title="Told")
    run(installation)
    add_reprint(installation, 1, "herald", title="Not told")
    run(installation)
    actions.separate(installation.database, first, user)
    run(installation)

    assert [each["message"].splitlines()[0] for each in hook.received] == ["Told", "Not told"]


def test_nothing_is_missed_for_late_scoring_or_late_indexing(installation, hook):
    alert(installation, hook.id)
    article = add_story(installation, 1, None)
    run(installation)
    assert hook.received == []

    rescore(installation, article, 0.9)
    work_off(installation, JobKind.STORY, JobKind.ALERT, JobKind.NOTIFY)  # and no index job
    assert len(hook.received) == 1


def test_a_search_for_reviews_hears_of_an_older_article(installation, hook):
    article = add_story(installation, 1)
    user = alert(installation, hook.id, "review:misleading").owner.id
    run(installation)
    actions.record(installation.database, article, user, "misleading")
    run(installation)

    assert ["reviewed as misleading" in each["message"] for each in hook.received] == [True]


def test_a_digest_waits_and_lists_the_highest_scores(installation, hook):
    alert(installation, hook.id, cadence="daily")
    for score in (0.6, 0.9, 0.7):
        add_story(installation, score, score, title=f"Scored {score}")
    settle(installation)
    work_off(installation, JobKind.ALERT, JobKind.NOTIFY)
    assert hook.received == []

    for _ in range(2):
        let_time_pass(installation)
        run(installation)
    [message] = hook.received
    lines = message["message"].splitlines()
    assert [line for line in lines if line.startswith("Scored")] == ["Scored 0.9", "Scored 0.7", "Scored 0.6"]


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


def test_harvested_text_stays_text_in_chat_and_mail(installation, hook):
    mails = []

    async def keep(server, session, envelope):
        mails.append(envelope)
        return "250 OK"

    smtp = Controller(SimpleNamespace(handle_DATA=keep), "127.0.0.1", free_port(), ready_timeout=60)
    smtp.start()
    try:
        url = f"mailto://127.0.0.1:{smtp.port}?from=monitor@desk.example&to=desk@desk.example"
        mail = destinations.add(installation.database, "Mail", url)
        chat = destinations.add(installation.database, "Team", f"mmost://127.0.0.1:{hook.server_port}/token")
        searches.save(installation, alert(installation, chat.id).owner.id, "Everything", "", mail.id)
        installation.settings.public_url = None
        add_story(installation, 1, title=HOSTILE, url="https://gazette.example/@all/[a](b)")
        run(installation)
    finally:
        smtp.stop()

    [envelope], [posted] = mails, hook.received
    message = email.message_from_bytes(envelope.content, policy=email.policy.default)
    assert (envelope.rcpt_tos, message["Subject"]) == (["desk@desk.example"], "Everything: 1 new story")
    assert message.get_content_type() == "text/plain"
    assert posted["text"].replace("\u200b", "").splitlines()[1] == HOSTILE.replace("\r\n", " ")
    for active in ("<b>", "@everyone", "@all", "]("):
        assert active not in posted["text"] + message.get_content()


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
