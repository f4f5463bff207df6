"""The query language and the index's contract, on each index."""

from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector import Status, Verdict
from newswinnow.moments import now
from newswinnow.pipeline.schedule import refill_lost_index
from newswinnow.search.elastic.server import Server
from newswinnow.search.index import Order
from newswinnow.search.query import And
from newswinnow.search.rebuilding import reindex
from newswinnow.sources import manage
from tests.support.installation import add_article, add_source, load_article, work_off
from tests.support.searching import at_hand, found


def test_each_kind_of_term_finds_what_it_should(installation):
    gazette = add_source(
        installation, "https://www.gazette.example/", name="The Gazette", tags="local, daily"
    )
    herald = add_source(installation, "https://news.herald.example/feed", list_name="Watch list")
    satire = Verdict(Status.SCORED, "m", 0.9, True, "Politics", {"Politics": 1.0}, "satire")
    ids = {
        "a": add_article(
            installation,
            gazette,
            url="https://www.gazette.example/covid",
            title="COVID-19 vaccines arrive",
            body="Doctors don't doubt the side effects are mild. Trump: he said so.",
            authors=("Test Author", "Second Writer"),
            published="2024-03-01T23:30:00-05:00",
            verdict=satire,
        ),
        "b": add_article(
            installation,
            herald,
            title="Café reopens",
            body="The effects of one side wall. 北京大学",
            published="2024-03-01",
            score=0.3,
        ),
        "c": add_article(installation, herald, title="Straße", body="Vaccination beginnt.", language="de"),
    }
    work_off(installation)
    expected = {
        "": "abc",
        "VACCINES": "a",
        "vaccin*": "ac",
        "covid-19": "a",
        "covid-1*": "a",
        "don't": "a",
        "don’t": "a",
        "Trump: he said": "a",
        "Trump - he said": "a",
        "side effects": "ab",
        '"side effects"': "a",
        "“side effects”": "a",
        "cafe": "b",
        "STRASSE": "c",
        "北京": "b",
        "大北": "",
        "wall OR doctors": "ab",
        "effects AND NOT wall": "a",
        "effects -wall": "a",
        "NOT effects": "c",
        "beginnt OR effects wall": "bc",
        "(beginnt OR effects) wall": "b",
        "title:vaccin*": "a",
        "Title:(cafe OR covid)": "ab",
        'author:"second writer"': "a",
        'author:"author second"': "",
        "https://gazette.example/covid?utm_source=feed": "a",
        "source:gazette": "a",
        'source:"the gazette"': "a",
        "source:herald.example": "bc",
        "source:https://news.herald.example/feed": "bc",
        "source:her*": "bc",
        "source:her": "",
        'list:"watch list"': "bc",
        "tag:local": "a",
        "language:DE": "c",
        "published:2024-03-02": "a",
        "published:2024-03-01": "b",
        "published:2024-03": "ab",
        "published:2024": "ab",
        "published:>2024-03-01": "a",
        "published:<=2024-03-01": "b",
        "published:2024-02-01..2024-03-01": "b",
        "published:[2024-03-02 TO *]": "a",
        "published:>=2024-03-02T04:30:00Z": "a",
        "published:>2024-03-02T04:30:00Z": "",
        "published:7d": "",
        "NOT published:2024": "c",
        "seen:7d": "abc",
        "date:7d": "c",
        "seen:<7d": "",
        "score:>0.3": "a",
        "score:>=0.3": "ab",
        "score:0.1..0.3": "b",
        "score:0.5": "a",
        "NOT score:>0.5": "bc",
        "flagged:true": "a",
        "flagged:false": "bc",
        "domain:politics": "a",
        "type:satire": "a",
        "-type:satire": "bc",
        "status:pending": "c",
    }
    names = {article_id: name for name, article_id in ids.items()}
    assert {
        text: "".join(sorted(names[each] for each in found(installation, text))) for text in expected
    } == expected
    tried = at_hand(installation)
    assert {text: "".join(sorted(map(names.get, tried(text)))) for text in expected} == expected


def test_any_combination_of_terms_finds_what_their_own_hits_imply(installation):
    for number in range(8):
        body = " ".join(word for bit, word in enumerate(["ab", "c", "d"]) if number >> bit & 1)
        add_article(installation, body=body, score=[None, 0.2, 0.9][number % 3])
    work_off(installation)
    every, tried = set(found(installation, "")), at_hand(installation)
    terms = ["a*", "c", '"c d"', "body:d", "score:<0.5", "flagged:true", "domain:general", "published:2024"]

    def combined(parts):
        return st.one_of(
            st.builds(lambda a, b: (f"({a[0]} {b[0]})", a[1] & b[1]), parts, parts),
            st.builds(lambda a, b: (f"({a[0]} OR {b[0]})", a[1] | b[1]), parts, parts),
            st.builds(lambda a: (f"NOT {a[0]}", every - a[1]), parts),
        )

    alone = st.sampled_from([(term, set(found(installation, term))) for term in terms])

    @given(st.recursive(alone, combined, max_leaves=5), st.sampled_from([Order.NEWEST, Order.RELEVANCE]))
    def check(query, order):
        assert sorted(found(installation, query[0], order)) == sorted(tried(query[0])) == sorted(query[1])

    check()


