"""Crawl lists, the table of sources and the dashboard."""

from datetime import timedelta

import pytest

from newswinnow.alerts import searches
from newswinnow.errors import InvalidInput, NotFound
from newswinnow.moments import now
from newswinnow.reports import dashboard
from newswinnow.sources import bulk, lists, manage, overview
from newswinnow.sources.store import sources
from tests.support.desk import add_user, backdate, rescore, settle
from tests.support.installation import add_article, add_source


@pytest.fixture
def outlets(installation):
    """Their ids by name."""
    states = {"Écho": "working", "bugle": "quiet", "Courier": "failing", "Daily": "failing"}
    ids = {}
    for number, (name, health) in enumerate(states.items()):
        spec = {"name": name, "list_name": "Local" if number < 2 else None, "paused": name == "Daily"}
        ids[name] = add_source(installation, f"https://outlet{number}.example/", **spec)
        with installation.database.write() as connection:
            sources.change(connection, [ids[name]], {"health": health})
    return ids


def names(installation, **options):
    return [entry.source.name for entry in overview.page(installation.database, **options).entries]


def test_a_list_is_not_renamed_from_under_a_saved_search(installation):
    database = installation.database
    made = lists.create(database, "World news")
    search = searches.save(installation, add_user(installation), "Abroad", 'list:(Local OR "WORLD news")')
    with pytest.raises(InvalidInput, match="saved search Abroad"):
        lists.rename(database, made.id, "World")
    assert lists.rename(database, made.id, "World News").name == "World News"
    searches.edit(installation, search.id, query="list:world")
    assert lists.rename(database, made.id, "World").name == "World"


def test_the_life_of_a_list(installation, outlets):
    database = installation.database
    made = lists.create(database, "  World\nnews ")
    bulk.apply(database, bulk.BulkAction.MOVE, [outlets["Courier"], outlets["bugle"], 2**70], made.id)
    assert lists.rename(database, made.id, "World") == lists.CrawlList(made.id, "World", 2, 0, 2)
    assert [(each.name, each.sources) for each in lists.every(database)] == [("Local", 1), ("World", 2)]

    bulk.apply(database, bulk.BulkAction.CRAWL, lists.members(database, made.id))
    assert [each.name for each in manage.every(database) if each.poll_wanted] == ["bugle", "Courier"]
    bulk.apply(database, bulk.BulkAction.PAUSE, lists.members(database, made.id))
    assert lists.get(database, made.id).paused == 2

    lists.delete(database, made.id)
    assert names(installation, list_id=overview.NO_LIST) == ["bugle", "Courier", "Daily"]
    with pytest.raises(NotFound):
        bulk.apply(database, bulk.BulkAction.MOVE, [outlets["bugle"]], made.id)
    for name in ("LOCAL", " ", "x" * 201):
        with pytest.raises(InvalidInput):
            lists.create(database, name)


def test_the_table_of_sources_filters_sorts_and_pages(installation, outlets):
    database = installation.database
    for name, score in (("Écho", 0.1), ("Écho", 0.1), ("Courier", 0.9)):
        add_article(installation, outlets[name], score=score)
    backdate(installation, add_article(installation, outlets["bugle"]), timedelta(days=9))
    settle(installation)

    assert names(installation, sort="health") == ["Courier", "bugle", "Écho", "Daily"]
    assert names(installation, sort="yield") == ["Écho", "Courier", "bugle", "Daily"]
    assert names(installation, sort="flagged", limit=1) == ["Courier"]
    assert names(installation, sort="list", reverse=True) == ["Daily", "Courier", "Écho", "bugle"]
    assert names(installation, text="éCHO") == names(installation, text="outlet0") == ["Écho"]
    assert names(installation, yielding="none") == ["bugle", "Daily"]
    assert overview.ids(database, state="failing") == [outlets["Courier"]]
    first = overview.page(database, limit=3)
    assert (first.total, first.states["paused"]) == (4, 1)
    assert names(installation, cursor=first.cursor) == ["Écho"]


def test_the_dashboard_follows_arrivals_and_rescoring(installation, outlets):
    database = installation.database
    once = add_article(installation, outlets["bugle"], score=0.9)
    backdate(installation, once, timedelta(days=2))
    often = [add_article(installation, outlets["Courier"], score=0.9) for _ in range(5)]
    add_article(installation, outlets["Courier"])
    settle(installation)
    rescore(installation, often[0], 0.1)
    settle(installation)

    days = dashboard.by_day(database, 5)
    assert days[-1].day <= now().date() <= days[-1].day + timedelta(days=1)
    assert [(day.articles, day.flagged) for day in days if day.articles] == [(1, 1), (6, 4)]
    assert sum(day.articles for day in dashboard.by_day(database, 5, outlets["bugle"])) == 1
    assert [(each.name, each.rate) for each in dashboard.flag_rates(database)] == [
        ("Courier", 0.8),
        ("bugle", 1),
    ]
    attention = dashboard.attention(database, limit=1)
    assert ([source.name for source in attention.sources], attention.total) == (["Courier"], 2)
