import csv
import io
import json
import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2.nodes import Filter
from sqlalchemy import update

from admin_frontend import charts, protection, wording
from admin_frontend.access import role_for
from detector import Status
from harvester import Outcome
from newswinnow.alerts import destinations, searches
from newswinnow.reviews import actions
from newswinnow.search.narrowing import is_narrowed, term, toggled
from newswinnow.search.parser import parse
from newswinnow.search.query import And
from newswinnow.sources import lists, manage
from newswinnow.storage import tables
from tests.admin_frontend.visitors import Visitor, html, link, texts, user_in
from tests.support.desk import Webhook, edit, settle, write
from tests.support.installation import add_article, add_source

MARKUP = "\"'><x-injected>"


def crawl(visitor):
    """One page of each sort that links lead to, starting from the queue."""
    waiting, seen = ["/", "/articles/1"], {}
    while waiting:
        address = waiting.pop()
        sort = re.sub(r"=[^&]*|\d\d+", "", address)
        if sort not in seen:
            seen[sort] = response = visitor.get(address, follow_redirects=True)
            assert response.status_code == 200, address
            if response.mimetype == "text/html":
                found = (
                    each.attributes["href"].partition("#")[0] for each in html(response).css("a[href^='/']")
                )
                waiting += [each for each in found if not each.endswith("openapi.json")]
    return [response for response in seen.values() if response.mimetype == "text/html"]


def test_each_empty_page_says_what_to_do_next(visitor):
    for path in ("/", "/reviewed", "/activity", "/search", "/search?q=x", "/sources", "/lists", "/searches"):
        assert re.search(
            r"Add a source|Open a story|the queue|Try|Name your|choose", texts(visitor.get(path), ".empty")[0]
        )
    assert "newswinnow serve" in visitor.get("/dashboard").text


def test_every_link_works_and_text_from_outside_stays_text(app, one_machine, visitor):
    database, me = one_machine.database, user_in(app, "administrator")
    source = add_source(one_machine, name=MARKUP, list_name=MARKUP, tags=[MARKUP], interval="90s")
    fields = {"title": MARKUP, "body": f"{MARKUP} bridge", "authors": (MARKUP,), "language": MARKUP}
    add_article(one_machine, source, score=0.9, url="javascript:alert(1)", **fields)
    edit(one_machine, add_article(one_machine, source, score=0.9), title=MARKUP, body=MARKUP)
    settle(one_machine)
    actions.record(database, 2, me.id, "unsure", MARKUP)
    searches.save(
        one_machine, me.id, MARKUP, "bridge", destinations.add(database, MARKUP, "json://a.example").id
    )
    write(one_machine, update(tables.sources).values(health="failing", cause=MARKUP, listings=[MARKUP]))
    write(one_machine, update(tables.jobs).values(state="dead", detail=MARKUP, due_at=None))
    pages = [*crawl(visitor), visitor.get("/search", query_string={"q": MARKUP})]
    assert sum(MARKUP in html(page).text() for page in pages) > 15
    for page in pages:
        assert not html(page).css("x-injected, [href^=javascript], [src^=http], link[href^=http], [style]")
        for out in html(page).css("a[href^='https:']"):
            assert "noreferrer" in out.attributes["rel"]


@pytest.mark.parametrize("role", ["viewer", "analyst"])
def test_no_link_or_form_is_offered_to_a_role_that_it_would_refuse(app, newsroom, role):
    routes, rank = app.url_map.bind(""), user_in(app, role)
    for page in crawl(Visitor(app, role)):
        for form in html(page).css("form[method=post][action]:has(button)"):
            endpoint, _ = routes.match(form.attributes["action"].partition("?")[0], "POST")
            with app.app_context():
                assert rank.has(role_for(endpoint, "POST")), endpoint


def test_no_value_of_a_parameter_or_field_is_a_server_error(app, newsroom, visitor):
    names = (
        "q sort cursor format text state list_id yielding reverse age assignee_id sample queue days preview "
        "url name list_name tags interval include body_selector render backfill label note version assignee "
        "action id to_list all_matching new_name query destination_id cadence job role password current next"
    )
    token = visitor.csrf_token()
    usable = {"url": "a.example", "name": "a", "label": "unsure", "action": "move", "role": "administrator"}
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(("/api", "/static", "/health", "/sign-out")) or rule.rule.endswith("/test"):
            continue
        path = re.sub("<.*?>", "1", rule.rule)
        for value in ("", "9" * 30, "a\0", "²\N{GRINNING FACE}\n(", "http://["):
            odd = dict.fromkeys(names.split(), value)
            if "GET" in rule.methods:
                for fields in (odd, {"cursor": value}):
                    assert visitor.get(path, query_string=fields).status_code < 500, (path, value)
            if "POST" in rule.methods:
                for fields in (odd, odd | usable | {"password": ""}):
                    sent = visitor.client.post(path, data=fields | {"csrf_token": token})
                    assert sent.status_code < 500, (path, value)
    assert visitor.get(f"/articles/{'9' * 30}").status_code == 404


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


def test_a_source_with_a_fault_comes_back_as_it_was_typed(one_machine, visitor):
    answer = visitor.post("/sources/new", url="gazette.example", name="Gazette", interval="now and then")
    assert (answer.status_code, html(answer).css_first("#name").attributes["value"]) == (400, "Gazette")
    assert "interval is not valid" in texts(answer, "[role=alert]")[0]
    assert manage.every(one_machine.database) == []


