"""What a match puts in the queue and the index, and what an analyst can say of it."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.claims import Stance
from newswinnow.accounts.edits import Author
from newswinnow.articles.store import retention
from newswinnow.errors import NotFound, StaleWrite
from newswinnow.factchecks.factcheck import Provenance, StoredFactCheck
from newswinnow.factchecks.matching.match import MatchDecision, is_debunked, standing_stance
from newswinnow.factchecks.matching.repetition import repetition_of
from newswinnow.factchecks.matching.stored_articles import matches_of, suggestions
from newswinnow.factchecks.ratings import RatingClass
from newswinnow.factchecks.store import saving
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.reviews import actions
from newswinnow.reviews.match_decisions import decide
from newswinnow.sources import manage
from newswinnow.storage import tables
from tests.support.desk import add_user, edit
from tests.support.installation import add_article, load_article, work_off
from tests.support.matching import (
    CHECK_URL,
    CLAIM,
    DEBUNK,
    HOAX,
    SPANISH_HOAX,
    add_factcheck,
    add_hoax,
    found,
    match_all,
    queued,
)
from tests.support.sites import story

RESEMBLES = "Resembles a claim that Example Checks rated False"


def test_only_articles_that_repeat_a_false_claim_are_queued_in_any_language_at_any_score(matching):
    check = add_factcheck(matching)
    hoax, spanish = add_hoax(matching), add_hoax(matching, "diario", SPANISH_HOAX, score=None)
    debunk, _ = add_hoax(matching, "herald", DEBUNK), add_article(matching, score=0.1)
    match_all(matching)

    assert queued(matching) == {hoax: RESEMBLES, spanish: RESEMBLES}
    assert found(matching, "debunked:true") == found(matching, f"repeats:{check}") == {hoax, spanish}
    assert found(matching, f"factcheck:{check}") == {hoax, spanish, debunk}
    [match] = matches_of(matching.database, hoax)
    assert match.passage == HOAX["body"][match.start : match.end] == CLAIM
    assert [each.stance for each in matches_of(matching.database, debunk)] == [Stance.DISPUTES]
    with matching.database.read() as connection:
        kept = connection.execute(tables.articles.select().where(tables.articles.c.kept_since.is_not(None)))
        assert {row.id for row in kept} == {hoax, spanish, debunk}


def test_the_queue_follows_a_rating_and_a_withdrawal_without_the_encoder(matching):
    check, hoax = add_factcheck(matching, rating="True"), add_hoax(matching)
    match_all(matching)
    assert (queued(matching), found(matching, f"factcheck:{check}")) == ({}, {hoax})

    matching.settings.matching = False
    add_factcheck(matching, rating="Half true")
    match_all(matching)
    assert queued(matching) == {hoax: "Resembles a claim that Example Checks rated Half true"}

    with matching.database.write() as connection:
        saving.set_withdrawn(connection, [check], True)
    match_all(matching)
    assert queued(matching) == {}
    assert found(matching, f"factcheck:{check} OR debunked:true") == set()
    assert matches_of(matching.database, hoax) == []


def test_a_watched_claim_queues_and_a_checkers_own_pages_never_do(matching):
    add_factcheck(matching, Provenance.DESK, rating=None, url=None, checker=None)
    add_factcheck(matching, claim="The Kingsmere theatre is to become a casino.")
    own_page = add_hoax(matching, "checker", url=CHECK_URL)
    hoax, of_checker = add_hoax(matching), add_hoax(matching, "verifica", SPANISH_HOAX)
    match_all(matching)
    assert found(matching, "debunked:true") == {hoax, of_checker}

    manage.edit(matching.database, load_article(matching, of_checker).source_id, role="fact-checker")
    match_all(matching)
    assert found(matching, "debunked:true") == {hoax}
    assert list(queued(matching).values()) == ["Resembles a claim that the desk watches"]
    assert [each.stance for each in matches_of(matching.database, own_page)] == [Stance.UNCLEAR]


def test_a_listed_appearance_matches_under_any_spelling_of_its_address(matching_here):
    listed = add_article(matching_here, url="https://gazette.example/news/1")
    add_factcheck(matching_here, appearances=("http://www.gazette.example/news/1/?utm_source=feed",))
    match_all(matching_here)
    assert [each.listed for each in matches_of(matching_here.database, listed)] == [True]


def test_each_version_is_matched_and_decisions_survive_that(matching):
    check, analyst = add_factcheck(matching), Author(add_user(matching))
    rejected, corrected = add_hoax(matching), add_hoax(matching, "diario", SPANISH_HOAX)
    confirmed = add_hoax(matching, "herald", DEBUNK)
    match_all(matching)
    decide(matching.database, rejected, check, MatchDecision.REJECTED, analyst)
    decide(matching.database, confirmed, check, MatchDecision.REPEATS, analyst)
    assert queued(matching) == {corrected: RESEMBLES, confirmed: RESEMBLES.replace("Resembles", "Repeats")}

    edit(matching, rejected, body=HOAX["body"] + "\n\nThe police were told.")
    for article in (confirmed, corrected):
        edit(matching, article, title="Library reopens", body=f"The library reopens in {article} days.")
    match_all(matching)
    assert found(matching, f"factcheck:{check}") == found(matching, "debunked:true") == {confirmed}
    [kept] = matches_of(matching.database, confirmed)
    assert (kept.version, kept.decided_by) == (1, "Test Analyst")
    with matching.database.read() as connection:
        assert retention.expired(connection, now() + timedelta(days=1)) == [corrected]

    for article in (confirmed, rejected):
        decide(matching.database, article, check, None, analyst)
    match_all(matching)
    assert queued(matching) == {rejected: RESEMBLES}


def test_a_decision_on_what_has_changed_meanwhile_is_refused(matching_here):
    database, check, hoax = matching_here.database, add_factcheck(matching_here), add_hoax(matching_here)
    first, second = add_user(matching_here, "First Analyst"), add_user(matching_here, "Second Analyst")
    match_all(matching_here)
    seen = matches_of(database, hoax)[0].basis
    edit(matching_here, hoax, body=CLAIM.replace("were", "have been"))
    match_all(matching_here)
    with pytest.raises(StaleWrite, match="passage has changed"):
        decide(database, hoax, check, MatchDecision.REPEATS, Author(first, seen))

    seen = matches_of(database, hoax)[0].basis
    decide(database, hoax, check, MatchDecision.REJECTED, Author(first, seen))
    with pytest.raises(StaleWrite, match="First Analyst rejected this match"):
        decide(database, hoax, check, MatchDecision.REPEATS, Author(second, seen))
    assert (
        decide(database, hoax, check, MatchDecision.REJECTED, Author(second, seen)).decided_by
        == "First Analyst"
    )
    with pytest.raises(NotFound):
        decide(database, hoax, check + 1, None, Author(first))


def test_a_decision_for_the_whole_story_spares_a_colleagues(matching):
    check, first, second = add_factcheck(matching), *(Author(add_user(matching, name)) for name in "AB")
    body = f"{CLAIM}\n\n{story(1).paragraphs[0]}"
    one, _, confirmed = (add_hoax(matching, outlet, body=body) for outlet in ("gazette", "post", "herald"))
    apart = add_hoax(matching, "diario", SPANISH_HOAX)
    match_all(matching)
    decide(matching.database, confirmed, check, MatchDecision.REPEATS, second)
    decide(matching.database, one, check, MatchDecision.REJECTED, first, whole_story=True)
    match_all(matching)
    assert found(matching, "debunked:true") == {confirmed, apart}


def test_a_factcheck_knows_who_repeated_it_and_who_did_so_afterwards(matching_here):
    check = add_factcheck(matching_here, date="2024-05-10")
    add_hoax(matching_here, "diario", SPANISH_HOAX, published="2024-05-12")
    add_hoax(matching_here, published="2024-05-01")
    later = add_hoax(matching_here, published="2024-06-01", body=CLAIM)
    add_hoax(matching_here, "post", published="2024-05-10T18:00:00+00:00")
    add_hoax(matching_here, "undated")
    add_hoax(matching_here, "herald", DEBUNK)
    match_all(matching_here)

    repeats = repetition_of(matching_here.database, check)
    assert [(each.first.source, each.articles, each.articles_after) for each in repeats.outlets] == [
        ("gazette.example", 2, 1),
        ("post.example", 1, 0),
        ("diario.example", 1, 1),
        ("undated.example", 1, 0),
    ]
    assert repeats.outlets[0].first_after.id == later
    assert (repeats.articles, repeats.languages, repeats.disputing) == (5, {"en": 4, "es": 1}, 1)


def test_a_translation_is_suggested_on_both_pages_until_it_is_joined(matching):
    def suggested(article):
        return [
            each.article.id
            for each in suggestions(matching.database, load_article(matching, article).story_id)
        ]

    hoax, _ = add_hoax(matching, body=CLAIM), add_article(matching)
    match_all(matching)
    spanish = add_hoax(matching, "diario", SPANISH_HOAX)
    work_off(matching, JobKind.MATCH)  # before it has a story
    match_all(matching)
    assert (suggested(hoax), suggested(spanish)) == ([spanish], [hoax])

    actions.join(matching.database, hoax, spanish, Author(add_user(matching)))
    assert suggested(hoax) == suggested(spanish) == []


@given(
    st.sampled_from(Stance),
    st.sampled_from(RatingClass),
    st.booleans(),
    st.booleans(),
    st.none() | st.sampled_from(MatchDecision),
)
def test_nothing_is_debunked_that_a_checker_a_rating_or_an_analyst_speaks_against(
    stance, rating, withdrawn, by_checker, decision
):
    times = {"added_at": now(), "changed_at": now()}
    check = StoredFactCheck(
        id=1,
        claim=CLAIM,
        rating="Any",
        rating_class=rating,
        provenance=Provenance.IMPORT,
        withdrawn=withdrawn,
        **times,
    )
    if is_debunked(standing_stance(stance, check, by_checker, decision), check):
        assert rating in ("false", "mixed")
        assert not withdrawn
        assert decision == "repeats" or (not decision and stance == "repeats" and not by_checker)
