"""Matches and tips, on the pages and in the API."""

import pytest

from newswinnow.articles.evidence import snapshots_of
from newswinnow.pipeline.engines import Engines
from newswinnow.storage import tables
from tests.admin_frontend.visitors import KeywordDetector, Visitor, html, texts
from tests.support.browser import accessibility_faults, serving, sign_in
from tests.support.installation import load_article
from tests.support.matching import (
    CLAIM,
    DEBUNK,
    HOAX,
    SPANISH_HOAX,
    add_factcheck,
    add_hoax,
    answering,
    hoax_page,
    match_all,
    queued,
)
from tests.support.sites import Site

REJECT, CONFIRM = (f"form:has([data-key={key}])" for key in "ry")


@pytest.fixture
def desk(matching_here, monkeypatch):
    """Fact-check 1, repeated by articles 1 and 2, and disputed by 3."""
    monkeypatch.setattr(Engines, "detector", KeywordDetector())
    add_factcheck(matching_here, date="2024-05-10", claimant="<b>A post</b>")
    add_hoax(matching_here, body=CLAIM, published="2024-05-01")
    add_hoax(matching_here, "diario", SPANISH_HOAX, published="2024-05-12")
    add_hoax(matching_here, "herald", DEBUNK, published="2024-05-13")
    match_all(matching_here)
    return matching_here


def test_the_article_page_shows_both_texts_and_refuses_a_stale_decision(app, desk, visitor):
    page = visitor.get("/articles/2")
    assert texts(page, ".match h2") == ["Resembles a claim that Example Checks rated False"]
    assert texts(page, ".match blockquote") == [SPANISH_HOAX["body"], CLAIM]
    assert texts(page, ".match bdi") == ["<b>A post</b>"]
    assert texts(visitor.get("/articles/3"), ".match h2")[0].startswith("Disputes a claim")
    assert not html(Visitor(app, "viewer").get("/articles/2")).css(".match form")

    colleague = Visitor(app, "analyst")
    colleague.submit(colleague.get("/articles/2"), REJECT)
    refused = visitor.submit(page, CONFIRM)
    assert refused.status_code == 409
    assert "Test Analyst rejected this match" in texts(refused, ".problem")[0]
    assert list(queued(desk)) == [1]

    overruled = visitor.submit(refused, "#insist", follow=True)
    assert texts(overruled, ".match h2") == ["Repeats a claim that Example Checks rated False"]


def test_one_key_confirms_rejects_or_joins_and_a_phone_shows_the_text_first(desk, visitor, page):
    with serving(desk) as address:
        sign_in(page, address, "Test Administrator")
        for article, key, notice in ((1, "y", "You confirmed"), (3, "r", "You rejected"), (2, "t", "oined")):
            page.goto(f"{address}/articles/{article}")
            page.keyboard.press(key)
            page.get_by_role("status").filter(has_text=notice).wait_for()
        assert accessibility_faults(page) == []
        page.set_viewport_size({"width": 340, "height": 700})
        text, match = (page.locator(each).first.bounding_box() for each in ("article", ".match"))
        assert text["y"] < match["y"]
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert load_article(desk, 1).story_id == load_article(desk, 2).story_id


def test_a_factchecks_page_and_the_api_say_who_repeated_it(desk, visitor, api):
    page = visitor.get("/factchecks/1")
    assert texts(page, "#repeats > p")[0] == (
        "2 articles in 2 outlets, in English (1), Spanish (1). "
        "1 outlet repeated it after the fact-check of 10 May 2024."
    )
    assert texts(page, "#repeats td.name a") == ["gazette.example", "diario.example"]
    assert [each["articles_after"] for each in api("GET", "/factchecks/1/repeats")["outlets"]] == [0, 1]
    assert 2 in [each["article"]["id"] for each in api("GET", "/articles/1/similar")["items"]]

    [match] = api("GET", "/articles/1/matches")["items"]
    assert (match["debunked"], match["factcheck"]["rating"]) == (True, "False")
    assert not api("PUT", "/articles/1/matches/1", json={"decision": "rejected"})["debunked"]
    api("PUT", "/articles/1/matches/1", 409, json={"decision": "repeats", "seen": {"decision": None}})


def test_a_pasted_tip_is_kept_only_if_it_is_saved(desk, visitor):
    tip = f"Forwarded many times: {CLAIM}"
    unanswered = visitor.post("/lookup", tip=tip)
    assert (unanswered.status_code, texts(unanswered, "#tip")) == (503, [tip])

    add_factcheck(desk, claim="A comet will hit the moon.", url="https://checker.example/comet")
    with answering(desk):
        page = visitor.post("/lookup", tip=tip)
    assert "still being read (1 left)" in texts(page, ".caution")[0]
    assert texts(page, ".match h2") == ["Resembles a claim that Example Checks rated False"]
    assert texts(page, "#similar li a")[:2] == [HOAX["title"], SPANISH_HOAX["title"]]
    assert "Flagged for review" in texts(page, ".verdict h2")[0]
    with desk.database.read() as connection:
        assert connection.execute(tables.calls.select()).all() == []
        assert len(connection.execute(tables.articles.select()).all()) == 3

    for _ in range(2):
        assert visitor.post("/lookup", tip="Otters run the harbour.", step="save").location == "/articles/4"
    match_all(desk)
    assert queued(desk)[4] == "Sent in as a tip by Test Administrator"
    assert visitor.get("/articles/4").status_code == 200


def test_an_address_is_looked_up_and_saved_without_adding_a_source(desk, api):
    hoax, watched = hoax_page(1), len(api("GET", "/sources")["items"])
    with Site() as site, answering(desk):
        site.add(hoax.path, hoax.html())
        url, gone = site.url(hoax.path), site.url("/gone")
        answer = api("POST", "/lookup", json={"tip": url})
        assert (answer["title"], answer["article_id"], answer["matches"][0]["passage"]) == (
            hoax.title,
            None,
            CLAIM,
        )
        assert "Paste its text" in api("POST", "/lookup", 400, json={"tip": gone})["error"]["message"]

        saved = api("POST", "/tips", 201, json={"tip": url})["article_id"]
        add_factcheck(desk, appearances=(gone,))
        match_all(desk)
        assert api("POST", "/lookup", json={"tip": url})["article_id"] == saved
        assert site.hits(hoax.path) == 2
        assert api("POST", "/lookup", json={"tip": gone})["matches"][0]["listed"]
    assert saved in queued(desk)
    assert [each.held_since for each in snapshots_of(desk.database, saved)] == [None]
    assert len(api("GET", "/sources")["items"]) == watched


def test_a_tips_address_goes_through_the_guard(desk, api):
    desk.settings.allow_networks = ()
    with Site() as site, answering(desk):
        for path in ("/lookup", "/tips"):
            assert (
                "ALLOW_NETWORKS" in api("POST", path, 400, json={"tip": site.url("/a")})["error"]["message"]
            )
        assert not site.visits


def test_an_installation_without_factchecks_says_how_to_get_some(visitor):
    link = html(visitor.get("/lookup")).css_first(".caution a").attributes["href"]
    assert "import" in visitor.get(link).text.lower()
