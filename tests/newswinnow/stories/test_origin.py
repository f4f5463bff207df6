from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import insert, select

from newswinnow.moments import now
from newswinnow.reviews import dossier
from newswinnow.storage import tables
from newswinnow.stories.origin import origin_of
from newswinnow.stories.story import Copy, spread_of
from tests.support.desk import add_reprint, settle, write
from tests.support.installation import load_article

SEEN = datetime(2026, 3, 10, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("first_seen", "later_seen", "origin", "doubt"),
    [
        ("2026-03-10T09:00:00+00:00", "2026-03-10T10:00:00+02:00", "B", None),
        ("2026-03-05", "2026-03-01T10:00:00+00:00", "B", None),
        ("2026-03-10T09:00:00+00:00", "2026-03-01", "B", "B gives only the day."),
        ("2026-03-10T09:00:00+00:00", "2026-03-10", "A", "B gives only the day."),
        ("2026-03-10T09:00:00+00:00", None, "A", "B gives no date."),
        ("2026-03-10T09:00:00+00:00", "2026-03", "A", "B gives no day."),
        (None, "2026-03-10T12:30:00+00:00", "A", "A gives no date."),
        (
            "2026-03-12T09:00:00+00:00",
            "2026-03-10T09:00:00+00:00",
            "B",
            "A gives a date later than our first",
        ),
        ("2026-03-10T09:00:00+00:00", "2026-03-10T11:00:00", "A", "do not show which came first"),
        ("2026-03-10T09:00:00+00:00", "2026-03-10T09:00:00+00:00", "A", "do not show which came first"),
    ],
)
def test_the_origin_is_the_earliest_publication_and_says_when_it_is_uncertain(
    first_seen, later_seen, origin, doubt
):
    copies = [
        Copy(
            1,
            number,
            1,
            number,
            name,
            "ordinary",
            SEEN + timedelta(hours=number),
            date,
            False,
            None,
            None,
            False,
        )
        for number, (name, date) in enumerate([("A", first_seen), ("B", later_seen)])
    ]

    found = origin_of(copies)

    assert (found.source, found.uncertain) == (origin, bool(doubt))
    assert (doubt or "") in (found.doubt or "")


@pytest.mark.parametrize("polled_meanwhile", [False, True])
def test_a_date_is_held_against_our_own_polls(installation, polled_meanwhile):
    def hours_ago(hours):
        return now().replace(microsecond=0, second=0) - timedelta(hours=hours)

    dates = {"herald": hours_ago(2), "gazette": hours_ago(9), "post": hours_ago(1)}
    ids = [add_reprint(installation, 1, outlet, published=date.isoformat()) for outlet, date in dates.items()]
    source = load_article(installation, ids[1]).source_id
    link = {"key": "a", "url": "a", "backfill": False, "followed": False, "outcome": "article"}
    write(
        installation, insert(tables.links).values(source_id=source, article_id=ids[1], found_at=now(), **link)
    )
    polled = hours_ago(5 if polled_meanwhile else 10)
    run = {"started_at": polled, "finished_at": polled, "found": 0, "outcomes": {}}
    write(installation, insert(tables.runs).values(source_id=source, **run))
    settle(installation)

    story = dossier.get(installation.database, ids[0]).story
    assert (story.first_source, story.origin.source) == ("herald.example", "gazette.example")
    assert story.origin.uncertain == polled_meanwhile
    assert [each.article_id for each in story.timeline] == [ids[1], ids[0], ids[2]]
    with installation.database.read() as connection:
        outlets = connection.execute(select(tables.story_outlets).order_by("appeared_at")).all()
    delays = (
        [None] * 2 if polled_meanwhile else [dates[each] - dates["gazette"] for each in ("herald", "post")]
    )
    assert [(row.origin_id, row.delay) for row in outlets] == [(source, each) for each in (None, *delays)]


def test_a_story_spreads_over_the_time_of_its_publications_and_not_that_of_our_crawl():
    copies = [
        Copy(
            1, day, 1, day, "A", "ordinary", SEEN, f"2026-03-0{day}T09:00:00+00:00", False, None, None, False
        )
        for day in (3, 1, 2)
    ]
    spread = spread_of(copies)

    assert spread.spread_seconds == timedelta(days=2).total_seconds()
    assert (max(spread.by_publication), max(spread.spread)) == (1, 3)
