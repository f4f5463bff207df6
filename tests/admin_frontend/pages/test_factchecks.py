"""Fact-checks in the pages and the API."""

import io
import json

from playwright.sync_api import expect

from admin_frontend import create_app
from tests.admin_frontend.visitors import Program, texts, user_in
from tests.support.browser import accessibility_faults, serving, sign_in
from tests.support.factchecks import claim_review, import_content, stored_factchecks
from tests.support.installation import add_article, add_source, load_article, work_off

FORM = "main form.card"


def upload(*things):
    return io.BytesIO(json.dumps(things).encode()), "checks.json"


def test_an_empty_desk_is_led_to_its_first_factchecks(one_machine, visitor):
    assert "Get fact-checks" in texts(visitor.get("/factchecks"), ".empty a")
    report = visitor.post(
        "/factchecks/import", file=upload(claim_review("1 <img src=x>", "Owls"), {"claim": "a"})
    )
    assert texts(report, ".notice b, .notice li") == [
        "1 added, 0 updated, 0 unchanged, 1 rejected.",
        "item 2: It has no url.",
    ]
    assert texts(visitor.get("/factchecks"), "[data-row], .rating") == ["1 <img src=x>", "Owls"]
    sorted_now = visitor.submit(
        visitor.get("/factchecks/ratings"), ".rows form", to_class="false", follow=True
    )
    assert "That moved 1 fact-check." in sorted_now.text
    assert "sorted as false" in visitor.get("/factchecks/1").text

    # No worker runs here, so nothing is fetched.
    assert "Following 3 more checkers" in visitor.post("/factchecks/checkers", lang="fr", follow=True).text
    kept = visitor.post(
        "/factchecks/subscriptions", address="checker.example/a", password="s3cret", follow=True
    )
    assert texts(kept, "#subscriptions h3") == ["https://checker.example/a?key=***"]


def test_all_that_pass_a_filter_are_withdrawn_and_an_import_does_not_bring_them_back(one_machine, visitor):
    things = [claim_review("Ballots"), claim_review("Вакцины")]
    import_content(one_machine, things)
    listed = visitor.get("/factchecks?text=вакцины")
    visitor.post("/searches/new", name="Vaccines", query="repeats:2")
    warned = visitor.submit(listed, ".pager form")
    assert "would miss it: Vaccines." in warned.text
    assert "Withdrew 1 fact-check." in visitor.submit(warned, "#insist", follow=True).text
    import_content(one_machine, things)
    assert [each.claim for each in stored_factchecks(one_machine)] == ["Ballots"]
    assert "Restored 1" in visitor.submit(visitor.get("/factchecks/2"), ".heading form", follow=True).text


def test_two_analysts_who_rate_one_claim_overwrite_nothing_unseen(one_machine, visitor, api):
    visitor.post("/factchecks/new", claim="Watched")
    assert visitor.post("/factchecks/new", claim="watched", rating="True").status_code == 409
    first, second = (visitor.get("/factchecks/1/edit") for _ in range(2))
    unrated = visitor.get("/factchecks/1")
    assert "ClaimReview for your own page" in visitor.submit(first, FORM, rating="False", follow=True).text
    refused = visitor.submit(second, FORM, rating="True")
    assert "changed the rating field to “False”" in texts(refused, ".problem")[0]

    api("POST", "/factchecks/withdrawals", 409, json={"ids": [1], "seen": {"1": {"rating": None}}})
    refused = visitor.submit(unrated, ".heading form")
    assert "Fact-check 1: Test Administrator changed the rating field" in texts(refused, ".problem")[0]
    assert "Withdrew 1 fact-check." in visitor.submit(refused, "#insist", follow=True).text


def test_the_api_pages_through_factchecks_and_writes_the_desks_own(installation):
    api = Program(create_app(installation, ""), "analyst")
    dates = ["2024-01-02", None, "2024-01-02", "2023-05-06"]
    rows = [
        {"claim": f"Claim {n}", "url": f"https://checker.example/{n}", "date": day}
        for n, day in enumerate(dates)
    ]
    assert api("POST", "/factchecks/import", data={"file": upload(*rows)})["added"] == 4
    page, seen = {"cursor": None}, []
    for _ in rows:
        page = api("GET", "/factchecks", query_string={"limit": 1, "cursor": page["cursor"]})
        seen += [item["claim"] for item in page["items"]]
    assert (seen, page["cursor"], page["total"]) == (["Claim 2", "Claim 0", "Claim 3", "Claim 1"], None, 4)

    article = load_article(installation, add_article(installation))
    own = api("POST", "/factchecks", 201, json={"claim": "Ours", "article_id": article.id})
    assert (own["watched"], own["appearances"], own["lang"]) == (True, [article.url], "en")
    assert api("GET", "/factchecks?watched=true")["items"] == [own]
    assert api("PATCH", f"/factchecks/{own['id']}", json={"rating": "Falso"})["rating_class"] == "false"
    api("PATCH", "/factchecks/1", 409, json={"rating": "True"})
    assert [each["claimReviewed"] for each in api("GET", "/factchecks/export?provenance=desk")] == ["Ours"]


def test_a_selected_sentence_becomes_a_watched_claim(one_machine, app, page):
    article = load_article(one_machine, add_article(one_machine))
    checkers_page = add_article(one_machine, add_source(one_machine, "checker.example", role="fact-checker"))
    work_off(one_machine)
    select = "getSelection().selectAllChildren(document.querySelector('.prose p'))"
    with serving(one_machine) as address:
        sign_in(page, address, user_in(app, "administrator").name)
        page.goto(f"{address}/articles/{article.id}")
        page.evaluate(select)
        expect(page.locator("[data-selection]")).to_have_value(sentence := article.body.partition("\n")[0])
        page.keyboard.press("f")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(sentence)
        assert accessibility_faults(page) == []

        page.goto(f"{address}/factchecks/pages/{checkers_page}")
        page.evaluate(select)
        page.get_by_label("Rating").fill("False")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("heading", name="No page to complete")).to_be_visible()
    assert sorted((each.watched, each.provenance) for each in stored_factchecks(one_machine)) == [
        (False, "crawl"),
        (True, "desk"),
    ]