def test_saving_a_sources_form_unchanged_changes_nothing(one_machine, visitor):
    settings = {
        "tags": "a, b c",
        "include": "*/a/* */b/*",
        "interval": "90s",
        "backfill": 0,
        "render": "never",
    }
    source = add_source(one_machine, list_name="Local", paused=True, body_selector="div > p", **settings)
    before = manage.get(one_machine.database, source)
    form = html(visitor.get(f"/sources/{source}/edit"))
    fields = {each.id: each.attributes["value"] or "" for each in form.css("main input[id]")}
    fields["render"] = form.css_first("#render option[selected]").attributes["value"]
    assert visitor.post(f"/sources/{source}/edit", **fields).status_code == 303
    assert manage.get(one_machine.database, source) == before


def test_many_sources_are_filtered_and_acted_on_at_once(one_machine, visitor):
    visitor.post(
        "/sources/import", text="\n".join(f"paper{n}.example" for n in range(60)) + "\nother.example"
    )
    visitor.post("/lists", new_name="Papers")
    visitor.post("/sources/act", action="move", to_list=1, all_matching="true", text="paper")
    visitor.post("/sources/act", action="pause", id=[1, 2])
    assert lists.every(one_machine.database) == [lists.CrawlList(1, "Papers", 60, 2, 0)]
    assert texts(visitor.get("/sources?state=paused&reverse=true"), "[data-row]") == [
        "paper1.example",
        "paper0.example",
    ]
    assert texts(visitor.get("/sources?list_id=0"), "[data-row]") == ["other.example"]
    for action, paused in (("pause", 60), ("resume", 0)):
        visitor.post("/lists/1", action=action)
        assert lists.get(one_machine.database, 1).paused == paused
    visitor.post("/lists/1", action="rename", name="Dailies")
    assert "Deleted Dailies" in visitor.post("/lists/1", action="delete", follow=True).text
    assert "Select some sources" in visitor.post("/sources/act", action="remove", follow=True).text
    visitor.post("/sources/act", action="remove", all_matching="true", text="paper")
    assert visitor.get("/sources/export?format=text").text == "https://other.example/\n"


def test_an_upload_gets_a_report_for_each_row(visitor):
    saved = (
        "\ufeffOur sources\n\nURL;Name\ngazette.example;Gazette\nnot an address;x\ngazette.example;Again\n"
    )
    report = visitor.post("/sources/import", file=(io.BytesIO(saved.encode()), "список.csv"))
    assert texts(report, "td .tag") == ["Rejected", "Added", "Already there"]
    assert texts(report, "td:first-child") == ["5", "4", "6"]


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "opml", "text"])
def test_an_export_of_sources_imports_again(one_machine, visitor, file_format):
    add_source(one_machine)
    exported = visitor.get(f"/sources/export?format={file_format}")
    name = exported.headers["Content-Disposition"].split('"')[1]
    assert texts(visitor.post("/sources/import", file=(io.BytesIO(exported.data), name)), "td .tag") == [
        "Already there"
    ]


def test_an_upload_past_the_limit_is_refused(visitor):
    answer = visitor.post("/sources/import", file=(io.BytesIO(b"a" * protection.MAX_BODY_BYTES), "a.csv"))
    assert (answer.status_code, "at most 10 MB" in answer.text) == (413, True)


def test_a_destination_is_tested_and_its_address_never_shown(visitor):
    with Webhook() as hook:
        visitor.post("/destinations", name="Chat", url=hook.url)
        assert "was delivered" in visitor.post("/destinations/1/test", follow=True).text
        visitor.post("/destinations/1", name="Desk chat", url="")
        hook.status = 500
        assert visitor.post("/destinations/1/test").status_code == 400
    assert [message["title"] for message in hook.received] == ["A test from newswinnow"]
    for path in ("/destinations", "/destinations/1", "/searches/new"):
        assert "Desk chat" in visitor.get(path).text
        assert "secret-token" not in visitor.get(path).text


def test_a_review_says_what_it_is_of_and_a_reprint_can_leave_its_story(newsroom, visitor):
    visitor.post("/articles/2/review", label="credible", version=1, note="a\r\n" * 1000)
    assert "That review is of version 1" in visitor.get("/articles/2").text
    assert link(visitor.get("/articles/1"), "another article of this story") == "/articles/2"
    after = visitor.post("/articles/1/separate", follow=True)
    assert ("made it a story of its own" in after.text, texts(after, "#reprints")) == (True, [])
    assert html(visitor.get("/")).css("[data-row][href^='/articles/1?']")


def test_every_outcome_and_status_has_its_words():
    assert set(wording.OUTCOMES) >= set(Outcome)
    assert set(wording.STATUSES) >= set(Status)


def test_the_templates_use_only_filters_that_exist(app):
    """Jinja reports a missing one only when its branch is taken."""
    environment = app.jinja_env
    for name in environment.list_templates():
        tree = environment.parse(environment.loader.get_source(environment, name)[0])
        assert {each.name for each in tree.find_all(Filter)} <= set(environment.filters), name


def test_a_dead_job_is_replayed_from_the_dashboard(newsroom, visitor):
    job = html(visitor.get("/dashboard")).css_first("[name=job]").attributes["value"]
    after = visitor.post("/jobs/replay", job=job, follow=True)
    assert ("Queued 1 job again." in after.text, "The job hung." in after.text) == (True, False)
