"""When a saved search alerts."""

from datetime import timedelta

import pytest
from sqlalchemy import insert, select, update

from newswinnow.accounts.edits import Author
from newswinnow.alerts import checking, delivery, destinations, searches
from newswinnow.alerts.occasions import REMEMBERED
from newswinnow.articles.store import articles
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.schedule import forget_finished_work, queue_due_alerts
from newswinnow.reviews import actions
from newswinnow.storage import tables
from tests.support.alerting import alert, headlines, let_time_pass, run
from tests.support.deciding import assign_story, record_review
from tests.support.desk import Webhook, add_reprint, add_story, add_user, edit, rescore, settle, write
from tests.support.installation import add_source, work_off
from tests.support.matching import CLAIM, DEBUNK, SPANISH_HOAX, add_factcheck, add_hoax, found, match_all
from tests.support.steps import counted_steps


def imported(installation, article_id):
    """Call this before the article is grouped."""
    write(
        installation, update(tables.articles).where(tables.articles.c.id == article_id).values(imported=True)
    )
    return article_id


def take_down(installation, article_id, removed=True):
    with installation.database.write() as connection:
        articles.set_removed(connection, article_id, removed)
    run(installation)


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
    actions.separate(installation.database, first, Author(user))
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
    record_review(installation.database, article, user, "misleading")
    run(installation)

    assert ["reviewed as misleading" in each["message"] for each in hook.received] == [True]


def test_a_search_for_an_assignee_hears_of_an_older_article(installation, hook):
    earlier, later = (add_story(installation, title, title=title) for title in ("Earlier", "Later"))
    user = add_user(installation)
    assign_story(installation.database, earlier, user, user)
    searches.save(installation, user, "Mine", 'assignee:"Test Analyst"', hook.id)
    assign_story(installation.database, later, user, user)
    run(installation)
    assert headlines(hook) == ["Later"]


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


def test_a_digest_leaves_out_a_story_that_was_corrected_meanwhile(installation, hook):
    user = alert(installation, hook.id, "review:misleading", cadence="daily").owner.id
    corrected, standing = (add_story(installation, title, title=title) for title in ("Corrected", "Standing"))
    settle(installation)
    for article in (corrected, standing):
        record_review(installation.database, article, user, "misleading")
    run(installation)
    record_review(installation.database, corrected, user, "credible")
    let_time_pass(installation)
    run(installation)
    assert headlines(hook) == ["Standing"]

    record_review(installation.database, corrected, user, "misleading")
    run(installation)
    let_time_pass(installation)
    run(installation)
    assert headlines(hook) == ["Standing", "Corrected"]


def test_a_reprint_takes_the_place_of_a_hit_that_is_one_no_more(installation, hook):
    alert(installation, hook.id, cadence="daily")
    first = add_story(installation, 1, title="First")
    add_reprint(installation, 1, "herald", title="Reprint")
    run(installation)
    rescore(installation, first, 0.1)
    for _ in range(2):
        let_time_pass(installation)
        run(installation)
    assert headlines(hook) == ["Reprint"]


@pytest.mark.parametrize("change", ["widen the query", "replace the destination"])
def test_waiting_alerts_outlast_a_change_to_their_search(installation, hook, change):
    search, hook.status = alert(installation, hook.id), 503
    add_story(installation, 1, title="Waited")
    run(installation)
    unscored = add_story(installation, 2, None, title="Was being scored")
    if change == "widen the query":
        searches.edit(installation, search.id, query="flagged:true OR score:>0.4")
    else:
        destinations.delete(installation.database, hook.id, force=True)
        anew = destinations.add(installation.database, "Chat", hook.url)
        searches.edit(installation, search.id, destination_id=anew.id)
    hook.status = 200
    rescore(installation, unscored, 0.8)
    let_time_pass(installation)
    run(installation)
    assert headlines(hook) == ["Waited", "Was being scored"]


def test_an_imported_article_alerts_only_when_someone_reviews_it(installation, hook):
    user = alert(installation, hook.id, "flagged:true OR removed:true OR review:misleading").owner.id
    alone = imported(installation, add_story(installation, 2, title="Imported"))
    run(installation)
    take_down(installation, alone)
    assert hook.received == []

    record_review(installation.database, alone, user, "misleading")
    run(installation)
    assert headlines(hook) == ["Imported"]


def test_each_removed_page_alerts_once_however_old_its_story(installation, hook):
    first, reprint = (
        add_story(installation, 1, title="First"),
        add_reprint(installation, 1, "herald", title="Copy"),
    )
    run(installation)
    alert(installation, hook.id, "removed:true")
    for article, removed in ((first, True), (first, False), (first, True), (reprint, True)):
        take_down(installation, article, removed)
    assert headlines(hook) == ["First", "Copy"]
    assert hook.received[0]["title"] == "Flags: 1 page removed"
    assert "\nRemoved on 20" in hook.received[0]["message"]


