"""The queue and the article's page, as two analysts use them."""

from urllib.parse import parse_qs, urlsplit

import pytest

from newswinnow.alerts import searches
from newswinnow.articles.document import Route
from newswinnow.reviews import actions
from tests.admin_frontend.newsroom import fill
from tests.admin_frontend.visitors import Visitor, html, link, texts, user_in
from tests.support.desk import edit, prose, rescore, settle
from tests.support.installation import load_article


@pytest.fixture
def desk(one_machine):
    fill(one_machine, ordinary=3)
    return one_machine


def follow(visitor, page, text):
    return visitor.get(link(page, text), follow_redirects=True)


def said(page):
    return texts(page, "[role=status], [role=alert]")[0]


def note_of(page):
    return html(page).css_first("#note").text()


def test_two_analysts_get_different_stories_and_overwrite_nothing_unseen(app, desk, visitor):
    analyst = Visitor(app, "analyst")
    first, second = (follow(each, each.get("/"), "Start reviewing") for each in (visitor, analyst))
    assert first.request.path != second.request.path
    same = analyst.get(first.request.path)
    assert "Test Administrator has this story open" in texts(same, ".notice")[0]
    assert "Test Analyst has it open" in texts(visitor.get("/"), ".tag")

    onward = visitor.submit(first, "#decision", follow=True, label="credible")
    refused = analyst.submit(same, "#decision", label="misleading", note="It is invented.")
    assert (refused.status_code, note_of(refused)) == (409, "It is invented.")
    assert "Test Administrator marked it credible" in said(refused)
    analyst.submit(refused, "#insist")
    undone = visitor.submit(onward, "[role=status] form", follow=True)

    assert (said(undone), load_article(desk, 1).review) == ("You took back a review. Undo z", "misleading")
    assert texts(undone, ".verdict form.inline button") == ["Take their review back"]
    assert "by Test Analyst" in texts(visitor.get("/reviewed"), ".meta")[0]


def test_nothing_typed_is_lost_whichever_button_is_pressed(app, desk, visitor):
    analyst = user_in(app, "analyst")
    page = visitor.submit(visitor.get("/articles/1"), "#decision", follow=True, note="Asked the clinic.")
    assert said(page).startswith("You wrote a note on “Secret report")
    page = visitor.submit(page, "#decision", follow=True, label="unsure", assignee=analyst.id, note="Yours?")
    assert "unsure and assigned it to Test Analyst." in said(page)
    assert note_of(visitor.submit(page, "[role=status] form", follow=True)) == "Yours?"
    visitor.post("/articles/1/assign", assignee=analyst.id, note="Please call them.")

    in_force = [each for each in actions.recent(desk.database, 6) if not each.undone and each.kind != "undo"]
    assert [(each.kind, each.note) for each in in_force] == [
        ("assign", "Please call them."),
        ("note", "Asked the clinic."),
    ]


def test_a_round_keeps_its_place_through_a_reprint_a_diff_and_a_random_story(desk, visitor):
    listing = visitor.get("/?sample=true")
    page, met = follow(visitor, listing, "Start reviewing"), []
    place = parse_qs(urlsplit(page.request.url).query)
    reprint = visitor.get(html(page).css_first("#reprints li a").attributes["href"])
    page = follow(visitor, follow(visitor, reprint, "what changed in version 2"), "Back to the article")
    assert (page.request.path, parse_qs(urlsplit(page.request.url).query)) == ("/articles/2", place)
    while page.request.path != "/":
        met += texts(page, "h1")
        page = visitor.submit(page, "#decision", follow=True, label="credible")

    for_everyone = texts(listing, ".rows > li:not(:has(.assigned)) [data-row]")
    assert (sorted(met), len(met)) == (sorted(for_everyone), 6)


def test_a_review_of_a_text_that_has_gone_says_so_and_shows_the_edit(desk, visitor):
    page = visitor.get("/articles/6")
    edit(desk, 6, body=prose("another text"))
    rescore(desk, 6, 0.9)
    settle(desk)

    after = visitor.submit(page, "#decision", follow=True, label="credible")

    assert "edited while you read it" in said(after)
    assert prose("another text", 3) in " ".join(texts(after, "#since-review[open] ins"))


def test_a_review_that_is_sent_again_is_still_of_the_text_that_was_read(desk, visitor):
    page = visitor.get("/articles/6")
    edit(desk, 6, body=prose("another text"))
    settle(desk)

    refused = visitor.submit(page, "#decision", label="credible", note="Too long. " * 300)
    after = visitor.submit(refused, "#decision", follow=True, label="credible", note="")

    assert "edited while you read it" in said(after)
    assert load_article(desk, 6).review is None


