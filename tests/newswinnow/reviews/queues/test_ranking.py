"""What is in which queue, how high, and why."""

from datetime import timedelta

import pytest
from sqlalchemy import update

from newswinnow.accounts import users
from newswinnow.accounts.edits import Author
from newswinnow.moments import now
from newswinnow.reviews import actions, undo, upkeep
from newswinnow.reviews.actions import Decision
from newswinnow.reviews.queues import queue, search_window
from newswinnow.reviews.queues.rounds import hand_out
from newswinnow.reviews.queues.scope import QueueScope
from newswinnow.reviews.triggers import Trigger, TriggerKind
from newswinnow.storage import tables
from tests.newswinnow.reviews.queues.test_queue import listed, walk
from tests.support.deciding import assign_story, record_review
from tests.support.desk import add_reprint, add_story, add_user, prose, rescore, settle, write
from tests.support.installation import add_article, add_source, load_article
from tests.support.searching import found


def add_at(installation, outlet, score, **fields):
    return add_article(installation, f"https://{outlet}.example/", body=prose(outlet), score=score, **fields)


def debunk(installation, article, *claims):
    settle(installation)  # which would withdraw a trigger that no match bears out
    with installation.database.write() as connection:
        raised = [Trigger(TriggerKind.DEBUNKED, article, 1, 0.8, claim) for claim in claims]
        upkeep.set_triggers(connection, TriggerKind.DEBUNKED, [article], raised)


def reasons(installation, **scope):
    return [[reason.words for reason in row.reasons] for row in walk(installation, **scope)]


def test_stories_rank_by_their_triggers_their_spread_and_their_age(installation):
    old = add_at(installation, "old", 0.99, published=(now() - timedelta(days=4)).isoformat())
    plain, spread, debunked = (
        add_at(installation, *each) for each in zip("abc", (0.9, 0.7, 0.1), strict=True)
    )
    for outlet in ("herald", "courier"):
        add_reprint(installation, "b", outlet, 0.1)
    debunk(installation, debunked, "The dam {is} empty")

    assert listed(installation) == [debunked, spread, plain, old]
    assert reasons(installation)[:2] == [
        ["The dam {is} empty"],
        ["Worded like known misinformation"],
    ]
    debunk(installation, debunked)
    assert listed(installation) == [spread, plain, old]


@pytest.mark.parametrize(("label", "returns"), [("credible", True), ("misleading", False)])
def test_a_new_debunk_brings_a_cleared_story_back_once(installation, label, returns):
    database, user, article = installation.database, add_user(installation), add_story(installation, 1)
    record_review(database, article, user, label)
    debunk(installation, article, "A claim")
    assert listed(installation) == [article] * returns

    record_review(database, article, user, label)
    debunk(installation, add_reprint(installation, 1, "herald"), "A claim")
    assert listed(installation) == []


def test_satire_and_unreliable_sources_have_their_own_queues_until_a_story_crosses_or_is_debunked(
    installation,
):
    for outlet, role in (("spoof", "satire"), ("rumour", "unreliable"), ("echo", "unreliable")):
        add_source(installation, f"https://{outlet}.example/", role=role)
    joke, hoax, other = (add_at(installation, outlet, 0.9) for outlet in ("spoof", "rumour", "echo"))
    add_reprint(installation, "rumour", "echo", 0.6)
    settle(installation)
    assert [listed(installation, role=role) for role in (None, "satire", "unreliable")] == [
        [],
        [joke],
        [hoax, other],
    ]
    assert queue.count_by_role(installation.database) == {"ordinary": 0, "satire": 1, "unreliable": 2}

    add_reprint(installation, "rumour", "herald", 0.1)
    debunk(installation, joke, "A claim")
    assert [listed(installation, role=role) for role in (None, "satire", "unreliable")] == [
        [joke, hoax],
        [],
        [other],
    ]
    assert reasons(installation)[1][1] == "Spread from an unreliable source to an ordinary one"

    write(installation, update(tables.sources).values(role="ordinary"))
    assert (listed(installation), load_article(installation, other).score) == ([joke, hoax, other], 0.9)


def test_a_joke_that_an_ordinary_source_takes_up_is_queued_though_it_is_unflagged_or_dismissed(installation):
    add_source(installation, "https://spoof.example/", role="satire")
    unflagged, dismissed = (
        add_article(installation, "https://spoof.example/", body=prose(seed), score=score)
        for seed, score in ((1, 0.1), (2, 0.9))
    )
    actions.decide(installation.database, [dismissed], Author(add_user(installation)), Decision(dismiss=True))
    agency_copy = add_story(installation, 3, 0.1)
    for seed, outlet in ((1, "herald"), (2, "herald"), (3, "spoof")):
        add_reprint(installation, seed, outlet, 0.05)
    settle(installation)

    assert set(listed(installation)) == {unflagged, dismissed}
    assert reasons(installation) == [["Spread from a satire source to an ordinary one"]] * 2
    rescore(installation, agency_copy, 0.9)
    settle(installation)
    assert reasons(installation)[0][1] == "Carried by both satire and ordinary sources"


