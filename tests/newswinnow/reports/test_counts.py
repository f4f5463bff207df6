"""The running counts behind the dashboard, `status` and the metrics."""

import random
from collections import Counter
from datetime import timedelta

import pytest

from newswinnow.pipeline.expiry import ArticleExpiry
from newswinnow.reports import dashboard
from newswinnow.reports.proportions import share
from newswinnow.reports.status import holdings
from newswinnow.reports.store import counts
from tests.support.desk import backdate, edit, prose, rescore, settle
from tests.support.installation import add_article, add_source, trust_clock


def test_the_counts_agree_with_search_through_edits_rescoring_and_retention(installation):
    database, finder, pick = installation.database, installation.finder, random.Random(1)
    sources = [add_source(installation, f"https://{name}.example/") for name in ("post", "echo")]
    ids = [
        add_article(installation, pick.choice(sources), score=pick.choice([None, 0.1, 0.9])) for _ in "12" * 6
    ]
    for number, each in enumerate(ids):
        backdate(installation, each, timedelta(days=number * 5))

    assert sum(holdings(database).articles.values()) == 12  # before any job has run

    def expire():
        installation.settings.retention = timedelta(days=22)
        trust_clock(installation)
        ArticleExpiry(installation)()

    def repeat():
        with database.write() as connection:
            counts.recount(connection, ids)

    for change in (
        repeat,
        lambda: [rescore(installation, each, pick.random()) for each in ids[::2]],
        lambda: [edit(installation, each, body=prose(each)) for each in ids[::3]],
        expire,
        repeat,
    ):
        change()
        settle(installation)
        stored, held = list(finder.every(finder.parse(""))), holdings(database)
        assert held.articles == Counter(each.status for each in stored)
        assert held.flagged == sum(each.flagged for each in stored)
        days = [day for day in dashboard.by_day(database, 90) if day.articles]
        assert sum(day.articles for day in days) == len(stored)
        for day in days:
            found = [finder.count(finder.parse(f"seen:{day.day} {more}")) for more in ("", "flagged:true")]
            assert found == [day.articles, day.flagged]
    assert len(stored) == 5


def test_the_highest_flag_rates_are_those_of_a_full_ranking(one_machine, monkeypatch):
    pick = random.Random(2)
    sizes = [pick.choice([1, 3, 40, 900]) for _ in range(300)]
    found = [counts.SourceCount(key, "", size, pick.randint(1, size)) for key, size in enumerate(sizes)]
    monkeypatch.setattr(counts, "flagged_sources", lambda *_: found)
    lows = sorted((share(each.flagged, each.scored).low for each in found), reverse=True)
    ranked = dashboard.flag_rates(one_machine.database)
    assert [share(each.flagged, each.scored).low for each in ranked] == lows[:10]


def test_an_interval_is_wilsons():
    assert (share(81, 263).low, share(81, 263).high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (share(0, 20).low, share(20, 20).high, share(0, 0)) == (0, 1, None)
