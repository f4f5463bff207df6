from xml.etree import ElementTree

from tests.admin_frontend.visitors import html, texts
from tests.support.desk import settle
from tests.support.installation import add_article


def test_a_comparison_is_drawn_opened_and_downloaded(one_machine, visitor, api):
    for body in ("tide", "tide & dam", "weather", "weather"):
        add_article(one_machine, title="News", body=body)
    settle(one_machine)
    page = visitor.get("/compare?q=tide&q=&q=%3Cdam%3E%0B&measure=share&split=outlet")
    assert texts(page, ".totals li") == ["tide 2 articles 50% of coverage", "<dam> 1 article 25% of coverage"]
    assert len(html(page).css("[name=q]")) == 3
    opened, drawing, table = (
        visitor.get(html(page).css_first(link).attributes["href"])
        for link in (".totals a", "[href*='format=svg']", "[href*='format=csv']")
    )
    assert texts(opened, ".toolbar > b") == ["2 articles"]
    assert {"<dam>", "60%", "gazette.example"} <= set(ElementTree.fromstring(drawing.data).itertext())
    assert table.text.count("\n") == 1 + 2 * 30

    answer = api("GET", "/compare?q=tide&q=list:nosuch")
    assert [each["shares"][-1] for each in answer["groups"][0]["series"]] == [0.5, 0]
    assert answer["hints"] == ["There is no list named “nosuch”."]


def test_a_faulty_comparison_is_explained_and_keeps_its_queries(visitor, api):
    assert len(html(visitor.get("/compare")).css("[name=q]")) == 2
    page = visitor.get("/compare?q=tide&q=(dam")
    assert "Query 2: A bracket is never closed" in texts(page, "[role=alert]")[0]
    assert [each.attributes["value"] for each in html(page).css("[name=q]")][:2] == ["tide", "(dam"]
    for wrong in ("", "q=a&" * 6, "q=a&start=2026-03-02&end=2026-03-01", "q=a&split=colour"):
        api("GET", f"/compare?{wrong}", 400)
