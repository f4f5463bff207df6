from concurrent.futures import ThreadPoolExecutor

import pytest

from detector import Passage, Status, Verdict
from newswinnow.accounts.edits import Author
from newswinnow.errors import InvalidInput, NotFound
from newswinnow.pipeline.events import JobKind
from newswinnow.reviews import actions, dossier, undo, upkeep
from newswinnow.reviews.queues import queue
from newswinnow.search.rebuilding import reindex
from newswinnow.sources import manage
from tests.support.deciding import assign_story, record_review
from tests.support.desk import add_reprint, add_story, add_user, edit, prose, rescore, settle
from tests.support.installation import add_article, add_source, load_article, work_off
from tests.support.sites import Site


def found(installation, query):
    settle(installation)
    return {hit.id for hit in installation.finder.every(installation.finder.parse(query))}


def test_a_review_marks_the_whole_story_and_the_reprints_to_come(installation):
    database, user = installation.database, add_user(installation)
    first, reprint = add_story(installation, 1), add_reprint(installation, 1, "herald")
    other = add_story(installation, 2)
    settle(installation)

    action = record_review(database, reprint, user, "misleading", " The study\x00 says otherwise. ")
    late = add_reprint(installation, 1, "courier", 0.99)

    assert (action.user.name, action.note) == ("Test Analyst", "The study says otherwise.")
    assert found(installation, "review:misleading") == {first, reprint, late}
    assert [row.article.id for row in queue.page(installation).rows] == [other]
    assert dossier.get(database, late).story.review == action


def add_doctored(installation, outlet, flagged_for_the_claim=True):
    """A reprint of story 1 with a claim added, and a verdict that rests on the claim or on the opening."""
    body = f"{prose(1)}\n\n{prose('claim', 30)}"
    weight = 0.6 if flagged_for_the_claim else 0.1
    passages = (Passage(len(prose(1)) + 2, len(body), weight), Passage(0, 200, 0.7 - weight))
    verdict = Verdict(Status.SCORED, "test-model", 0.8, True, passages=passages)
    return add_article(installation, f"https://{outlet}.example/", body=body, verdict=verdict)


@pytest.mark.parametrize("order", ["original review doctored", "doctored original review"])
@pytest.mark.parametrize(("label", "returns"), [("credible", True), ("satire", True), ("misleading", False)])
def test_a_review_does_not_clear_a_reprint_flagged_for_what_it_adds(installation, order, label, returns):
    database, user = installation.database, add_user(installation)
    for step in order.split():
        if step == "original":
            original = add_story(installation, 1)
        elif step == "doctored":
            doctored = {add_doctored(installation, outlet) for outlet in ("herald", "courier")}
            harmless = add_doctored(installation, "post", flagged_for_the_claim=False)
        else:
            record_review(database, original, user, label)
        settle(installation)

    assert found(installation, f"review:{label}") == {original, harmless} | (set() if returns else doctored)
    assert [(row.article.id, row.articles) for row in queue.page(installation).rows] == returns * [
        (min(doctored), 2)
    ]


def test_a_review_that_stands_again_does_not_clear_such_a_reprint(installation):
    database, user, original = installation.database, add_user(installation), add_story(installation, 1)
    for label in ("credible", "misleading"):
        record_review(database, original, user, label)
    doctored = add_doctored(installation, "herald")
    settle(installation)
    undo.take_back_review(database, original, Author(user))
    assert found(installation, "review:credible") == {original}
    assert [row.article.id for row in queue.page(installation).rows] == [doctored]


def test_a_reprint_that_arrives_during_the_review_takes_it(installation):
    database, user, first = installation.database, add_user(installation), add_story(installation, 1)
    settle(installation)
    reprints = [add_reprint(installation, 1, f"outlet{number}") for number in range(5)]
    with ThreadPoolExecutor(6) as pool:
        placing = pool.map(lambda each: upkeep.update_for(database, [each]), reprints)
        record_review(database, first, user, "misleading")
        list(placing)

    assert found(installation, "review:misleading") == {first, *reprints}


def test_a_review_can_come_before_the_worker(installation):
    first = add_story(installation, 1)
    settle(installation)
    reprint = add_reprint(installation, 1, "herald")
    assert dossier.get(installation.database, reprint).story is None

    record_review(installation.database, reprint, add_user(installation), "satire")

    assert found(installation, "review:satire") == {first, reprint}


