"""Each form is sent by a slow double click, by a reload and after Back, and acts once."""

import threading
from io import BytesIO
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pitbook.access.users import STAFF
from tests.browser.forms import FORMS, NOT_ACTS, Casino
from tests.support.receiver import LOOPBACK

SLOW_CLICK_MS = 400
# A wrong guess is noted each time. Changing a password twice makes the old one such a guess.
CHANGES = "SELECT count(*) FROM events WHERE type NOT LIKE '%_failed'"


class Sent(NamedTuple):
    endpoint: str
    address: str
    content_type: str
    body: bytes
    has_acted: bool


@pytest.fixture
def book_settings():
    return {"webhook_networks": LOOPBACK}


@pytest.fixture
def casino(app, book, play, caller):
    def with_reader(roles):
        me, other = caller(*roles.split(), name="me"), caller(*STAFF, "admin", name="other")
        return Casino(app, book, play, me, other)

    return with_reader


def endpoint_at(app, address):
    endpoint, _parts = app.url_map.bind("").match(urlsplit(address).path, "POST")
    return endpoint.removeprefix("console.")


def watch(app, owner):
    """Lists each form sent from now on, serving one at a time to tell which changed the log."""
    sent, turn, serve = [], threading.Lock(), app.wsgi_app

    def watching(environ, start_response):
        if environ["REQUEST_METHOD"] != "POST" or "HTTP_X_REQUESTED_WITH" in environ:
            return serve(environ, start_response)
        body = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
        address = environ["REQUEST_URI"]
        with turn:
            before = owner.execute(CHANGES).fetchone()
            answer = serve({**environ, "wsgi.input": BytesIO(body)}, start_response)
            has_acted = owner.execute(CHANGES).fetchone() != before
            endpoint = endpoint_at(app, address)
            sent.append(Sent(endpoint, address, environ["CONTENT_TYPE"], body, has_acted))
        return answer

    app.wsgi_app = watching
    return sent


def page_of(reader, visitor, console_url):
    page = visitor()
    cookies = map(reader.client.get_cookie, ("pitbook_ticket", "pitbook_forms"))
    page.context.add_cookies(
        [{"name": each.key, "value": each.value, "url": console_url} for each in cookies if each]
    )
    return page


def filled_in(app, page, endpoint, fields):
    """The button of the page's first form for that action, or None if it has no such form."""
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    forms = page.locator("form[method=post]")
    actions = forms.evaluate_all("forms => forms.map((form) => form.getAttribute('action'))")
    endpoints = [endpoint_at(app, action) for action in actions]
    if endpoint not in endpoints:
        return None
    form = forms.nth(endpoints.index(endpoint))
    for name, value in fields.items():
        field = form.locator(f"[name='{name}']").first
        if not field.count():
            return None
        if value is True:
            field.check()
        elif isinstance(value, bytes):
            field.set_input_files({"name": "sent.csv", "mimeType": "text/csv", "buffer": value})
        elif field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        else:
            field.fill(value)
    if form.get_attribute("data-preview"):
        # The preview moves the button when it arrives.
        expect(page.locator("[aria-live][aria-busy]")).to_have_count(0)
    return form.locator("button").first


def click_slowly_twice(page, button):
    """The second click lands where the first did, on whatever has come to be there."""
    button.hover()
    with page.expect_navigation():
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(SLOW_CLICK_MS)
        page.mouse.down()
        page.mouse.up()
    page.wait_for_load_state()


def asks_to_confirm(page):
    return page.locator("#confirm").count() and not page.locator("[name=form_again]").count()


def test_every_form_that_changes_something_is_covered(app):
    actions = {
        rule.endpoint.removeprefix("console.")
        for rule in app.url_map.iter_rules()
        if "POST" in rule.methods and rule.endpoint.startswith("console.")
    }
    assert actions == {*FORMS, *NOT_ACTS}, "List each action in tests/browser/forms.py."


@pytest.mark.parametrize("endpoint", FORMS)
def test_a_form_sent_twice_acts_once(endpoint, app, owner, casino, visitor, console_url):
    roles, prepare = FORMS[endpoint]
    here = casino(roles)
    address, fields = prepare(here)
    page, sent = page_of(here.me, visitor, console_url), watch(app, owner)

    def acts():
        return [each.endpoint for each in sent if each.has_acted]

    page.goto(address)
    button = filled_in(app, page, endpoint, fields)
    assert button, page.inner_text("body")
    choice = button.get_attribute("value")
    click_slowly_twice(page, button)
    if asks_to_confirm(page):
        assert acts() == []
        click_slowly_twice(page, page.locator("#confirm"))
    assert acts() == [endpoint], page.inner_text("body")
    assert not page.locator("#confirm").count(), "The second click began another act."

    page.reload()
    # As a reload does while the answer is still on its way.
    act = next(each for each in sent if each.has_acted)
    again = page.request.post(
        act.address, data=act.body, headers={"Content-Type": act.content_type}
    )
    assert acts() == [endpoint]
    if not endpoint.startswith("sign_in."):
        assert "nothing was done twice" in again.text()

    page.go_back()
    button = filled_in(app, page, endpoint, fields)
    if button and button.get_attribute("value") == choice:
        with page.expect_navigation():
            button.press("Enter")
        if asks_to_confirm(page):
            with page.expect_navigation():
                page.press("#confirm", "Enter")
    assert acts() == [endpoint]
