"""What keeps each table from growing for ever."""

import re
from datetime import timedelta
from pathlib import Path

from sqlalchemy import inspect, select, update

from newswinnow.articles.store import retention
from newswinnow.jobs.job import JobState
from newswinnow.moments import now
from newswinnow.pipeline import expiry, schedule
from newswinnow.storage.tables import articles, jobs
from tests.support.desk import backdate, write
from tests.support.installation import add_article

DAY = timedelta(days=1)


def column(installation, query):
    with installation.database.read() as connection:
        return set(connection.scalars(query))


def test_the_manual_says_what_bounds_each_table(one_machine):
    page = (Path(__file__).parents[3] / "docs/retention.md").read_text()
    named = {name for row in re.findall(r"^\| (`.*?) \|", page, re.M) for name in re.findall(r"`(\w+)`", row)}
    with one_machine.database.read() as connection:
        tables = inspect(connection).get_table_names()
    assert named == {name for name in tables if not name.startswith("search_words_")}


def test_expiry_goes_on_where_it_was_and_starts_over_once_a_day(installation, monkeypatch):
    moment = now().replace(hour=12)
    monkeypatch.setattr(expiry, "trusted_now", lambda _: moment)
    monkeypatch.setattr(retention, "BATCH", 2)
    installation.settings.retention = 10 * DAY
    *old, imported, recent = (add_article(installation) for _ in range(5))
    expire = expiry.ArticleExpiry(installation)

    for each in old:
        backdate(installation, each, 30 * DAY)
    expire()
    expire()
    backdate(installation, imported, 30 * DAY)
    expire()
    assert column(installation, select(articles.c.id)) == {imported, recent}
    moment += DAY
    expire()
    assert column(installation, select(articles.c.id)) == {recent}


def test_a_dead_job_goes_with_its_subject(installation):
    kept, deleted = (add_article(installation) for _ in range(2))
    with installation.database.write() as connection:
        retention.delete_articles(connection, [deleted])
    write(installation, update(jobs).values(state=JobState.DEAD, due_at=None, ended_at=now() - 2 * DAY))
    schedule.forget_finished_work(installation)
    assert column(installation, select(jobs.c.subject).where(jobs.c.kind == "score")) == {kept}
