"""The API's own page, in a browser that can reach no other host."""

from playwright.sync_api import expect
from werkzeug.exceptions import NotFound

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


def test_it_tries_routes_behind_a_proxy_that_strips_a_prefix(app, visitor):
    served = app.wsgi_app

    def proxy(environ, start_response):
        if not environ["PATH_INFO"].startswith("/book/"):
            return NotFound()(environ, start_response)
        return served(environ | {"PATH_INFO": environ["PATH_INFO"][5:]}, start_response)

    app.wsgi_app = proxy
    page = visitor()
    page.set_default_timeout(SLOW_SCRIPT_MS)
    page.goto("/book/docs")
    page.click("[data-path='/healthz']")
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"status": "ok"')
