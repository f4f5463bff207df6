from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newswinnow.errors import InvalidInput
from newswinnow.reports.comparison import SplitBy, as_csv, compare
from newswinnow.reports.periods import DateSpan, Step, cut, span_until
from tests.support.desk import settle
from tests.support.installation import add_article, add_source

MARCH = DateSpan(date(2026, 3, 1), date(2026, 3, 3))


def test_queries_are_counted_by_day_and_each_total_is_what_its_search_finds(installation):
    post = add_source(installation, "https://post.example/", name="The Post", list_name="Local papers")
    echo = add_source(installation, "https://echo.example/", name="Echo")
    for source, published, body, language in [
        (post, "2026-02-28T23:59:00+00:00", "tide", "en"),
        (post, "2026-02-28T23:30:00-05:00", "tide", "en"),
        (post, "2026-03-01", "tide and dam", "de"),
        (post, "2026-03-03", "weather", "en"),
        (echo, "2026-03-01", "weather", "en"),
        (echo, "2026-03-03", "dam", "en"),
        (echo, "2026-03-04", "dam", "en"),
    ]:
        add_article(installation, source, title="News", body=body, published=published, language=language)
    settle(installation)
    finder, queries = installation.finder, ["tide", "dam OR flood"]

    whole = compare(finder, queries, MARCH)
    [group] = whole.groups
    assert group.coverage == [3, 0, 2]
    assert [(each.counts, each.shares) for each in group.series] == [
        ([2, 0, 0], [2 / 3, None, 0]),
        ([1, 0, 1], [1 / 3, None, 0.5]),
    ]
    assert list(as_csv(whole))[-1] == "2026-03-03,2026-03-03,,dam OR flood,1,2,0.5\r\n"

    for split, coverage in {
        SplitBy.OUTLET: {"The Post": [2, 1], "Echo": [1, 1]},
        SplitBy.LIST: {"Local papers": [2, 1]},
        SplitBy.LANGUAGE: {"en": [2, 2], "de": [1, 0]},
    }.items():
        groups = compare(finder, queries, MARCH, Step.WEEK, split).groups
        assert [(each.name, each.coverage) for each in groups] == list(coverage.items())
        for series in (series for each in groups for series in each.series):
            assert finder.count(finder.parse(series.search)) == series.total
    assert compare(finder, queries, MARCH, split=SplitBy.OUTLET, most_groups=1).other_groups == 1
    assert compare(finder, ["drought"], MARCH, split=SplitBy.OUTLET).groups == []


@given(st.dates(), st.integers(1, 400), st.sampled_from(Step))
def test_periods_cover_each_day_once(last, days, step):
    span = span_until(last, None, days)
    assert [day for period in cut(span, step) for day in period.days] == list(span.days)


def test_a_backward_or_endless_period_is_refused():
    for first in (MARCH.last + timedelta(days=1), date(1, 1, 1)):
        with pytest.raises(InvalidInput, match="must start before"):
            span_until(MARCH.last, first, 30)
    with pytest.raises(InvalidInput, match="longer step"):
        cut(span_until(MARCH.last, None, 401), Step.DAY)
