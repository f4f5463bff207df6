from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import time_machine

from newswinnow.moments import now
from newswinnow.reports import quality
from newswinnow.reviews import dossier
from newswinnow.reviews.queues import queue
from newswinnow.reviews.queues.rounds import hand_out, note_opening
from newswinnow.reviews.queues.scope import QueueScope
from tests.support.deciding import assign_story, record_review
from tests.support.desk import add_story, add_user, prose, settle
from tests.support.installation import add_article


def round_of(installation, user, **scope):
    cursor = None
    while step := hand_out(installation, user, QueueScope(**scope), cursor):
        yield step.entry.article_id
        cursor = str(step.cursor)


def test_analysts_who_start_at_once_get_different_stories_and_none_assigned_to_another(installation):
    *analysts, away = (add_user(installation, f"Analyst {number}") for number in range(4))
    theirs, *free = (add_story(installation, number, 0.9 - number / 100) for number in range(4))
    settle(installation)
    assign_story(installation.database, theirs, away, away)

    with ThreadPoolExecutor(3) as pool:
        given = list(pool.map(lambda user: next(round_of(installation, user)), analysts))

    assert sorted(given) == free
    assert list(round_of(installation, away)) == [theirs]


def test_a_story_shows_who_has_it_open_until_they_move_on_or_stay_away(installation):
    database, one, two = installation.database, add_user(installation, "One"), add_user(installation, "Two")
    first, second = add_story(installation, 1, 0.9), add_story(installation, 2, 0.8)
    settle(installation)

    def readers():
        return [[person.name for person in row.opened_by] for row in queue.page(installation).rows]

    note_opening(database, one, first)
    assert readers() == [["One"], []]
    assert [each.user.name for each in dossier.get(database, first).story.openings] == ["One"]
    note_opening(database, one, second)
    assert readers() == [[], ["One"]]
    assert list(round_of(installation, two)) == [first]
    with time_machine.travel(now() + timedelta(minutes=16)):
        assert readers() == [[], []]
        assert list(round_of(installation, two)) == [first, second]


def test_a_round_meets_every_story_and_the_sample_whether_it_reviews_or_skips_them(installation):
    database, user = installation.database, add_user(installation)
    flagged = [add_story(installation, number, 0.99 - number / 100) for number in range(9)]
    for number in range(5):
        add_story(installation, 100 + number, 0.1)
    settle(installation)
    skipped, met = list(round_of(installation, user, sample=True)), []

    for article in round_of(installation, user, sample=True):
        met.append(article)
        record_review(database, article, user, "credible")

    assert met == skipped
    assert [each for each in met if each in flagged] == flagged
    assert [each in flagged for each in met] == [*[True] * 4, False, *[True] * 4, False, True, *[False] * 3]
    assert quality.measure(database).miss_rate.total == 5


def test_with_nothing_flagged_a_round_goes_on_through_the_sample(installation):
    user, unflagged = add_user(installation), [add_story(installation, number, 0.1) for number in range(3)]
    settle(installation)

    assert sorted(round_of(installation, user, sample=True)) == unflagged


def test_a_round_stays_inside_its_search_and_gives_other_outlets_their_turn(installation):
    user = add_user(installation)
    heavy = [add_story(installation, number, 0.99 - number / 100, title="Dam") for number in range(7)]
    other = add_article(installation, "https://herald.example/", body=prose("other"), title="Dam", score=0.1)
    add_story(installation, "elsewhere", 1, title="Tram")
    settle(installation)

    assert list(round_of(installation, user, q="title:dam")) == [heavy[0], other, *heavy[1:]]
