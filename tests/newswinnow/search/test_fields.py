"""The registry of search fields, on each index."""

from pathlib import Path

from newswinnow.pipeline.schedule import refill_lost_index
from newswinnow.search.fields import FIELDS
from newswinnow.search.query import And, OneOf
from tests.support.desk import edit, settle
from tests.support.installation import add_article, add_source
from tests.support.searching import found, later_release


def test_each_field_is_in_the_manual_and_its_example_can_be_searched(one_machine):
    manual = (Path(__file__).parents[3] / "docs/query-language.md").read_text()
    for name, field in FIELDS.items():
        assert f"`{name}`" in manual
        assert found(one_machine, f"{name}:{field.example}") == []


def test_new_fields_reach_the_articles_that_were_indexed_before_them(installation):
    first, second, third = (add_article(installation, body="tide") for _ in range(3))
    settle(installation)
    refill_lost_index(installation)
    with later_release(installation, {first: ["North", "south"], second: ["south"]}) as later:
        assert found(later, "coast:south") == []
        refill_lost_index(later)
        settle(later)
        assert found(later, "coast:SOUTH") == found(later, "tide coastal:true") == [second, first]
        assert found(later, "coast:north coast:south") == found(later, 'keeper:"test keeper"') == [first]
        assert found(later, "-coast:north") == [third, second]
        assert found(later, "coastal:false") == [third]
        facets = later.finder.overview(And()).facets
        assert (facets["coastal"], facets["keeper"]) == ({"true": 2}, {"Test Keeper": 1})
        assert later.index.tally(later.finder.parse("tide"), ["coast"]) == {"coast": {"north": 1, "south": 2}}
        assert later.index.tally(OneOf("id", (second,)), ["coast"]) == {"coast": {"south": 1}}


def test_the_facets_count_lists_and_months_of_publication(installation):
    health = add_source(installation, "https://gazette.example/", list_name="Health watch")
    for source, published in [
        (health, "2024-02-29"),
        (health, "2024-03-01"),
        ("https://b.example/", "2024-03-31"),
    ]:
        add_article(installation, source, published=published)
    settle(installation)
    facets = installation.finder.overview(And()).facets
    assert facets["list"] == {"Health watch": 2}
    assert list(facets["date"].items()) == [("2024-03", 2), ("2024-02", 1)]


def test_a_headline_that_was_edited_away_is_still_found(installation):
    article = add_article(installation, title="Mayor stole the bridge", body="first")
    settle(installation)
    for title in ("Mayor moved the bridge", "Bridge closed"):
        edit(installation, article, title=title, body="second")
        settle(installation)
    for query in ('"stole the bridge"', "title:moved", "title:closed", "second"):
        assert found(installation, query) == [article]
    assert found(installation, 'first OR "closed mayor"') == []
