from datetime import timedelta

import pytest
import time_machine
from sqlalchemy import select

from newswinnow.jobs.store import leases
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.expiry import ArticleExpiry
from newswinnow.storage import tables
from newswinnow.storage.clock import ClockWatch, trusted_now
from tests.support.installation import add_article, add_source

DAY, YEAR = timedelta(days=1), timedelta(days=365)


@pytest.fixture
def clock():
    with time_machine.travel(now()) as moving:
        yield moving


def column(installation, wanted):
    with installation.database.read() as connection:
        return connection.scalars(select(wanted)).all()


def is_scoring_due(installation):
    with installation.database.read() as connection:
        return bool(leases.due(connection, JobKind.SCORE, 1, 1))


def lag(installation):
    with installation.database.read() as connection:
        return now() - trusted_now(connection)


@pytest.mark.parametrize("restarted", [False, True])
def test_due_times_follow_a_clock_that_goes_back_and_records_do_not(installation, clock, restarted):
    add_article(installation)
    watch = ClockWatch(installation.database)
    with installation.database.write() as connection:
        connection.execute(tables.sources.update().values(next_poll_at=now() + timedelta(minutes=20)))
    watch()
    seen = column(installation, tables.articles.c.seen)

    clock.shift(-DAY)
    assert not is_scoring_due(installation)
    (ClockWatch(installation.database) if restarted else watch)()

    assert is_scoring_due(installation)
    [next_poll] = column(installation, tables.sources.c.next_poll_at)
    assert round((next_poll - now()) / timedelta(minutes=1)) == 20
    assert column(installation, tables.articles.c.seen) == seen


@pytest.mark.parametrize("restarted", [False, True])
def test_a_year_ahead_for_twelve_seconds_deletes_nothing_and_delays_nothing(installation, clock, restarted):
    installation.settings.retention = DAY
    kept = add_article(installation)
    watch = ClockWatch(installation.database)
    if not restarted:
        watch()

    clock.shift(YEAR)
    for _ in range(12):
        watch()
        ArticleExpiry(installation)()
    add_source(installation, "https://herald.example/")
    clock.shift(-YEAR)
    watch()

    assert column(installation, tables.articles.c.id) == [kept]
    assert max(column(installation, tables.sources.c.next_poll_at)) <= now()


def test_a_stop_of_some_days_is_believed_at_once_and_a_jump_by_degrees(one_machine, clock):
    one_machine.settings.retention = DAY
    add_article(one_machine)
    watch = ClockWatch(one_machine.database)

    clock.shift(3 * DAY)
    watch()
    ArticleExpiry(one_machine)()
    assert column(one_machine, tables.articles.c.id) == []

    clock.shift(timedelta(hours=1))
    watch()
    assert lag(one_machine) > timedelta(minutes=58)
    for _ in range(61):
        watch()
    assert lag(one_machine) < timedelta(minutes=1)


def test_two_schedulers_whose_clocks_differ_leave_the_due_times_alone(one_machine, clock):
    ahead, behind = ClockWatch(one_machine.database), ClockWatch(one_machine.database)
    behind()
    add_source(one_machine)
    with one_machine.database.write() as connection:
        connection.execute(tables.sources.update().values(next_poll_at=now() + timedelta(minutes=20)))
    planned = column(one_machine, tables.sources.c.next_poll_at)

    clock.shift(timedelta(minutes=5))
    ahead()
    clock.shift(-timedelta(minutes=5))
    behind()

    assert column(one_machine, tables.sources.c.next_poll_at) == planned