def test_a_beat_is_a_queue_with_its_count_and_is_cleared_at_once_with_one_undo(app, desk, visitor):
    me = user_in(app, "administrator").id
    form = visitor.get(link(visitor.get('/?q=list:"Local papers"'), "make this a beat"))
    assert visitor.submit(form, "main form", name="Locals").location.startswith("/?q=list")
    assert [each.name for each in searches.beats_of(desk.database, me)] == ["Locals"]
    [tab] = [each for each in html(visitor.get("/")).css(".queues a") if "Locals" in each.text()]
    beat = visitor.get(tab.attributes["href"])
    waiting = len(texts(beat, "[data-row]"))
    assert (texts(beat, ".queues [aria-current]"), waiting > 2) == ([f"Locals {waiting}"], True)
    assert "Select some stories" in said(visitor.submit(beat, ".selection", decision="dismiss"))

    cleared = visitor.submit(beat, ".selection", follow=True, decision="dismiss", all_matching="true")
    assert (said(cleared), texts(cleared, "[data-row]")) == (f"You dismissed {waiting} stories. Undo z", [])
    stale = visitor.submit(beat, ".selection", decision="credible", id=1)
    assert (stale.status_code, "dismissed it" in said(stale)) == (409, True)
    restored = visitor.submit(cleared, "[role=status] form", follow=True)
    assert texts(restored, "[data-row]") == texts(beat, "[data-row]")
    assert visitor.get("/?q=score:high").status_code == 400


def test_stories_are_joined_by_an_articles_number_or_address(desk, visitor):
    for other in ("6", "http://127.0.0.1:8000/articles/6?queue=1", load_article(desk, 6).url):
        joined = visitor.submit(visitor.get("/articles/1"), "#join form", follow=True, other=other)
        assert load_article(desk, 6).story_id == 1
        visitor.submit(joined, "[role=status] form", follow=True)
        assert load_article(desk, 6).story_id == 6
    for other in ("999", "the other one"):
        refused = visitor.post("/articles/1/join", other=other)
        assert (refused.status_code, html(refused).css_first("#other").attributes["value"]) == (400, other)


def test_a_program_takes_stories_says_what_it_saw_and_undoes_by_name(desk, api):
    waiting = api("GET", "/queue?q=spice")
    taken, seen = api("POST", "/queue/next?q=spice"), {"last_action": waiting["last_action"]}
    article = taken["article_id"]
    assert [row["article"]["id"] for row in waiting["items"]] == [article]
    assert api("POST", f"/queue/next?q=spice&cursor={taken['cursor']}")["article_id"] is None

    done = api(
        "POST", "/queue/actions", 201, json={"article_ids": [article, 1], "dismiss": True, "seen": seen}
    )
    for method, path, body in (
        ("POST", "reviews", {"label": "credible"}),
        ("PUT", "assignee", {"assignee_id": None}),
        ("POST", "reviews/undo", {}),
        ("POST", "separate", {}),
        ("POST", "join", {"other_id": 6}),
    ):
        refusal = api(method, f"/articles/{article}/{path}", 409, json=body | {"seen": seen})["error"]
        assert refusal["current"] == {"last_action": done["items"][0]["id"]}
    api("POST", f"/reviews/{done['items'][0]['id']}/undo", 409, json={"seen": seen})
    assert len(api("POST", f"/reviews/{done['items'][0]['id']}/undo")["items"]) == 2
    assert api("GET", "/queue?q=spice")["total"] == 1
    assert api("POST", f"/articles/{article}/separate")["kind"] == "separate"


def test_a_text_that_was_extracted_again_is_not_shown_as_edited(desk, visitor):
    visitor.post("/articles/1/review", label="credible")
    edit(desk, 1, Route.REEXTRACTED, body=prose("all of it"))
    settle(desk)
    page = visitor.get("/articles/1")
    assert "extracted again" in texts(page, "#versions li")[0]
    assert ("and not edited" in page.text, texts(page, "#since-review")) == (True, [])


def test_a_review_says_what_it_is_of_and_a_reprint_can_leave_its_story(newsroom, visitor):
    visitor.post("/articles/2/review", label="credible", version=1, note="a\r\n" * 1000)
    assert "That review is of version 1" in visitor.get("/articles/2").text
    assert link(visitor.get("/articles/1"), "another article of this story") == "/articles/2"
    after = visitor.post("/articles/1/separate", follow=True)
    assert ("made it a story of its own" in after.text, texts(after, "#reprints")) == (True, [])
    assert html(visitor.get("/")).css("[data-row][href^='/articles/1?']")