def test_undo_goes_back_one_review_and_the_history_keeps_them_all(installation):
    database, article = installation.database, add_story(installation, 1)
    one, two = add_user(installation, "Analyst One"), add_user(installation, "Analyst Two")
    record_review(database, article, one, "unsure")
    record_review(database, article, two, "credible")

    undo.take_back_review(database, article, Author(two))
    assert found(installation, "review:unsure") == {article}
    undo.take_back_review(database, article, Author(two))
    assert load_article(installation, article).review is None
    assert queue.page(installation).total == 1
    with pytest.raises(InvalidInput, match="no review to undo"):
        undo.take_back_review(database, article, Author(two))

    history = dossier.get(database, article).history
    assert [(each.user.id, each.kind, each.label, each.undone) for each in history] == [
        (two, "undo", "unsure", False),
        (two, "undo", "credible", False),
        (two, "review", "credible", True),
        (one, "review", "unsure", True),
    ]
    assert actions.recent(database, 2) + actions.recent(database, before=history[1].id) == history


def test_a_review_survives_a_recrawl_a_correction_a_rescore_and_a_reindex(installation):
    database = installation.database
    with Site() as site:
        source = add_source(installation, site.feed(site.publish([1])))

        def crawl():
            manage.crawl_now(database, [source])
            work_off(installation, JobKind.HARVEST)

        crawl()
        [article] = found(installation, "")
        action = record_review(database, article, add_user(installation), "misleading", "Checked.")
        manage.edit(database, source, body_selector="main")  # which forgets the feed's validators
        crawl()
    edit(installation, article, body=f"{load_article(installation, article).body} Corrected at noon.")
    rescore(installation, article, 0.4)
    settle(installation)
    reindex(installation.database, installation.index)

    assert found(installation, "review:misleading") == found(installation, "") == {article}
    assert dossier.get(database, article).story.review == action
    assert queue.page(installation).rows == []


@pytest.mark.parametrize("taken_out", [0, 1], ids=["the first", "a reprint"])
def test_an_article_taken_out_of_a_reviewed_story_is_back_in_the_queue(installation, taken_out):
    database, user = installation.database, add_user(installation)
    rest = [add_reprint(installation, 1, outlet) for outlet in ("gazette", "herald", "courier")]
    article = rest.pop(taken_out)
    settle(installation)
    review = record_review(database, rest[0], user, "credible")
    assign_story(database, article, user, user)

    actions.separate(database, article, Author(user))
    rescore(installation, article, 0.95)

    assert found(installation, "review:credible") == found(installation, f"story:{rest[0]}") == set(rest)
    [row] = queue.page(installation).rows
    assert (row.article.id, row.articles, row.assignee.id) == (article, 1, user)
    assert [each.kind for each in dossier.get(database, article).history] == ["separate", "assign"]
    left = dossier.get(database, rest[1]).story
    assert (left.review.id, left.assignee, left.articles) == (review.id, None, 2)
    with pytest.raises(InvalidInput, match="of its own already"):
        actions.separate(database, article, Author(user))


def test_an_article_takes_its_own_review_out_of_the_story(installation):
    database, user = installation.database, add_user(installation)
    first, reprint = add_story(installation, 1), add_reprint(installation, 1, "herald")
    settle(installation)
    record_review(database, first, user, "credible")
    record_review(database, reprint, user, "misleading")

    actions.separate(database, reprint, Author(user))
    copy = add_reprint(installation, 1, "herald")

    assert found(installation, "review:credible") == {first}
    assert found(installation, "review:misleading") == {reprint, copy}


def test_bad_reviews_are_refused_and_leave_nothing(installation):
    database, article, user = installation.database, add_story(installation, 1), add_user(installation)
    for values in ({"label": "false"}, {"note": "x" * 2001}, {"version": 2}, {"version": 0}):
        with pytest.raises(InvalidInput):
            record_review(database, article, user, **{"label": "credible"} | values)
    for missing in (0, article + 1, 2**70):
        with pytest.raises(NotFound):
            record_review(database, missing, user, "credible")
        with pytest.raises(NotFound):
            assign_story(database, article, user, missing if missing != article + 1 else 99)
    with pytest.raises(InvalidInput, match="cannot review"):
        assign_story(database, article, user, add_user(installation, "Test Viewer", "viewer"))

    assert dossier.get(database, article).history == []
