"""Saving fact-checks: a repeat updates, and a page may check several claims."""

from dataclasses import replace

from newswinnow.articles.tips import read_tip
from newswinnow.factchecks import desk, exporting
from newswinnow.factchecks.factcheck import FactCheck, Provenance
from newswinnow.factchecks.matching.store import addresses
from newswinnow.factchecks.store import factchecks, saving
from tests.support.installation import add_article

BALLOTS = FactCheck(
    claim="Postal ballots were burnt in a barn outside the capital.",
    rating="False",
    url="https://checker.test/ballots",
    checker="Checker",
    appearances=("https://bugle.test/barn?utm_source=feed",),
)


def save(installation, *arrivals, **options):
    with installation.database.write() as connection:
        saved = saving.save(connection, arrivals, **options)
        return saved, list(factchecks.records(connection, factchecks.EVERY.order_by("id")))


def test_a_repeat_updates_and_erases_nothing(installation):
    first, _ = save(installation, BALLOTS)
    again, _ = save(installation, replace(BALLOTS, url="http://www.checker.test/ballots/"))
    poorer = FactCheck(
        claim=BALLOTS.claim, url=BALLOTS.url, rating="Half-True", appearances=("https://e.test/1",)
    )
    changed, [stored] = save(installation, poorer)

    assert first.added == again.unchanged == changed.updated == [stored.id]
    assert (stored.rating, stored.rating_class, stored.checker) == ("Half-True", "mixed", "Checker")
    listed = [add_article(installation, url=url) for url in ("https://bugle.test/barn", "https://e.test/1")]
    with installation.database.read() as connection:
        assert set(addresses.listed_articles(connection, [stored.id])) == {
            (each, stored.id) for each in listed
        }


def test_a_reworded_claim_is_a_correction_and_another_claim_of_the_page_is_not(installation):
    first, _ = save(installation, BALLOTS)
    reworded = replace(BALLOTS, claim="Postal ballots were burned in a barn outside the capital.")
    saved, stored = save(installation, replace(BALLOTS, claim="Turnout was 140%."), reworded)
    assert saved.updated == first.added
    assert {factcheck.claim for factcheck in stored} == {reworded.claim, "Turnout was 140%."}

    alike = replace(BALLOTS, claim="Postal ballots were found in a barn outside the capital.")
    later_batch, stored = save(installation, alike, named_before=saved.ids)
    assert (len(later_batch.added), len(stored)) == (1, 3)


def test_no_claim_corrects_another_on_a_page_that_lists_many(installation):
    for numbers in (range(11), range(11, 13)):
        _, stored = save(
            installation, *(replace(BALLOTS, claim=f"Turnout in ward {n} was 140%.") for n in numbers)
        )
    assert len(stored) == 13


def test_only_debunked_and_watched_claims_are_worth_queueing(installation):
    save(installation, BALLOTS, FactCheck(claim="Unrated", url="https://checker.test/a"))
    save(installation, FactCheck(claim="Right", rating="True", url="https://checker.test/b"))
    _, stored = save(installation, FactCheck(claim="Watched"), provenance=Provenance.DESK)
    assert {factcheck.claim for factcheck in stored if factcheck.worth_queueing} == {BALLOTS.claim, "Watched"}


def test_a_pasted_tip_is_no_appearance_in_the_desks_claimreview(one_machine):
    tip = add_article(one_machine, url=read_tip("Otters run the harbour.").url)
    own = desk.add(one_machine.database, {"claim": "Otters run the harbour.", "rating": "False"}, tip)
    assert "itemReviewed" not in exporting.claim_review(own, "https://desk.example")
