from playwright.sync_api import expect

from tests.support.browser import accessibility_faults, serving, sign_in


def test_the_viewer_shows_and_tries_an_operation_with_nothing_from_elsewhere(one_machine, api, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size({"width": 340, "height": 700})
    with serving(one_machine) as address:
        sign_in(page, address, "Test Administrator")
        page.goto(f"{address}/api")
        page.locator("button.authorize").click()
        page.locator(".modal-ux input").fill(api.token)
        page.locator(".modal-ux").get_by_text("Authorize", exact=True).click()
        page.locator(".modal-ux .close-modal").click()

        operation = page.locator("[id$=-add_source]")
        operation.locator(".opblock-summary-control").click()
        expect(operation.locator(".body-param__example")).to_have_text(
            '{ "url": "https://gazette.example/" }'
        )
        expect(operation.locator(".responses-table")).to_contain_text("last_article_at")
        operation.get_by_role("tab", name="Schema").first.click()
        expect(operation.locator(".json-schema-2020-12-property--required").first).to_contain_text("url")
        expect(operation).to_contain_text("≤ 50 items")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        assert [fault for fault in accessibility_faults(page) if "aria-allowed-role" not in fault] == []

        operation.get_by_role("button", name="Try it out").click()
        operation.get_by_role("button", name="Execute").click()
        expect(operation.locator(".live-responses-table")).to_contain_text("201")
    assert api("GET", "/sources")["total"] == 1
    assert all(url.startswith((address, "blob:")) for url in requested)
