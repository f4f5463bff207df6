from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from harvester import Outcome, Problem
from newswinnow.moments import now
from newswinnow.settings import Settings
from newswinnow.sources.crawling import health, pace

SETTINGS = Settings()
DOWN = Problem(Outcome.UNREACHABLE, "It is down.", transient=True)


def after(polls):
    interval = None
    for found in polls:
        interval = pace.adapted(interval, found, SETTINGS)
    return interval


@given(st.lists(st.integers(0, 50), min_size=1))
def test_the_interval_stays_within_its_bounds_and_news_never_lengthens_it(polls):
    assert (
        SETTINGS.min_interval
        <= after([*polls, 1])
        <= after(polls)
        <= after([*polls, 0])
        <= SETTINGS.max_interval
    )


def test_busy_and_idle_sources_reach_the_bounds():
    assert (after([3] * 10), after([0] * 20)) == (SETTINGS.min_interval, SETTINGS.max_interval)


@given(st.integers(1, 10**6))
def test_no_number_of_failures_stops_the_polls(failures):
    assert pace.backed_off(SETTINGS.min_interval, failures, DOWN, SETTINGS) <= SETTINGS.max_interval


@given(st.integers(1, 10**6), st.sampled_from([DOWN, Problem(Outcome.BLOCKED, "HTTP 403.")]), st.booleans())
def test_no_number_of_failures_gives_up_a_page_that_is_still_listed(attempts, problem, is_polled):
    due_at, retry_at = pace.next_try(attempts, problem, is_polled=is_polled)
    assert now() < (due_at or retry_at) <= now() + timedelta(days=7)
    assert due_at is None or attempts <= len(pace.RETRIES)


def test_a_weekly_is_not_quiet_as_soon_as_a_daily():
    def diagnosis(gap):
        last = now() - timedelta(days=10)
        return health.of_silence(last, [last - timedelta(days=gap * number) for number in range(5)])

    assert diagnosis(7) is None
    assert diagnosis(1).health == "quiet"
