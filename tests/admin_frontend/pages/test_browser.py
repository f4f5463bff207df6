"""In real Chromium, with axe-core's check on every page that is visited."""

from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from newswinnow.accounts import setup
from newswinnow.pipeline import engines
from newswinnow.pipeline.events import JobKind
from newswinnow.reviews import actions
from tests.admin_frontend.newsroom import CLAIMS
from tests.admin_frontend.visitors import KeywordDetector
from tests.support.browser import accessibility_faults, create_administrator, serving, sign_in
from tests.support.desk import Webhook
from tests.support.installation import work_off
from tests.support.sites import Site


def arrive(page, heading):
    expect(page.get_by_role("heading", name=heading).first).to_be_attached()
    page.wait_for_load_state()
    assert accessibility_faults(page) == []


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).click()


def test_a_new_users_first_ten_minutes(one_machine, page, monkeypatch):
    monkeypatch.setattr(engines, "load_detector", lambda settings: KeywordDetector())
    with serving(one_machine) as address, Site() as site, Webhook() as hook:
        stories = site.publish(range(12))
        site.front_page(stories, feed=site.feed(stories))
        flagged = [story for story in stories if "reservoir" in story.body]
        page.goto(address)
        arrive(page, "Create the first administrator")
        create_administrator(page, f"{address}/setup?code={setup.setup_token(one_machine.database)}")
        arrive(page, "Nothing is being watched yet")

        click(page, "Add a source")
        page.get_by_label("Address", exact=True).fill(site.origin)
        page.keyboard.press("Enter")
        expect(page.get_by_role("progressbar")).to_be_visible()
        work_off(one_machine, JobKind.PREVIEW)
        expect(page.get_by_role("link", name=site.url("/feed.xml"))).to_be_visible()
        expect(page.locator(".sample")).to_contain_text("Test Author")
        arrive(page, "Preview")
        click(page, "Add source", "button")
        expect(page.get_by_text("Its first crawl starts now")).to_be_visible()
        click(page, "Crawl now", "button")
        expect(page.get_by_text("Asked for a crawl of 1 source")).to_be_visible()
        with ThreadPoolExecutor() as elsewhere:  # this thread's event loop is the browser's
            kinds = JobKind.HARVEST, JobKind.SCORE, JobKind.STORY, JobKind.INDEX
            elsewhere.submit(work_off, one_machine, *kinds).result()
        expect(page.get_by_role("row", name="Stored as an article 12")).to_be_visible()  # with no reload
        page.get_by_role("link", name="Edit").focus()  # the report holds still while it has the focus
        arrive(page, "Runs")

        click(page, "Search")
        page.get_by_label("Query", exact=True).fill("reservoir")
        page.keyboard.press("Enter")
        expect(page.locator("[data-row]")).to_have_count(len(flagged))
        click(page, "Help", "button")
        arrive(page, "Writing a query")
        page.keyboard.press("Escape")
        click(page, flagged[0].title)
        arrive(page, "Flagged for review")
        with page.expect_popup() as original:
            click(page, "Original")
        original.value.wait_for_load_state()
        visit = [each for each in site.visits if each.path == flagged[0].path][-1]
        assert ("Chrome" in visit.headers["User-Agent"], visit.headers["Referer"]) == (True, None)

        page.goto(f"{address}/destinations")
        page.get_by_label("Name").fill("Desk chat")
        page.get_by_label("Address").fill(hook.url)
        click(page, "Add destination", "button")
        arrive(page, "Desk chat")
        page.goto(f"{address}/search?q=flagged:true")
        click(page, "Save search")
        page.get_by_label("Name").fill("Flags")
        page.get_by_label("Notify").select_option(label="Desk chat")
        arrive(page, "Save a search")
        click(page, "Save", "button")
        expect(page.get_by_text("Notifies Desk chat at once")).to_be_visible()
        arrive(page, "Flags")


def test_an_analysts_round_by_keyboard(newsroom, page):
    first, second, third = list(CLAIMS)[:3]
    page.emulate_media(color_scheme="dark")
    with serving(newsroom) as address:
        sign_in(page, address, "Test Analyst")
        expect(page.locator(".rows > li").first).to_contain_text("5 articles in 5 outlets")
        arrive(page, "Review queue")
        page.keyboard.type("/spice")  # which runs no shortcut
        expect(page.get_by_label("Any search is a queue")).to_have_value("spice")
        for key in ("Escape", "d", "j", "j", "x"):  # with nothing selected, the d does nothing
            page.keyboard.press(key)
        expect(page.get_by_role("button", name="Dismiss")).to_be_visible()
        for key in ("k", "Enter"):
            page.keyboard.press(key)
        page.wait_for_url("**/articles/1?queue=1&*")
        arrive(page, first)
        expect(page.locator("article mark")).to_have_count(2)
        expect(page.locator("#reprints li")).to_have_count(4)

        page.keyboard.type("?s")  # the help is open, so this marks nothing
        for key in ("Escape", "n"):
            page.keyboard.press(key)
        page.keyboard.type("much cause, no source")  # these letters mark nothing while typed in the note
        page.keyboard.press("Escape")
        page.reload()  # the note outlives it
        page.keyboard.press("c")
        arrive(page, second)
        page.keyboard.press("z")
        expect(page.get_by_text("You took back a review.")).to_be_visible()
        expect(page.get_by_label("Note")).to_have_value("much cause, no source")
        page.wait_for_load_state()
        page.keyboard.press("m")
        expect(page.get_by_role("heading", name=second)).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("j")
        expect(page.get_by_role("heading", name=third)).to_be_visible()
        page.get_by_label("Assigned to").select_option(label="Test Administrator")
        click(page, "Assign", "button")
        expect(page.get_by_role("status")).to_contain_text("to Test Administrator.")
        page.wait_for_load_state()
        page.keyboard.type("gs")  # the search page, and not the mark for satire
        arrive(page, "Seen")
        page.keyboard.type("gd")
        expect(page.get_by_text("2 of 3 reviewed flags marked misleading")).to_be_visible()
        arrive(page, "Dashboard")

    done = [(each.kind, each.label, each.note, each.undone) for each in actions.recent(newsroom.database, 4)]
    assert done[::-1] == [
        ("review", "credible", "much cause, no source", True),
        ("undo", "credible", "", False),
        ("review", "misleading", "much cause, no source", False),
        ("assign", None, "", False),
    ]


def test_the_pages_fit_a_phone(newsroom, page):
    page.set_viewport_size({"width": 340, "height": 700})
    visited = ("/", "/search", "/articles/1", "/sources/1", "/dashboard", "/searches/1", "/destinations")
    others = (
        "/activity",
        "/articles/2/versions/2",
        "/lists",
        "/sources/import",
        "/account",
        "/users",
        "/sources",
    )
    with serving(newsroom) as address:
        sign_in(page, address, "Test Administrator")
        page.goto(f"{address}/articles/1")
        for within_reach in (page.locator("article p").first, page.get_by_role("button", name="Misleading")):
            expect(within_reach).to_be_in_viewport()
        for path in (*visited, *others):
            assert page.goto(address + path).ok
            assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
            assert path in visited or accessibility_faults(page) == []
        expect(page.get_by_role("link", name="Dashboard")).to_be_hidden()
        click(page, "Menu", "button")
        expect(page.get_by_role("link", name="Dashboard")).to_be_in_viewport()
        page.keyboard.press("Escape")
        page.get_by_label("Select all on this page").check()
        click(page, "Pause", "button")
        expect(page.get_by_role("status")).to_have_text("Paused 6 sources.")
