from datetime import timedelta

import pytest
from sqlalchemy import update

from newswinnow.moments import now
from newswinnow.reports import profile, spreading
from newswinnow.reports.spreading import SpreadingScope, crossed_from
from newswinnow.storage.tables import matches
from tests.support.deciding import record_review
from tests.support.desk import add_user, settle, write
from tests.support.spread import add_claim, add_match, add_spread


def scope(hours, **more):
    return SpreadingScope(now() - timedelta(hours=hours), **more)


def test_stories_rank_by_the_outlets_that_they_gained(installation, monkeypatch):
    add_spread(installation)
    finder = installation.finder

    def titles(hours, **more):
        return [each.article.title for each in spreading.of_stories(finder, scope(hours, **more)).items]

    week = spreading.of_stories(finder, scope(72)).items
    assert [(each.outlets, each.newcomers, each.origin.source, each.crossed_from) for each in week] == [
        (4, ["Wire", "Post", "Herald", "Truth"], "Wire", None),
        (2, ["Wire", "Post"], "Wire", None),
        (3, ["Post", "Herald"], "Truth", "unreliable"),
    ]
    assert [finder.count(finder.parse(each.search)) for each in week] == [4, 2, 3]
    assert (titles(15), titles(1)) == (["harvest", "hoax"], [])
    assert titles(72, hide_agency_copy=True) == ["budget", "hoax"]
    monkeypatch.setattr(spreading, "_FIRST_ASKED", 1)
    assert titles(24, q="role:unreliable") == titles(72, q="flagged:true") == ["hoax"]

    first = spreading.of_stories(finder, scope(72), limit=2)
    rest = spreading.of_stories(finder, scope(72), 2, first.cursor)
    assert (first.items + rest.items, rest.cursor) == (week, None)


def test_claims_rank_across_stories_and_fact_checks_of_one_claim_share_a_row(installation):
    _, articles = add_spread(installation)
    finder, hoax = (
        installation.finder,
        [("hoax", "Truth"), ("hoax", "Post"), ("harvest", "Post"), ("joke", "Jest")],
    )
    for claim, repeats in {"A": hoax, "A again": hoax, "B": [("budget", "Wire")]}.items():
        factcheck = add_claim(installation, claim)
        for key in repeats:
            add_match(installation, articles[key], factcheck)
        add_match(installation, articles["hoax", "Herald"], factcheck, "disputes")
    settle(installation)

    first, second = spreading.of_claims(finder, scope(72)).items
    assert [each.claim for each in first.factchecks] == ["A", "A again"]
    assert (first.outlets, first.newcomers, first.crossed_from) == (3, ["Post", "Jest"], "unreliable")
    assert (first.article.id, finder.count(finder.parse(first.search))) == (articles["hoax", "Truth"], 4)
    assert spreading.of_claims(finder, scope(72, q="source:wire")).items == [second]
    assert spreading.of_claims(finder, scope(72, hide_agency_copy=True)).items == [first]
    assert [each.newcomers for each in spreading.of_claims(finder, scope(10)).items] == [["Jest"]]


def test_claims_that_gained_the_same_articles_keep_their_own_pasts(installation):
    _, articles = add_spread(installation)
    for claim, earlier in {"Old": [("hoax", "Truth")], "New": [], "Stale": [("budget", "Post")]}.items():
        factcheck = add_claim(installation, claim)
        for key in (*earlier, ("harvest", "Post")):
            add_match(installation, articles[key], factcheck)
    settle(installation)
    long_ago = update(matches).values(found_at=now() - timedelta(days=2))
    write(installation, long_ago.where(matches.c.article_id != articles["harvest", "Post"]))

    def rows(**more):
        items = spreading.of_claims(installation.finder, scope(10, **more)).items
        return [(each.factchecks[0].claim, each.outlets, each.newcomers) for each in items]

    assert rows() == [("Old", 2, ["Post"]), ("New", 1, ["Post"])]
    assert rows(hide_agency_copy=True) == [("Old", 2, ["Post"])]


@pytest.mark.parametrize(
    ("roles", "crossed"),
    [
        ("unreliable ordinary", "unreliable"),
        ("fact-checker satire unreliable ordinary", "satire"),
        ("ordinary unreliable ordinary", None),
        ("unreliable satire fact-checker", None),
    ],
)
def test_a_story_has_crossed_if_no_ordinary_source_had_it_first(roles, crossed):
    assert crossed_from(roles.split()) == crossed


def test_a_profile_shows_who_copies_whom_and_each_figure_opens_its_articles(installation):
    sources, articles = add_spread(installation)
    add_match(installation, articles["budget", "Post"], add_claim(installation, "A"))
    record_review(installation.database, articles["hoax", "Post"], add_user(installation), "misleading")
    settle(installation)
    finder = installation.finder

    post = profile.of_source(finder, sources["Post"])
    counted = {name: each.articles for name, each in post.totals.items() if each.articles}
    assert counted == {"articles": 3, "flagged": 1, "debunked": 1, "misleading": 1}
    assert [(each.name, each.stories, each.median_delay_seconds / 3600) for each in post.copies_from] == [
        ("Wire", 2, 3),
        ("Truth", 1, 80),
    ]
    assert {site: each.articles for site, each in post.links.items()} == {"example.net": 3, "example.org": 3}
    for figures in (post.totals, post.links, *(month.figures for month in post.months)):
        for each in figures.values():
            assert finder.count(finder.parse(each.search)) == each.articles
    wire = profile.of_source(finder, sources["Wire"])
    assert (post.copied_by, [each.name for each in wire.copied_by]) == ([], ["Post", "Herald", "Truth"])

    pair = installation.database, sources["Post"], sources["Wire"], 12
    latest = profile.copied_articles(*pair, limit=1)
    [[first], [second]] = latest.items, profile.copied_articles(*pair, 1, latest.cursor).items
    assert (first.article.id, first.original.id) == (articles["harvest", "Post"], articles["harvest", "Wire"])
    assert second.delay_seconds == 2 * 3600
