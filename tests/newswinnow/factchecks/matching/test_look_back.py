"""New fact-checks and stored articles find each other, at a bounded cost."""

from collections import Counter
from datetime import timedelta

import pytest

from detector.claims import Matcher
from detector.errors import DetectorError, DeviceFailure
from newswinnow.articles.store import retention
from newswinnow.errors import Unavailable
from newswinnow.factchecks.factcheck import FactCheck, Provenance
from newswinnow.factchecks.matching import backfill, look_back, neighbours
from newswinnow.factchecks.matching.backfill import VectorBackfill
from newswinnow.factchecks.matching.engine import MatchingEngine, load_engine
from newswinnow.factchecks.matching.store import article_vectors
from newswinnow.factchecks.matching.stored_articles import match_articles
from newswinnow.factchecks.store import saving
from newswinnow.jobs.job import Priority
from newswinnow.jobs.store import backlog, leases
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.match import ArticleMatching, ClaimMatching
from newswinnow.storage import tables
from tests.support.desk import backdate
from tests.support.installation import add_article, work_off
from tests.support.matching import CLAIM, SPANISH_HOAX, add_factcheck, add_hoax, found, match_all
from tests.support.sites import story


@pytest.fixture
def times_matched(monkeypatch):
    counted, run = Counter(), ArticleMatching.run
    monkeypatch.setattr(ArticleMatching, "run", lambda task, ids: counted.update(ids) or run(task, ids))
    return counted


@pytest.fixture
def large_archive(monkeypatch):
    """Makes a handful of articles too many to match them all again."""
    monkeypatch.setattr(look_back, "FEW_ARTICLES", 0)
    monkeypatch.setattr(look_back, "FIRST_DEPTH", 1)
    monkeypatch.setattr(neighbours, "SHARD", 3)


def test_a_new_claim_picks_its_articles_by_meaning_words_and_address(matching, large_archive, times_matched):
    others = [add_article(matching, body=story(number).paragraphs[0]) for number in range(4)]
    old, listed = add_hoax(matching, "old"), add_article(matching, url="https://gazette.example/listed")
    for article in (old, listed):
        backdate(matching, article, timedelta(days=91))
    spanish = add_hoax(matching, "diario", SPANISH_HOAX)
    buried = add_hoax(matching, title="Notes from the week", body=f"{story(9).paragraphs[0]}\n\n{CLAIM}")
    copies = [add_hoax(matching, f"outlet-{number}") for number in range(5)]
    match_all(matching)

    check = add_factcheck(matching, appearances=("https://gazette.example/listed",))
    match_all(matching)

    assert found(matching, f"factcheck:{check}") == {spanish, buried, listed, *copies}
    assert {times_matched[each] for each in (*others, old)} == {1}
    assert max(times_matched.values()) == 2


def test_an_import_matches_each_article_once_more_and_behind_new_ones(
    matching_here, monkeypatch, times_matched
):
    monkeypatch.setattr(ClaimMatching, "batch", 2)
    stored = [add_hoax(matching_here), add_article(matching_here)]
    match_all(matching_here)
    for number in range(6):
        add_factcheck(
            matching_here, claim=f"Comet {number} will hit the moon.", url=f"https://c.example/{number}"
        )
    add_factcheck(matching_here)
    with matching_here.database.read() as connection:
        assert backlog.backlog(connection, JobKind.MATCH).waiting == 0

    work_off(matching_here, JobKind.FACTCHECK)
    live = add_article(matching_here)
    with matching_here.database.read() as connection:
        [[first]] = leases.due(connection, JobKind.MATCH, 1, 1)
        assert connection.execute(tables.jobs.select().where(tables.jobs.c.id == first)).one().subject == live
    match_all(matching_here)

    assert times_matched == {**dict.fromkeys(stored, 2), live: 1}
    assert found(matching_here, "debunked:true") == {stored[0]}


def test_the_desks_claim_finds_its_articles_ahead_of_an_imports(matching):
    add_article(matching)
    hoax = add_hoax(matching)
    match_all(matching)
    add_factcheck(matching, claim="A comet will hit the moon.", url="https://c.example/comet")
    work_off(matching, JobKind.FACTCHECK)

    add_factcheck(matching, Provenance.DESK)
    work_off(matching, JobKind.FACTCHECK)
    with matching.database.read() as connection:
        waiting = tables.jobs.select().where(tables.jobs.c.kind == JobKind.MATCH).order_by("priority", "id")
        first, second = connection.execute(waiting)
    assert first.subject == hoax
    assert Priority.LAST_TURN < first.priority < second.priority


