from tests.admin_frontend.visitors import html, texts
from tests.support.spread import add_spread


def follow(visitor, page, selector):
    return visitor.get(html(page).css_first(selector).attributes["href"])


def test_a_new_desk_is_shown_the_next_step_and_no_machinery(visitor):
    for path in ("/spreading", "/dashboard", "/search"):
        page = visitor.get(path)
        assert "Add a source" in texts(page, ".empty a"), path
        assert not html(page).css(".figures, .filters, .chart"), path
    assert len(texts(page, ".sections a")) <= 7


def test_spreading_in_the_page_and_the_api(one_machine, visitor, api):
    add_spread(one_machine)
    page = visitor.get("/spreading?since=24h&hide_agency=true")
    assert texts(page, ".gain, [data-row], .crossed") == [
        "+2 outlets",
        "hoax",
        "Crossed from unreliable to ordinary",
    ]
    assert texts(follow(visitor, page, ".meta a"), ".toolbar > b") == ["3 articles"]
    assert texts(follow(visitor, page, ".tabs a[href*=claims]"), ".empty h2") == [
        "No claim has gained an outlet"
    ]
    refused = visitor.get("/spreading?since=monday&q=tide")
    assert (refused.status_code, html(refused).css_first("[name=q]").attributes["value"]) == (400, "tide")

    items = api("GET", "/spreading")["items"]
    assert [
        (each["article"]["title"], each["outlets"], each["origin"], each["crossed"]) for each in items
    ] == [
        ("budget", 4, "Wire", False),
        ("hoax", 3, "Truth", True),
        ("harvest", 2, "Wire", False),
    ]
    for wrong in ("since=999999w", "since=monday", "q=(", "cursor=x"):
        api("GET", f"/spreading?{wrong}", 400)


def test_a_profile_leads_to_the_articles_behind_each_figure(one_machine, visitor, api):
    sources, _ = add_spread(one_machine)
    page = follow(visitor, visitor.get(f"/sources/{sources['Wire']}"), ".tabs a[href$=profile]")
    assert texts(follow(visitor, page, ".figures a"), ".toolbar > b") == ["2 articles"]
    copies = follow(visitor, page, "[href*=copies]")
    assert texts(copies, "h1, [data-row]") == ["Post after Wire", "harvest", "budget"]

    copier = api("GET", f"/sources/{sources['Wire']}/profile")["copied_by"][0]
    assert (copier["name"], copier["stories"], copier["median_delay_seconds"]) == ("Post", 2, 3 * 3600)
    assert len(api("GET", f"/sources/{copier['source_id']}/copies/{sources['Wire']}")["items"]) == 2
    api("GET", "/sources/999/profile", 404)