def test_no_outlet_takes_more_than_a_fifth_of_a_page_while_others_wait(installation):
    heavy = [add_story(installation, number, 0.99 - number / 100) for number in range(6)]
    others = [add_at(installation, f"outlet{number}", 0.7 - number / 100) for number in range(8)]
    settle(installation)

    in_turn = [heavy[0], *others[:4], heavy[1], *others[4:], *heavy[2:]]
    assert listed(installation) == [row.article.id for row in walk(installation, limit=3)] == in_turn


def test_a_reviewed_story_waits_for_its_assignee_and_returns_to_everyone_if_they_leave(installation):
    database, one, two = (
        installation.database,
        add_user(installation, "One"),
        add_user(installation, "Two Too"),
    )
    article = add_story(installation, 1)
    actions.decide(database, [article], Author(one), Decision("unsure", assignee_id=two, note="Yours?"))
    settle(installation)
    assert listed(installation, assignee_id=two) == found(installation, 'assignee:"two too"') == [article]
    assert (reasons(installation, q="assignee:two*"), queue.assigned_to(database, two)) == (
        [["Assigned by One"]],
        1,
    )
    assert hand_out(installation, one, QueueScope(), None) is None

    users.change(database, two, disabled=True)
    assert [(row.article.id, row.assignee) for row in walk(installation, assignee_id=0)] == [(article, None)]
    assert hand_out(installation, one, QueueScope(), None).entry.article_id == article

    actions.decide(database, [article], Author(one), Decision("credible", assignee_id=one))
    [row] = walk(installation, state="reviewed")
    assert (listed(installation), row.reviewed_by.name, row.reviewed_at <= now()) == ([], "One", True)


def test_a_search_is_a_queue_of_unreviewed_stories_that_follows_each_action_at_once(installation):
    database, author = installation.database, Author(add_user(installation))
    unscored = add_story(installation, 1, None, title="Der Damm", language="de")
    flagged, reviewed, dismissed = (add_story(installation, seed, title="Damm") for seed in (2, 3, 4))
    add_reprint(installation, 2, "herald", 0.1, title="Damm")
    add_story(installation, 5)
    settle(installation)
    done = [
        *actions.decide(database, [reviewed], author, Decision("credible")),
        *actions.decide(database, [dismissed], author, Decision(dismiss=True)),
    ]

    for _ in ("before the index has caught up", "and after"):
        assert (listed(installation, q="damm"), queue.count(installation, "damm").total) == (
            [flagged, unscored],
            2,
        )
        settle(installation)
    assert reasons(installation, q="damm")[1] == ["Matches the search"]
    assert listed(installation, q="damm", state="reviewed") == [reviewed]
    assert found(installation, "dismissed:true") == [dismissed]
    for action in done:
        undo.take_back(database, action.id, author)
    assert queue.page(installation, QueueScope(q="damm")).total == 4


def test_a_search_with_very_many_hits_still_gives_each_story_once(installation, monkeypatch):
    monkeypatch.setattr(search_window, "WINDOW", 3)
    ids = [add_story(installation, seed, 0.1) for seed in range(7)]
    add_reprint(installation, 0, "herald", 0.05)
    settle(installation)
    first = queue.page(installation, QueueScope(q="seen:1d"))
    user, cursor, handed_out = add_user(installation), None, []
    while step := hand_out(installation, user, QueueScope(q="seen:1d"), cursor):
        handed_out.append(step.entry.article_id)
        cursor = str(step.cursor)

    assert (first.total, first.total_is_exact) == (3, False)
    assert (
        sorted(row.article.id for row in walk(installation, limit=2, q="seen:1d"))
        == sorted(handed_out)
        == ids
    )


@pytest.mark.parametrize("older", [2, 5])
def test_a_search_holds_its_older_hits_however_many_are_of_the_last_day(installation, monkeypatch, older):
    monkeypatch.setattr(search_window, "WINDOW", 3)
    ids = [add_story(installation, seed, 0.1) for seed in range(7)]
    with installation.database.write() as connection:
        aged = update(tables.articles).where(tables.articles.c.id.in_(ids[:older]))
        connection.execute(aged.values(seen=now() - timedelta(days=3)))
    settle(installation)

    assert len(found(installation, "seen:1d")) == 7 - older
    assert sorted(row.article.id for row in walk(installation, limit=2, q="status:scored")) == ids


def test_a_search_with_very_many_hits_begins_with_its_best_and_is_filtered_whole(installation, monkeypatch):
    monkeypatch.setattr(search_window, "WINDOW", 3)
    user, assigned, flagged = (
        add_user(installation),
        add_at(installation, "a", 0.1),
        add_at(installation, "b", 0.9),
    )
    plain = [add_story(installation, seed, 0.1) for seed in range(4)]
    assign_story(installation.database, assigned, user, user)
    settle(installation)

    rows = walk(installation, limit=2, q="seen:1d")
    assert [row.article.id for row in rows] == [flagged, assigned, *plain[::-1]]
    assert listed(installation, q="seen:1d", assignee_id=user) == [assigned]
    assert listed(installation, q="seen:1d", assignee_id=add_user(installation, "Idle")) == []
