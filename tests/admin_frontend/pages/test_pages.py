"""What holds for every page."""

import re

import pytest
from jinja2.nodes import Filter
from sqlalchemy import update

from admin_frontend import wording
from admin_frontend.access import role_for
from detector import Status
from harvester import Outcome
from newswinnow.alerts import destinations, searches
from newswinnow.storage import tables
from tests.admin_frontend.visitors import Visitor, html, texts, user_in
from tests.support.deciding import record_review
from tests.support.desk import edit, settle, write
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
    record_review(database, 2, me.id, "unsure", MARKUP)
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
