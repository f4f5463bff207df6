from datetime import timedelta

import pytest

from newswinnow.errors import InvalidInput
from newswinnow.reports import quality
from newswinnow.reviews.queues import queue
from newswinnow.reviews.queues.scope import QueueScope
from tests.support.deciding import assign_story, record_review
from tests.support.desk import add_reprint, add_story, add_user, backdate, edit, rescore, settle


def listed(installation, limit=25, **scope):
    return [row.article.id for row in queue.page(installation, QueueScope(**scope), limit).rows]


def walk(installation, limit=25, **scope):
    rows, cursor = [], None
    while True:
        page = queue.page(installation, QueueScope(**scope), limit, cursor)
        rows += page.rows
        if not (cursor := page.cursor):
            return rows


def test_one_row_for_each_flagged_story_with_its_highest_score_first(installation):
    add_story(installation, 1, 0.2)
    reprint = add_reprint(installation, 1, "herald", 0.7)
    highest = add_story(installation, 2, 0.9)
    unflagged, _unscored = add_story(installation, 3, 0.1), add_story(installation, 4, None)
    settle(installation)

    rows = queue.page(installation).rows
    assert [(row.article.id, row.articles) for row in rows] == [(highest, 1), (reprint, 2)]
    assert rows[1].first_source == "gazette.example"

    rescore(installation, highest, 0.1)
    rescore(installation, unflagged, 0.6)
    settle(installation)
    assert listed(installation) == [reprint, unflagged]

    edit(installation, unflagged, title="Not scored again yet")
    settle(installation)
    assert listed(installation) == [reprint, unflagged]


def test_filters_by_age_assignee_and_state(installation):
    database, user = installation.database, add_user(installation)
    old, new, unflagged = (add_story(installation, score, score) for score in (0.9, 0.8, 0.1))
    backdate(installation, old, timedelta(days=3))
    settle(installation)
    for article in (new, unflagged):
        assign_story(database, article, user, user)

    assert listed(installation, age=timedelta(days=1)) == [new, unflagged]
    assert listed(installation, assignee_id=user) == [new, unflagged]
    assert listed(installation, assignee_id=0) == [old]
    assert queue.page(installation, QueueScope(assignee_id=user)).rows[0].assignee.name == "Test Analyst"

    assign_story(database, unflagged, user, None)
    record_review(database, new, user, "credible")
    record_review(database, old, user, "satire")
    assert listed(installation) == []
    assert [row.review for row in walk(installation, state="reviewed", limit=1)] == ["satire", "credible"]


def test_pages_hold_each_story_once_with_a_stable_sample_mixed_in(installation):
    flagged = [add_story(installation, number, 0.9) for number in range(12)]
    unflagged = [add_story(installation, -number - 100, 0.1) for number in range(10)]
    settle(installation)

    assert [row.article.id for row in walk(installation, limit=5)] == flagged[::-1]
    mixed = walk(installation, limit=5, sample=True)
    assert [row.sampled for row in mixed] == [False, False, False, False, True] * 3 + [True] * 2
    drawn = {row.article.id for row in mixed if row.sampled}
    assert len(drawn) == 5
    assert drawn < set(unflagged)
    assert walk(installation, limit=1, sample=True) == walk(installation, sample=True) == mixed
    for cursor in ("x", "1_2", "nan_1_0", "1_99999999999999999999_0"):
        with pytest.raises(InvalidInput):
            queue.page(installation, cursor=cursor)


def test_precision_and_an_estimate_of_misses_from_the_sample_alone(installation):
    database, user = installation.database, add_user(installation)
    assert quality.measure(database).precision is quality.measure(database).missed is None
    flagged = [add_story(installation, number, 0.9) for number in range(5)]
    unflagged = [add_story(installation, 100 + number, 0.1) for number in range(25)]
    settle(installation)
    for article, label in zip(flagged, ["misleading"] * 3 + ["satire", "unsure"], strict=True):
        record_review(database, article, user, label)
    record_review(database, unflagged[0], user, "misleading")  # sought out, not drawn
    drawn = listed(installation, sample=True, limit=4)
    for article, label in zip(drawn, ["misleading"] + ["credible"] * 3, strict=True):
        record_review(database, article, user, label)
    rescore(installation, flagged[0], 0.1)
    settle(installation)

    measured = quality.measure(database)
    assert (measured.precision.hits, measured.precision.total) == (3, 4)
    assert (measured.miss_rate.hits, measured.miss_rate.total, measured.unflagged) == (1, 4, 25)
    assert measured.missed == quality.Estimate(2 + 5, 2 + 1, 2 + 14)
    assert measured.reviews == {"misleading": 5, "credible": 3, "satire": 1, "unsure": 1}
