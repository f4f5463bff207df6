import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from detector import DeviceFailure
from newswinnow.errors import Unavailable
from newswinnow.jobs.job import MAX_ATTEMPTS, SUSPECT_ATTEMPTS, Ending, JobState, Priority
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import backlog, dispatches, leases
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.queues import new_worker
from newswinnow.pipeline.tasks.score import Scoring
from newswinnow.reports import status
from newswinnow.sources.store.hosts import SharedLedger
from newswinnow.storage import tables


class Table:
    def __init__(self, database):
        self.database = database

    def __call__(self, function, *arguments, **options):
        with self.database.write() as connection:
            return function(connection, *arguments, **options)

    def claim(self, batch=10):
        return [job for ids in self(leases.due, JobKind.SCORE, batch, 1) for job in self(leases.claim, ids)]

    def let_time_pass(self, ago=timedelta(seconds=1)):
        passed = update(tables.jobs).where(tables.jobs.c.due_at.is_not(None)).values(due_at=now() - ago)
        self(lambda connection: connection.execute(passed))

    def rows(self):
        return self(
            lambda connection: connection.execute(select(tables.jobs).order_by(tables.jobs.c.subject)).all()
        )


@pytest.fixture
def table(installation):
    return Table(installation.database)


class Failing:
    kind, fatal = JobKind.SCORE, Scoring.fatal

    def __init__(self, error):
        self.error = error

    def run(self, subjects):
        raise self.error


class Succeeding:
    kind = JobKind.SCORE

    def run(self, subjects):
        return {}


def test_each_job_goes_to_one_of_many_claimants(table):
    table(leases.enqueue, JobKind.SCORE, range(40))
    table(leases.enqueue, JobKind.SCORE, range(40))
    (ids,) = table(leases.due, JobKind.SCORE, 100, 1)
    with ThreadPoolExecutor(6) as pool:
        claims = list(pool.map(lambda _: table(leases.claim, ids), range(6)))
    assert sorted(job.subject for claim in claims for job in claim) == list(range(40))


def test_new_articles_go_before_background_work(table):
    table(leases.enqueue, JobKind.SCORE, [1, 2], Priority.BACKGROUND)
    table(leases.enqueue, JobKind.SCORE, [3, 2])
    table(leases.enqueue, JobKind.SCORE, [3], Priority.BACKGROUND)
    assert [table.claim(1)[0].subject for _ in range(3)] == [2, 3, 1]


def test_a_lease_that_ran_out_passes_on_and_its_old_holder_changes_nothing(table):
    table(leases.enqueue, JobKind.SCORE, [1])
    first = table.claim()
    assert table.claim() == []
    table.let_time_pass()
    second = table.claim()
    table(leases.finish, first, Ending())
    assert [(row.state, row.attempts) for row in table.rows()] == [(JobState.RUNNING, 2)]
    table(leases.finish, second, Ending())
    assert table.rows()[0].state == JobState.DONE


def test_a_job_asked_for_while_it_runs_runs_again(table):
    table(leases.enqueue, JobKind.SCORE, [1])
    held = table.claim()
    table(leases.enqueue, JobKind.SCORE, [1])
    assert table.claim() == []
    table(leases.finish, held, Ending())
    assert len(table.claim()) == 1


def test_jobs_of_one_lane_take_turns(installation, table):
    table(leases.enqueue, JobKind.SCORE, [1, 2, 3], lanes={1: "a", 2: "a", 3: "b"})
    held = table.claim()
    assert sorted(job.subject for job in held) in ([1, 3], [2, 3])
    assert table.claim() == []
    with new_worker(installation, Queue.DETECT) as worker:
        assert worker.claim([[row.id for row in table.rows()]]) == []
    table(leases.finish, held, Ending())
    assert len(table.claim()) == 1


def test_a_failing_job_backs_off_dies_with_its_error_and_can_be_replayed(installation, table):
    table(leases.enqueue, JobKind.SCORE, [1])
    with new_worker(installation, Queue.DETECT) as worker:
        for _ in range(MAX_ATTEMPTS):
            table.let_time_pass()
            worker.run(Failing(KeyError("lost")), table.claim())
            assert table.rows()[0].ended_at < (table.rows()[0].due_at or now())
    (dead,) = table(backlog.dead_jobs)
    assert (dead.subject, dead.detail) == (1, "KeyError: 'lost'")
    assert table(backlog.replay) == 1
    assert table.claim()[0].attempts == 1


@pytest.mark.parametrize(("error", "stops"), [(DeviceFailure("It broke."), True), (KeyError("lost"), False)])
def test_a_broken_device_ends_the_worker_and_its_jobs_wait(installation, table, error, stops):
    table(leases.enqueue, JobKind.SCORE, [1])
    with new_worker(installation, Queue.DETECT) as worker:
        worker.run(Failing(error), table.claim())
        assert worker.stopping.is_set() == stops
    assert [row.state for row in table.rows()] == [JobState.WAITING]


def test_an_outage_costs_no_attempt(installation, table):
    table(leases.enqueue, JobKind.SCORE, [1])
    with new_worker(installation, Queue.DETECT) as worker:
        for _ in range(MAX_ATTEMPTS + 1):
            table.let_time_pass()
            worker.run(Failing(Unavailable("It is down.")), table.claim())
        assert worker.held_up() == {JobKind.SCORE: "It is down."}
    assert [(row.state, row.attempts) for row in table.rows()] == [(JobState.WAITING, 0)]


