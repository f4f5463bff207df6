import csv
import hashlib
import io
import json
from datetime import date
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from admin_frontend import charts
from newswinnow.search.narrowing import is_narrowed, term, toggled
from newswinnow.search.parser import parse
from newswinnow.search.query import And
from tests.admin_frontend.visitors import html, link, texts
from tests.support.desk import edit, rescore, settle
from tests.support.installation import add_article, add_source, work_off


def follow(visitor, page, selector, text):
    [address] = [each.attributes["href"] for each in html(page).css(selector) if text in each.text()]
    return visitor.get(address)


def test_a_misspelt_list_gets_a_hint_that_leads_to_its_articles(one_machine, visitor, api):
    add_article(one_machine, add_source(one_machine, list_name="Health watch"))
    work_off(one_machine)
    page = visitor.get("/search?q=list:Health watch")
    assert texts(page, ".notice") == ['There is no list named “Health”. Did you mean list:"Health watch"?']
    assert texts(follow(visitor, page, ".notice a", "Health"), ".toolbar > b") == ["1 article"]
    for path in ("/articles", "/queue"):
        assert api("GET", f"{path}?q=list:nosuch")["hints"] == ["There is no list named “nosuch”."]


def test_a_hit_shows_the_headline_that_was_edited_away_if_that_is_what_matches(one_machine, visitor):
    article = add_article(one_machine, title="Mayor took bribes")
    edit(one_machine, article, title="Council meets")
    rescore(one_machine, article, 0.1)
    settle(one_machine)
    shown = [texts(visitor.get(f"/search?q=title:{word}"), ".earlier") for word in ("bribes", "council")]
    assert shown == [["Earlier headline: Mayor took bribes"], []]


def test_one_period_replaces_another_and_each_filter_can_be_taken_off(newsroom, visitor):
    page = visitor.get("/search?q=flagged:true")
    assert {"List", "Published"} <= set(texts(page, ".facets h2"))
    for choice in ("Last 24 hours", "Watch list", "Last 30 days"):
        page = follow(visitor, page, ".facets a", choice)
    assert texts(page, ".applied bdi") == ["flagged:true", 'list:"Watch list"', "seen:30d"]
    assert texts(follow(visitor, page, ".applied a", "Watch"), ".applied bdi") == ["flagged:true", "seen:30d"]


@pytest.mark.parametrize("file_format", ["csv", "jsonl", "xlsx"])
def test_an_export_comes_with_its_manifest_on_request(one_machine, visitor, file_format):
    add_article(one_machine, body="Café", score=0.9)
    work_off(one_machine)
    archive = ZipFile(
        io.BytesIO(visitor.get(f"/search/export?q=cafe&format={file_format}&manifest=true").data)
    )
    manifest, content = json.loads(archive.read("manifest.json")), archive.read(f"articles.{file_format}")
    assert (manifest["query"], manifest["rows"], manifest["models"]) == ("cafe", 1, {"test-model": 1})
    assert manifest["sha256"] == hashlib.sha256(content).hexdigest()


def test_only_the_pages_csv_has_a_byte_order_mark(visitor, api):
    assert visitor.get("/search/export").text.startswith("\ufeffid,")
    assert api("GET", "/articles/export").startswith("id,")


def test_a_search_is_narrowed_paged_and_exported_by_its_links(newsroom, visitor):
    everything = visitor.get("/search")
    second = visitor.get(link(everything, "Next page"))
    assert (len(texts(everything, "[data-row]")), len(texts(second, "[data-row]"))) == (25, 17)
    found = visitor.get("/search?q=forgetful+OR+spice")
    assert texts(found, ".toolbar > b") == ["8 articles"]
    assert set(texts(found, "h2 mark")) == {"forgetful", "spice"}
    for facet in html(found).css(".facets a:has(.count)"):
        count = facet.css_first(".count").text()
        assert texts(visitor.get(facet.attributes["href"]), ".toolbar > b")[0].split()[0] == count
    for bar in html(everything).css(".chart a")[-3:]:
        assert texts(visitor.get(bar.attributes["href"]), ".toolbar > b")[0] in bar.css_first("title").text()
    exported = visitor.get(link(everything, "Export as JSON Lines ↓"))
    assert exported.is_streamed
    records = [json.loads(line) for line in exported.text.splitlines()]
    assert (len(records), "example-model" in {record["model"] for record in records}) == (42, True)


def test_an_exported_cell_is_never_a_formula(one_machine, visitor):
    add_article(one_machine, title="=1+1")
    settle(one_machine)
    [row] = csv.DictReader(io.StringIO(visitor.get("/search/export").text))
    assert row["title"] == "'=1+1"


def test_a_bad_query_comes_back_with_its_fault(visitor):
    answer = visitor.get("/search?q=bridge+score:high")
    box = html(answer).css_first("[name=q]").attributes
    assert (answer.status_code, box["value"], box["data-fault"]) == (400, "bridge score:high", "13")
    assert "score takes a number" in texts(answer, "[role=alert]")[0]


TERMS = st.sampled_from(["a", '"b OR c"', "flagged:true", 'source:"A (B)"', "-d"])
QUERIES = st.recursive(
    TERMS,
    lambda parts: st.one_of(
        st.tuples(parts, st.sampled_from([" ", " OR ", " AND ", " NOT "]), parts).map("".join),
        parts.map("({})".format),
    ),
    max_leaves=4,
)


def conditions(text):
    def flat(query):
        return [each for part in query.parts for each in flat(part)] if isinstance(query, And) else [query]

    return flat(parse(text, lambda field, value: (1,)))


@given(QUERIES, st.sampled_from([term("flagged", "true"), term("source", "A (B)")]))
def test_a_facet_adds_or_takes_away_exactly_its_own_condition(query, by):
    smaller, larger = (toggled(query, by), query) if is_narrowed(query, by) else (query, toggled(query, by))
    assert sorted(map(repr, conditions(larger))) == sorted(map(repr, conditions(smaller) + conditions(by)))


DAYS = st.dates(date(1990, 1, 1), date(2030, 1, 1)) | st.dates(date(2026, 1, 1), date(2026, 6, 1))


@given(st.dictionaries(DAYS, st.integers(1, 99), max_size=4))
def test_a_chart_holds_every_hit_in_order(days):
    bars = charts.of_hits(days)
    assert sum(bar.total for bar in bars) == sum(days.values())
    assert [bar.period for bar in bars] == sorted({bar.period for bar in bars})
