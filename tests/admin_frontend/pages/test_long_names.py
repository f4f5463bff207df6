from newswinnow.accounts import users
from newswinnow.alerts import searches
from tests.support.browser import PASSWORD, accessibility_faults, serving, sign_in
from tests.support.deciding import record_review
from tests.support.desk import prose, settle
from tests.support.installation import add_article, add_source
from tests.support.spread import add_claim, add_match

NAME = "W" * 100
SCHEMES = ("light", "dark")


def test_on_a_phone_filters_are_in_sight_and_no_long_name_widens_a_page(app, one_machine, page):
    user = users.add(one_machine.database, NAME[:60], PASSWORD, users.Role.ADMINISTRATOR)
    claim = add_claim(one_machine, NAME, NAME)
    for number, role in enumerate(["unreliable", "ordinary", "ordinary"]):
        named = {"name": f"{NAME}{number}", "list_name": NAME, "role": role}
        source = add_source(one_machine, f"https://{NAME[:60]}{number}.example/", **named)
        fields = {"title": NAME, "authors": (NAME,), "links": (f"https://{NAME[:60]}.example/",)}
        article = add_article(one_machine, source, score=0.9, body=prose(number // 2), **fields)
        add_match(one_machine, article, claim)
    settle(one_machine)
    record_review(one_machine.database, article, user.id, "misleading", NAME)
    searches.save(one_machine, user.id, NAME, NAME)
    checked = [
        "/spreading",
        "/spreading?kind=claims",
        "/sources/1/profile",
        "/sources/2/copies/1",
        f"/compare?q={NAME}&split=outlet",
        "/dashboard",
        f"/search?q=list:{NAME} seen:7d",
    ]
    others = ["/", "/reviewed", "/activity", "/articles/1", "/searches", "/sources", "/sources/1", "/lists"]
    page.set_viewport_size({"width": 340, "height": 700})
    with serving(one_machine) as address:
        sign_in(page, address, user.name)
        for number, path in enumerate([*others, "/users", f"/search?q=list:{NAME}x", *checked]):
            page.emulate_media(color_scheme=SCHEMES[number % 2])
            assert page.goto(address + path).ok
            assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
            assert path not in checked or accessibility_faults(page) == []
        assert page.get_by_role("link", name="Remove seen:7d").is_visible()
        for summary in ("Filters", "Export", user.name):
            page.locator("summary", has_text=summary).click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
