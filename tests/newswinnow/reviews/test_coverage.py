"""A review covers the text that was read and true reprints of it, and can be taken back exactly."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from newswinnow.accounts.edits import Author
from newswinnow.articles.document import Route
from newswinnow.errors import Conflict, StaleWrite
from newswinnow.moments import now
from newswinnow.reviews import actions, corpus, dossier, undo
from newswinnow.reviews.actions import Decision
from newswinnow.reviews.queues import queue
from newswinnow.storage import tables
from tests.support.deciding import assign_story, record_review
from tests.support.desk import add_reprint, add_story, add_user, edit, prose, rescore, settle
from tests.support.installation import add_article, load_article


def labels(installation, *article_ids):
    return [load_article(installation, each).review for each in article_ids]


def stories_among(installation, *article_ids):
    return len({load_article(installation, each).story_id for each in article_ids})


def words(text, count):
    return " ".join(text.split()[:count])


def test_a_write_on_a_changed_story_says_who_did_what_and_an_undo_takes_only_its_own(installation):
    database, article = installation.database, add_story(installation, 1)
    one, two = add_user(installation, "One"), add_user(installation, "Two")
    seen = {"last_action": dossier.get(database, article).last_action}
    [first] = actions.decide(database, [article], Author(one, seen), Decision("credible"))

    for decision in (Decision("misleading"), Decision(assignee_id=two), Decision(dismiss=True)):
        with pytest.raises(StaleWrite, match=r"One marked it credible \d+ seconds? ago") as refusal:
            actions.decide(database, [article], Author(two, seen), decision)
    actions.decide(database, [article], Author(two, refusal.value.current), Decision("misleading"))
    undo.take_back(database, first.id, Author(one))

    assert labels(installation, article) == ["misleading"]
    with pytest.raises(Conflict, match="taken back already"):
        undo.take_back(database, first.id, Author(two))
    with pytest.raises(Conflict, match=r"taken back already\. Two marked it misleading"):
        undo.take_back_review(database, article, Author(one))


def test_the_review_of_a_short_copy_splits_the_story_on_record_and_its_undo_restores_all(installation):
    database, user, text = installation.database, add_user(installation), prose(1, 400)
    bodies = [text] * 4 + [words(text, 220)] * 2
    ids = [
        add_article(installation, f"https://outlet{number}.example/", body=body, score=0.9)
        for number, body in enumerate(bodies)
    ]
    settle(installation)
    record_review(database, ids[-1], user, "misleading")
    assert labels(installation, *ids) == [None] * 4 + ["misleading"] * 2
    assert [each.kind for each in dossier.get(database, ids[0]).history] == ["split"]
    undo.take_back_review(database, ids[-1], Author(user))
    record_review(database, ids[0], user, "misleading")
    before = dossier.get(database, ids[0]).story

    unsure = record_review(database, ids[-1], user, "unsure")
    assert labels(installation, *ids) == ["misleading"] * 4 + ["unsure"] * 2
    undo.take_back(database, unsure.id, Author(user))

    assert (before.articles, labels(installation, *ids)) == (6, ["misleading"] * 6)
    assert dossier.get(database, ids[0]).story == before


@pytest.mark.parametrize("reprints", [0, 1])
@pytest.mark.parametrize(
    "rewritten", [prose(2), f"{prose(1)}\n\n{prose('claim', 20)}"], ids=["all", "a claim"]
)
def test_a_cleared_article_that_is_rewritten_and_flagged_returns_with_its_diff(
    installation, rewritten, reprints
):
    database, article = installation.database, add_story(installation, 1, 0.1)
    others = [add_reprint(installation, 1, "herald", 0.1) for _ in range(reprints)]
    settle(installation)
    record_review(database, article, add_user(installation), "credible")
    for body in (f"{prose(1)} Updated.", rewritten):
        edit(installation, article, body=body)
        settle(installation)
    rescore(installation, article, 0.9)
    settle(installation)

    [row] = queue.page(installation).rows
    assert (row.article.id, row.reasons[0].words) == (article, "Edited since it was marked credible")
    assert labels(installation, article, *others) == [None, *["credible"] * reprints]
    diff = dossier.get(database, article).since_review
    assert (diff.old, diff.new) == (1, 3)


def test_a_new_headline_ends_a_review_that_cleared_the_article(installation):
    database, author = installation.database, Author(add_user(installation))
    cleared, hoax = (add_story(installation, seed, 0.1, title="The water is not toxic") for seed in (1, 2))
    record_review(database, cleared, author.user_id, "credible")
    record_review(database, hoax, author.user_id, "misleading")
    steady, late = (add_reprint(installation, 1, outlet, 0.1) for outlet in ("herald", "courier"))
    edit(installation, cleared, title="The Water Is Not Toxic!")
    settle(installation)
    assert labels(installation, cleared, late) == ["credible"] * 2

    for each in (cleared, late, hoax):
        edit(installation, each, title="The water is toxic")
        settle(installation)
    assert labels(installation, cleared, late, steady, hoax) == [None, None, "credible", "misleading"]
    assert {row.article.id: row.reasons[0].words for row in queue.page(installation).rows} == dict.fromkeys(
        (cleared, late), "Edited since it was marked credible"
    )
    assert "removed" in [change.kind for change in dossier.get(database, cleared).since_review.title]

    actions.join(database, late, steady, author)
    assert labels(installation, cleared, late) == [None, "credible"]


def test_a_join_does_not_revive_a_review_that_an_edit_has_ended(installation):
    database, author = installation.database, Author(add_user(installation))
    edited, other = (add_story(installation, seed) for seed in (1, 2))
    record_review(database, edited, author.user_id, "credible")
    edit(installation, edited, title="A cure")
    settle(installation)

    with pytest.raises(Conflict, match="“A cure” was edited since it was marked credible"):
        actions.join(database, other, edited, author)


@pytest.mark.parametrize("rewrite", [{"title": "A cure at last"}, {"body": prose(2)}], ids=["title", "body"])
def test_a_dismissed_story_returns_when_it_is_rewritten_and_flagged(installation, rewrite):
    database, author = installation.database, Author(add_user(installation))
    article = add_story(installation, 1)

    def reasons_after(score, **changes):
        if changes:
            edit(installation, article, **changes)
        rescore(installation, article, score)
        settle(installation)
        return [row.reasons[0].words for row in queue.page(installation).rows]

    actions.decide(database, [article], author, Decision(dismiss=True))
    assert reasons_after(0.9, body=f"{prose(1)} Updated.") == reasons_after(0.1, **rewrite) == []
    assert reasons_after(0.9) == ["Edited since it was dismissed"]
    assert dossier.get(database, article).since_dismissal.old == 1

    actions.decide(database, [article], author, Decision(dismiss=True, version=2))  # from an old page
    assert reasons_after(0.9) == ["Edited since it was dismissed"]
    actions.decide(database, [article], author, Decision(dismiss=True))
    assert reasons_after(0.9) == []


def test_a_text_that_is_extracted_again_keeps_its_review_until_its_publisher_edits_it(installation):
    database, article = installation.database, add_story(installation, 1)
    reprint = add_reprint(installation, 1, "herald")
    settle(installation)
    record_review(database, article, add_user(installation), "credible")
    for each in (reprint, article):
        edit(installation, each, Route.REEXTRACTED, body=f"{prose(1)}\n\n{prose(f'missed {each}', 400)}")
        rescore(installation, each, 0.9)
        settle(installation)
    assert (labels(installation, article, reprint), queue.page(installation).rows) == (["credible"] * 2, [])
    assert dossier.get(database, article).since_review is None

    edit(installation, article, body=prose(2))
    edit(installation, article, Route.REEXTRACTED, body=prose(2, 240))
    settle(installation)
    [row] = queue.page(installation).rows
    assert (row.article.id, row.reasons[0].words) == (article, "Edited since it was marked credible")


@pytest.mark.parametrize("hoax_first", [True, False])
@pytest.mark.parametrize(
    "check",
    [
        f"{prose('intro', 40)}\n\n{words(prose(1), 170)}\n\n{prose('analysis', 160)}",
        f"It says: “{words(prose(1), 170)}”\n\n{prose('analysis', 60)}",
    ],
    ids=["a block quotation", "quotation marks"],
)
def test_a_fact_check_shares_no_story_with_the_hoax_that_it_quotes(installation, check, hoax_first):
    bodies = [prose(1), check] if hoax_first else [check, prose(1)]
    ids = [
        add_article(installation, f"https://outlet{n}.example/", body=body) for n, body in enumerate(bodies)
    ]
    settle(installation)

    assert stories_among(installation, *ids) == 2


def test_the_full_text_joins_its_shortened_reprint_if_its_date_shows_that_it_came_first(installation):
    def add(outlet, length, days):
        published = (now() - timedelta(days=days)).isoformat()
        body = words(prose(1, 400), length)
        return add_article(installation, f"https://{outlet}.example/", body=body, published=published)

    ids = add("herald", 220, days=1), add("gazette", 400, days=2)
    settle(installation)

    assert stories_among(installation, *ids) == 1


def test_stories_joined_by_hand_share_a_review_until_the_join_is_taken_back(installation):
    database, author = installation.database, Author(add_user(installation))
    first, translation, third = (add_story(installation, seed) for seed in (1, 2, 3))
    settle(installation)
    for article, label in ((first, "misleading"), (third, "credible")):
        record_review(database, article, author.user_id, label)

    joined = actions.join(database, translation, first, author)
    late = add_reprint(installation, 2, "herald")
    settle(installation)
    assert labels(installation, first, translation, late) == ["misleading"] * 3
    for other, problem in ((late, "one story already"), (third, "make the reviews agree")):
        with pytest.raises(Conflict, match=problem):
            actions.join(database, first, other, author)

    undo.take_back(database, joined.id, author)
    assert labels(installation, first, translation, late) == ["misleading", None, None]
    assert [(row.article.id, row.articles) for row in queue.page(installation).rows] == [(translation, 2)]


def test_many_stories_are_dismissed_or_reviewed_as_one_action_with_one_undo(installation):
    database, author = installation.database, Author(add_user(installation))
    ids = [add_story(installation, seed) for seed in range(3)]
    reprint = add_reprint(installation, 0, "herald")
    settle(installation)
    before = [row.cursor for row in queue.page(installation).rows]

    for decision, taught in ((Decision(dismiss=True), 0), (Decision("misleading", note="A series."), 3)):
        done = actions.decide(database, [*ids, reprint], author, decision)
        assert (len(done), queue.page(installation).rows) == (3, [])
        assert (len(list(corpus.as_jsonl(database))), any(labels(installation, *ids))) == (
            taught,
            bool(taught),
        )
        assert actions.recent_batches(database, 1, None) == [(done[0], 3)]
        undo.take_back(database, done[1].id, author)
        assert [row.cursor for row in queue.page(installation).rows] == before


def test_a_review_from_a_list_does_not_cover_what_was_rewritten_since_the_list_was_shown(installation):
    article, read_at = add_story(installation, 1), now()
    edit(installation, article, body=prose(2))
    settle(installation)

    decision = Decision("credible", read_at=read_at)
    actions.decide(installation.database, [article], Author(add_user(installation)), decision)

    assert [row.article.id for row in queue.page(installation).rows] == [article]


def test_what_is_reviewed_or_assigned_is_kept_as_evidence_with_its_reprints(installation):
    database, user = installation.database, add_user(installation)
    reviewed, assigned, dismissed = (add_story(installation, seed, 0.1) for seed in range(3))
    record_review(database, reviewed, user, "credible")
    assign_story(database, assigned, user, user)
    actions.decide(database, [dismissed], Author(user), Decision(dismiss=True))
    reprint = add_reprint(installation, 0, "herald", 0.1)
    settle(installation)

    with database.read() as connection:
        kept = select(tables.articles.c.id).where(tables.articles.c.kept_since.is_not(None))
        assert set(connection.scalars(kept)) == {reviewed, assigned, reprint}
