"""Waits and loops that run no statement end at the deadline too."""

import io
import threading
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from newswinnow import deadline
from newswinnow.errors import Unavailable
from newswinnow.factchecks.intake.importing import FactCheckImport
from newswinnow.sources.files.entries import read_list
from newswinnow.storage.database import WAIT_SECONDS, Database


@contextmanager
def within(limit):
    token = deadline.current.set(limit)
    try:
        yield
    finally:
        deadline.current.reset(token)


@pytest.mark.parametrize("holder", ["a thread", "a process"])
def test_the_wait_for_the_write_lock_ends_at_the_deadline(one_machine, holder):
    taken, done = threading.Event(), threading.Event()

    def hold(database):
        with database.write():
            taken.set()
            done.wait(WAIT_SECONDS - 5)  # so a wait of the usual length would get the lock

    with closing(Database(one_machine.database.url)) as another:
        holding = threading.Thread(
            target=hold, args=[another if holder == "a process" else one_machine.database]
        )
        holding.start()
        taken.wait()
        try:
            with within(deadline.Deadline(0.2)), pytest.raises(Unavailable), one_machine.database.write():
                pass
        finally:
            done.set()
            holding.join()
    with one_machine.database.write() as connection:
        assert connection.exec_driver_sql("PRAGMA busy_timeout").scalar() == 1000 * WAIT_SECONDS


def test_a_transaction_of_short_statements_ends_at_the_next_one(one_machine):
    gone = threading.Event()
    with within(deadline.Deadline(3600, gone.is_set)), one_machine.database.read() as connection:
        gone.set()
        with pytest.raises(deadline.Stopped):
            connection.execute(select(1))


def test_reading_an_upload_ends_at_the_deadline(one_machine):
    run = FactCheckImport(one_machine.database)
    with within(deadline.Deadline(-1)):
        with pytest.raises(deadline.Stopped):
            read_list("sources.csv", b"url\npost.example\n")
        with pytest.raises(deadline.Stopped):
            run.read("checks.csv", io.BufferedReader(io.BytesIO(b"claim,rating,url\n,False,nowhere\n")))


def test_what_a_process_loads_once_does_not_count(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0, sleep=deadline.time.sleep)
    monkeypatch.setattr(deadline, "time", clock)
    with within(deadline.Deadline(20, started=-5)):
        with deadline.paused():
            clock.monotonic = lambda: 30
        assert deadline.current.get().seconds_left == 15
