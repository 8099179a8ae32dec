"""The API's own page, in a browser that can reach no other host."""

from playwright.sync_api import expect

SLOW_SCRIPT_MS = 180_000


def test_the_api_page_describes_and_tries_routes_with_no_network(visitor, console_url):
    page, asked = visitor(), []
    page.on("request", lambda request: asked.append(request.url))
    page.set_default_timeout(SLOW_SCRIPT_MS)
    page.goto("/docs")
    page.wait_for_selector("[data-path='/api/v1/events']")
    page.click("[data-path='/healthz']")
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"status": "ok"')
    expect(page.locator(".errors-wrapper")).to_have_count(0)
    assert [url for url in asked if not url.startswith((console_url, "data:"))] == []
