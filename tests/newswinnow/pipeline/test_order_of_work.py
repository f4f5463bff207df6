from types import SimpleNamespace

from detector import Status, Verdict
from newswinnow.jobs.store import calls, leases
from newswinnow.pipeline.events import Event, JobKind
from newswinnow.pipeline.tasks.index import Indexing
from newswinnow.pipeline.tasks.score_texts import TextScoring
from tests.support.installation import add_article, add_source, work_off


def test_one_sources_flood_waits_for_the_first_article_of_another(installation):
    flooding = add_source(installation)
    flood = [add_article(installation, flooding) for _ in range(10)]
    single = add_article(installation, "https://herald.example/")

    with installation.database.write() as connection:
        [first_two] = leases.due(connection, JobKind.SCORE, 2, 1)
        assert {job.subject for job in leases.claim(connection, first_two)} == {flood[0], single}


def test_a_new_article_is_indexed_once_with_its_verdict_and_story(one_machine, monkeypatch):
    indexed, index = [], Indexing.run
    monkeypatch.setattr(Indexing, "run", lambda task, ids: indexed.extend(ids) or index(task, ids))
    article_id = add_article(one_machine, score=0.9)

    work_off(one_machine, JobKind.INDEX)
    work_off(one_machine, JobKind.STORY, JobKind.INDEX)

    assert indexed == [article_id]


def test_texts_are_not_scored_further_once_their_request_has_given_up(one_machine):
    with one_machine.database.write() as connection:
        batch_id = calls.add(connection, Event.TEXTS_SENT, {"texts": ["A text."] * 64})
    scored = []

    def score_while_the_request_ends(texts):
        scored.extend(texts)
        with one_machine.database.write() as connection:
            calls.remove(connection, batch_id)
        return [Verdict(Status.PARTIAL, "test-model") for _ in texts]

    engines = SimpleNamespace(detector=SimpleNamespace(score=score_while_the_request_ends))
    TextScoring(one_machine, engines).run([batch_id])

    assert len(scored) == 8
