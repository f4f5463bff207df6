import hashlib
import io
import json
from zipfile import ZipFile

import pytest

from tests.admin_frontend.visitors import html, texts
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
    assert api("GET", "/articles?q=list:nosuch")["hints"] == ["There is no list named “nosuch”."]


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