def test_a_claim_that_comes_while_an_article_is_being_matched_is_not_missed(matching, monkeypatch):
    hoax, compare = add_hoax(matching), MatchingEngine.compare

    def compare_while_another_worker_takes_a_claim_in(engine, texts):
        monkeypatch.setattr(MatchingEngine, "compare", compare)
        comparison = compare(engine, texts)
        add_factcheck(matching)
        work_off(matching, JobKind.FACTCHECK)
        return comparison

    monkeypatch.setattr(MatchingEngine, "compare", compare_while_another_worker_takes_a_claim_in)
    match_all(matching)
    assert found(matching, "debunked:true") == {hoax}


def test_a_corrected_claim_loses_the_matches_of_its_old_wording(matching_here, large_archive):
    check, hoax = add_factcheck(matching_here), add_hoax(matching_here)
    backdate(matching_here, hoax, timedelta(days=200))
    work_off(matching_here, JobKind.FACTCHECK)
    match_all(matching_here)
    assert found(matching_here, "debunked:true") == {hoax}

    with matching_here.database.write() as connection:
        saving.rewrite(connection, {check: FactCheck(claim="A comet will hit the moon.", rating="False")})
    match_all(matching_here)
    assert found(matching_here, "debunked:true") == set()


def test_what_was_stored_without_matching_gets_its_vectors_newest_first(matching, monkeypatch, times_matched):
    matching.settings.matching = False
    add_factcheck(matching)
    hoaxes = [add_hoax(matching, outlet) for outlet in ("gazette", "post", "herald")]
    match_all(matching)
    matching.settings.matching = True
    monkeypatch.setattr(backfill, "ARTICLES_AT_ONCE", 2)

    step = VectorBackfill(matching.database)
    step()
    step()  # which adds nothing while the first ones wait
    match_all(matching)
    assert found(matching, "debunked:true") == set(hoaxes[1:])
    step()
    match_all(matching)
    assert found(matching, "debunked:true") == set(hoaxes)

    times_matched.clear()
    VectorBackfill(matching.database)()
    match_all(matching)
    assert not times_matched


def test_a_workers_index_follows_what_others_add_and_delete(matching):
    first, second = (load_engine(matching.database, matching.settings) for _ in range(2))
    gone, kept = add_hoax(matching), add_hoax(matching, "post")
    match_articles(first, [gone])
    match_articles(second, [kept])
    with matching.database.write() as connection:
        vector = article_vectors.load(connection, [gone])[gone]
        retention.delete_articles(connection, [gone])
    first.catch_up()
    assert [each.id for each in first.neighbours.nearest(vector, 5, 0.9)] == [kept]


def test_a_device_that_fails_while_matching_is_not_waited_for(matching_here, monkeypatch):
    def fail(*_, **__):
        raise DeviceFailure("The device cuda:0 has too little free memory.")

    engine = load_engine(matching_here.database, matching_here.settings)
    monkeypatch.setattr(Matcher, "match", fail)
    with pytest.raises(DeviceFailure):
        engine.compare([])
    monkeypatch.setattr(Matcher, "load", fail)
    with pytest.raises(Unavailable):
        load_engine(matching_here.database, matching_here.settings)


def test_jobs_wait_while_the_encoder_cannot_be_had(matching_here, monkeypatch):
    def refuse(**_):
        raise DetectorError("The encoder could not be downloaded.")

    add_factcheck(matching_here)
    add_hoax(matching_here)
    monkeypatch.setattr(Matcher, "load", refuse)
    work_off(matching_here, JobKind.FACTCHECK)
    with pytest.raises(Unavailable, match="could not be downloaded"):
        work_off(matching_here, JobKind.MATCH)
    with matching_here.database.read() as connection:
        jobs = connection.execute(tables.jobs.select().where(tables.jobs.c.kind.in_(["match", "factcheck"])))
        assert [(job.state, job.attempts) for job in jobs] == [("waiting", 0)] * 2