def test_a_problem_that_is_not_met_again_lapses(installation, table, monkeypatch):
    table(leases.enqueue, JobKind.SCORE, [1])
    with new_worker(installation, Queue.DETECT) as worker:
        worker.run(Failing(Unavailable("It is down.")), table.claim())
        assert worker.held_up()
        monkeypatch.setattr("newswinnow.jobs.heartbeat.PROBLEM_LAPSES_SECONDS", 0)
        assert not worker.held_up()


def test_jobs_that_were_lost_twice_run_alone(table):
    table(leases.enqueue, JobKind.SCORE, [1, 2, 3])
    for _ in range(SUSPECT_ATTEMPTS):
        assert len(table.claim()) == 3
        table.let_time_pass()
    assert len(table.claim()) == 1


@pytest.mark.parametrize("kinds", [(JobKind.SCORE, JobKind.MATCH), (JobKind.MATCH, JobKind.SCORE)])
def test_a_job_that_kills_its_worker_takes_no_other_along(installation, table, kinds):
    """Every message is an old one that names all the jobs, and the killer never leaves the others time."""
    for kind in kinds:
        table(leases.enqueue, kind, [1, 2])
    rows = table.rows()
    (killer,) = [row.id for row in rows if (row.kind, row.subject) == (JobKind.SCORE, 1)]
    while any(row.due_at for row in table.rows()):
        table.let_time_pass()
        with new_worker(installation, Queue.DETECT) as worker:
            held = [
                job
                for kind in kinds
                for batch in worker.claim([[row.id for row in rows if row.kind == kind]])
                for job in batch
            ]
            if any(job.id == killer and job.attempts <= MAX_ATTEMPTS for job in held):
                worker._held.clear()  # as in its death, it hands nothing back
            else:
                worker.run(Succeeding(), held)
    assert [dead.id for dead in table(backlog.dead_jobs)] == [killer]


def test_the_runs_of_a_task_share_one_thread(installation, table, monkeypatch):
    threads, ended = [], threading.Semaphore(0)
    monkeypatch.setattr(Scoring, "run", lambda *_: threads.append(threading.current_thread()) or {})
    table(leases.enqueue, JobKind.SCORE, [1, 2, 3])
    with new_worker(installation, Queue.DETECT) as worker:
        for batch in worker.claim(table(leases.due, JobKind.SCORE, 1, 3)):
            worker.start(worker.tasks[JobKind.SCORE], batch, then=ended.release)
            ended.acquire()
    assert threads == [threads[0]] * 3


def test_a_worker_that_stops_hands_back_what_it_holds(installation, table, monkeypatch):
    monkeypatch.setattr("newswinnow.jobs.worker.GRACE_SECONDS", 0)
    table(leases.enqueue, JobKind.SCORE, [1])
    with new_worker(installation, Queue.DETECT) as worker:
        assert worker.claim(table(leases.due, JobKind.SCORE, 1, 1))
    assert table.claim()[0].attempts == 1


def test_a_worker_that_lives_but_takes_no_jobs_is_a_problem(installation, table):
    table(leases.enqueue, JobKind.SCORE, [1])
    assert not any("wait" in problem for problem in status.progress(installation.database).problems)
    table.let_time_pass(status.STALLED * 2)
    with new_worker(installation, Queue.DETECT):
        assert any(
            "1 score jobs wait" in problem for problem in status.progress(installation.database).problems
        )


def test_only_what_workers_can_start_is_sent_and_what_is_lost_is_sent_again(table, monkeypatch):
    table(leases.enqueue, JobKind.SCORE, range(100))
    sent = table(dispatches.unsent, JobKind.SCORE, 10, 2)
    assert [len(ids) for ids in sent] == [10, 10]
    table(dispatches.mark_sent, sent[0] + sent[1])
    table(leases.claim, sent[0])
    assert table(dispatches.unsent, JobKind.SCORE, 10, 2) == []
    monkeypatch.setattr(dispatches, "RESEND_AFTER", timedelta())
    assert len(table(dispatches.unsent, JobKind.SCORE, 10, 2)) == 1


def test_a_host_is_held_for_every_worker(installation):
    first, second = SharedLedger(installation.database), SharedLedger(installation.database)
    assert first.acquire("a.example", 400) == 0
    assert 300 < second.acquire("a.example", 40) <= 400
    assert second.acquire("b.example", 40) == 0
    first.release("a.example", 0)
    assert second.acquire("a.example", 40) == 0


@pytest.mark.cluster
def test_a_job_that_another_transaction_holds_is_passed_over_and_not_waited_for(on_servers):
    table = Table(on_servers.database)
    table(leases.enqueue, JobKind.SCORE, [1, 2])
    ids = [row.id for row in table.rows()]
    with on_servers.database.write() as holder:
        leases.enqueue(holder, JobKind.SCORE, [1])
        table(dispatches.mark_sent, ids)
        assert [job.subject for job in table(leases.claim, ids)] == [2]
    assert [job.subject for job in table.claim()] == [1]