def test_a_debunked_claim_alerts_once_for_each_new_outlet(matching, hook):
    def after(*_):
        match_all(matching)
        run(matching)
        return [each["message"].splitlines()[1].partition(".")[0] for each in hook.received]

    add_hoax(matching, "gazette")  # before the search, and before anyone had checked it
    match_all(matching)
    alert(matching, hook.id, "debunked:true")
    assert after(add_factcheck(matching)) == ["gazette"]
    assert hook.received[0]["title"] == "Flags: 1 repeat of a claim"
    assert f"that Example Checks rated False: {CLAIM}" in hook.received[0]["message"]
    assert after(
        add_hoax(matching, "gazette", SPANISH_HOAX),
        add_hoax(matching, "checker", DEBUNK),
        imported(matching, add_hoax(matching, "archive")),
    ) == ["gazette"]
    assert after(add_hoax(matching, "herald")) == ["gazette", "herald"]
    another_checker = add_factcheck(matching, url="https://second.example/ballots", checker="Second")
    assert after() == ["gazette", "herald"]
    assert len(found(matching, f"debunked:true repeats:{another_checker} source:gazette")) == 2


def test_a_repeat_that_stops_counting_before_its_digest_is_left_out(matching, hook):
    alert(matching, hook.id, "debunked:true OR score:<0.5", cadence="daily")
    add_factcheck(matching)
    add_hoax(matching)
    match_all(matching)
    run(matching)
    add_factcheck(matching, rating="True")
    match_all(matching)
    for _ in range(3):
        let_time_pass(matching)
        run(matching)
    assert [each["title"] for each in hook.received] == ["Flags: 1 new story"]


def test_a_story_alerts_once_when_it_reaches_a_number_of_outlets(installation, hook):
    add_story(installation, 1, title="Origin")
    for outlet in ("gazette", "herald", "post"):  # another story, which is that far already
        add_reprint(installation, 2, outlet)
    run(installation)
    alert(installation, hook.id, "source:gazette", min_outlets=3)
    for outlet in ("herald", "herald"):
        add_reprint(installation, 1, outlet)
    imported(installation, add_reprint(installation, 1, "archive"))
    add_reprint(installation, 2, "echo")
    run(installation)
    assert hook.received == []

    for outlet in ("post", "echo"):
        add_reprint(installation, 1, outlet)
        run(installation)
    assert headlines(hook) == ["Origin"]
    assert "\nNow in 3 outlets.\n" in hook.received[0]["message"]


def test_an_alert_is_forgotten_after_a_year_and_its_story_is_no_news_then(installation, hook):
    alert(installation, hook.id)
    old, recent = add_story(installation, 1), add_story(installation, 2)
    run(installation)
    then = now() - REMEMBERED - timedelta(days=1)
    write(installation, update(tables.searches).values(alerts_since=then))
    write(installation, update(tables.articles).where(tables.articles.c.id == old).values(seen=then))
    write(installation, update(tables.alerts).where(tables.alerts.c.article_id == old).values(found_at=then))
    forget_finished_work(installation)
    for article in (old, recent):
        rescore(installation, article, 0.95)
    run(installation)

    assert len(headlines(hook)) == 2
    with installation.database.read() as connection:
        assert connection.scalars(select(tables.alerts.c.article_id)).all() == [recent]


def test_a_batch_costs_the_same_however_much_was_stored_and_sent_before(one_machine):
    with Webhook() as hook:
        chat = destinations.add(one_machine.database, "Chat", hook.url).id
        search = alert(one_machine, chat, "word* OR removed:true OR review:misleading")
        searches.save(one_machine, search.owner.id, "Wide", "", chat, min_outlets=2)
        steps = counted_steps(one_machine.database)

        def cost(seed):
            """In SQLite's instructions."""
            batch = [add_story(one_machine, seed), add_reprint(one_machine, seed, "herald")]
            settle(one_machine)
            steps.clear()
            checking.check(one_machine.database, batch)
            queue_due_alerts(one_machine)
            delivery.deliver(one_machine, chat)
            forget_finished_work(one_machine)
            return len(steps)

        small = cost(1)
        with one_machine.database.write() as connection:
            row = connection.execute(select(tables.articles)).mappings().first()
            ids = range(100, 2100)
            connection.execute(
                insert(tables.articles),
                [{**row, "id": each, "key": str(each), "story_id": each, "body": ""} for each in ids],
            )
            told = {"search_id": search.id, "found_at": now(), "sent_to": [""]}
            connection.execute(
                insert(tables.alerts),
                [{**told, "topic": f"story {each}", "article_id": each} for each in ids],
            )
        assert 0 < cost(2) < small * 1.5
    assert len(hook.received) == 4