def test_orders_and_cursors_give_each_hit_once(installation):
    ids = [
        add_article(
            installation,
            published=f"2024-01-0{1 + number % 3}",
            body="tide " * (number + 1) + "low " * 20,
            **scored,
        )
        for number, scored in enumerate(
            [{"score": 0.2}, {}, {"score": 0.9}, {"score": 0.2}, {}, {"score": 0.4}, {}]
        )
    ]
    work_off(installation)
    expected = {
        Order.NEWEST: [5, 2, 4, 1, 6, 3, 0],
        Order.OLDEST: [0, 3, 6, 1, 4, 2, 5],
        Order.SEEN: [6, 5, 4, 3, 2, 1, 0],
        Order.SCORE: [2, 5, 3, 0, 6, 4, 1],
        Order.RELEVANCE: [6, 5, 4, 3, 2, 1, 0],
    }
    query = installation.finder.parse("tide")
    for order, places in expected.items():
        pages = [installation.finder.page(query, order, 2)]
        while pages[-1].cursor:
            pages.append(installation.finder.page(query, order, 2, pages[-1].cursor))
        paged = [article.id for page in pages for article in page.articles]
        assert paged == found(installation, "tide", order) == [ids[place] for place in places], order


def test_the_overview_counts_every_hit(installation):
    today = now().date()
    add_article(installation, score=0.9, body="tide", published=str(today - timedelta(days=1)))
    add_article(installation, "https://herald.example/", score=0.1, body="tide", language="de")
    add_article(installation, "https://herald.example/", body="tide")
    add_article(installation, body="other")
    work_off(installation)
    overview = installation.finder.overview(installation.finder.parse("tide"))
    assert overview.total == 3
    assert overview.facets["source"] == {"herald.example": 2, "gazette.example": 1}
    assert overview.facets["flagged"] == {"false": 2, "true": 1}
    assert overview.facets["status"] == {"scored": 2, "pending": 1}
    assert overview.facets["type"] == {}
    assert overview.days == {today - timedelta(days=1): 1, today: 2}
    assert installation.finder.overview(And()).facets["language"] == {"en": 3, "de": 1}


def test_an_older_write_never_replaces_a_newer_one(installation):
    old = load_article(installation, add_article(installation, body="first"))
    new = replace(old, body="second", version=2, revision=old.revision + 1)
    for article in (old, new, new, old):
        assert installation.index.put([article]) == {}
    assert (found(installation, "first"), found(installation, "second")) == ([], [old.id])


def test_a_renamed_source_is_found_by_its_new_name_and_its_old_one(installation):
    article_id = add_article(installation)
    work_off(installation)
    manage.edit(installation.database, add_source(installation), name="Morning Post")
    assert found(installation, "source:morning") == [article_id]
    manage.edit(installation.database, add_source(installation), name="Daily")
    assert found(installation, 'source:"morning post"') == [article_id]


def test_searches_and_writes_go_on_during_a_rebuild(installation):
    first = add_article(installation, body="tide")
    work_off(installation)
    stray = replace(load_article(installation, first), id=999)
    installation.index.put([stray])
    during = []

    def meanwhile(count):
        if not during:
            during.append(add_article(installation, body="tide"))
            work_off(installation)
            assert found(installation, "tide") == [*during, first]

    reindex(installation.database, installation.index, meanwhile)
    assert found(installation, "tide") == [*during, first]
    assert installation.finder.count(And()) == 2
    reindex(installation.database, installation.index)
    assert installation.finder.count(And()) == 2


def test_an_index_that_lost_articles_is_refilled(installation):
    ids = [add_article(installation) for _ in range(3)]
    work_off(installation)
    if installation.settings.search_url:
        Server(installation.settings).ask("DELETE", f"/{installation.settings.search_index}-0")
    else:
        installation.index.remove(ids)
    assert found(installation, "") == []
    refill_lost_index(installation)
    work_off(installation)
    assert sorted(found(installation, "")) == ids


@pytest.mark.parametrize(
    "text",
    [
        "(x OR seen:7d " * 6 + "a" + ")" * 6,
        "NOT " * 12 + "a-w*",
        "-(flagged:true OR " * 6 + "http://a.example OR a" + ")" * 6,
        " OR ".join(f"w{number}*" for number in range(200)),
        " OR ".join(f"a-w{number}*" for number in range(100)),
    ],
    ids=range(5),
)
def test_a_query_at_the_limits_runs(installation, text):
    add_article(installation, body="a w7")
    work_off(installation)
    assert len(found(installation, text, Order.RELEVANCE)) == 1
