from datetime import timedelta

from sqlalchemy import update

from newswinnow.moments import now
from newswinnow.reports import workload
from newswinnow.storage.tables import stories
from tests.support.deciding import record_review
from tests.support.desk import add_story, add_user, settle, write


def test_reviews_are_counted_for_each_person_with_their_waits_and_the_backlog(installation):
    database = installation.database
    first, second = add_user(installation), add_user(installation, "Test Colleague")
    ids = [add_story(installation, seed) for seed in range(6)]
    unflagged = add_story(installation, "unflagged", score=0.1)
    settle(installation)
    for article, user, label in [
        (ids[0], second, "unsure"),
        (ids[0], first, "misleading"),
        (ids[1], first, "credible"),
        (ids[2], second, "misleading"),
        (unflagged, first, "credible"),
    ]:
        record_review(database, article, user, label)
    for story, hours in zip(ids, (1, 2, 9, 3, 30, 200), strict=True):
        queued = update(stories).where(stories.c.id == story)
        write(installation, queued.values(queued_at=now() - timedelta(hours=hours)))

    found = workload.measure(database)
    assert [(each.name, each.reviews, each.labels["credible"]) for each in found.reviewers] == [
        ("Test Analyst", 3, 2),
        ("Test Colleague", 2, 0),
    ]
    time = found.time_to_review
    assert time.stories == 3
    assert [round(each / 3600) for each in (time.median_seconds, time.nine_in_ten_seconds)] == [2, 9]
    assert (found.backlog.stories, found.backlog.older_than) == (3, {"day": 2, "week": 1, "month": 0})
