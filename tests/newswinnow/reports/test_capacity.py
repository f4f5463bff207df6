from dataclasses import replace
from datetime import timedelta

from sqlalchemy import update

from newswinnow.jobs.job import Priority
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.reports import capacity
from newswinnow.reports.status import progress
from newswinnow.storage.tables import jobs
from tests.support.desk import settle, write
from tests.support.installation import add_article

GB = 10**9
ROOMY = capacity.Archive(1_000_000, intake=50_000, used_bytes=10 * GB, free_bytes=100 * GB, retention=None)


def advice(**changes):
    return " ".join(capacity.advice_on_archive(replace(ROOMY, **changes)))


def outgrown(installation):
    return capacity.outgrown(installation, progress(installation.database).backlogs)


def test_a_disk_that_fills_within_a_month_is_named_with_the_retention_that_fits():
    assert advice() == ""
    assert "full in 10 days" in advice(free_bytes=5 * GB)
    assert "below 30d" in advice(free_bytes=5 * GB, retention=timedelta(days=60))
    assert advice(free_bytes=5 * GB, retention=timedelta(days=29)) == ""


def test_too_large_an_archive_is_sent_to_a_cluster(one_machine, monkeypatch):
    add_article(one_machine)
    settle(one_machine)
    assert outgrown(one_machine) == []
    monkeypatch.setattr(capacity, "MAX_SQLITE_ARTICLES", 0)
    assert "move to PostgreSQL" in outgrown(one_machine)[0]


def test_work_that_goes_on_but_lags_is_outgrown_and_a_backfill_is_not(installation):
    add_article(installation)
    settle(installation)
    late = add_article(installation)
    waiting = update(jobs).where(jobs.c.subject == late, jobs.c.kind.in_([JobKind.STORY, JobKind.SCORE]))
    write(installation, waiting.values(due_at=now() - timedelta(hours=3)))
    [said] = outgrown(installation)  # nothing has been scored, which is a fault and no lag
    assert "3 hours behind (story)" in said
    write(installation, waiting.values(priority=Priority.BACKGROUND))
    assert outgrown(installation) == []
