"""From an admin's first password to a second factor, and single sign-on, in a real browser."""

import pyotp
import pytest
from playwright.sync_api import expect

from tests.support.provider import ITS_WARNINGS, running_provider

NAME = "marie-christine.delacroix-beaumont@casino"
OWN = "seven green herons"

pytestmark = pytest.mark.filterwarnings(*ITS_WARNINGS)


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with running_provider() as provider:
        yield provider


@pytest.fixture
def book_settings(provider):
    return provider.settings | {"second_factor_roles": "operator"}


def send(page, **fields):
    for name, value in fields.items():
        page.fill(f"[name={name}]", value)
    with page.expect_navigation():
        page.press(f"[name={name}]", "Enter")


def test_a_new_user_makes_their_sign_in_their_own(signed_in, visitor, screenshot):
    admin = signed_in("admin")
    admin.goto("/users")
    admin.check("[value=operator]")
    send(admin, expires="2099-03-31", name=NAME)
    screenshot(admin, "users-shown-once")
    given = admin.inner_text("#password")

    page = visitor("fr")
    page.goto("/rounds")
    screenshot(page, "sign-in")
    send(page, name=NAME, password=given)
    screenshot(page, "first-password")
    send(page, current=given, new=OWN, again=OWN)
    screenshot(page, "second-factor")
    send(page, code=pyotp.TOTP(page.inner_text("#key").replace(" ", "")).now())
    screenshot(page, "recovery-codes")
    recovery = page.inner_text(".codes li")
    page.get_by_role("link", name="Je les ai conservés").click()
    page.wait_for_url("**/rounds")

    page.click("[action$=sign-out] button")
    send(page, name=NAME, password=OWN)
    screenshot(page, "code")
    send(page, code=recovery)
    page.get_by_role("link", name="Votre compte").click()
    expect(page.locator("main")).to_contain_text("Il vous reste 9 codes de secours.")
    screenshot(page, "account")

    admin.goto("/users")
    screenshot(admin, "users")
    admin.get_by_role("link", name=NAME).click()
    screenshot(admin, "user")
    admin.get_by_role("button", name="Reset password").click()
    admin.click("#confirm")
    given = admin.inner_text("#password")
    admin.reload()
    expect(admin.locator("main")).to_contain_text("nothing was done twice")
    page.reload()
    send(page, name=NAME, password=given)
    expect(page.locator("h1")).to_have_text("Votre code")


def test_single_sign_on_leads_to_the_page_that_was_wanted(provider, visitor):
    provider.knows("u-1", preferred_username="anna", groups=["Pit bosses"])
    page = visitor()
    # The provider's page asks another site for its styles.
    page.route("https://**", lambda route: route.abort())
    page.goto("/rounds")
    page.get_by_role("link", name="Use single sign-on").click()
    page.locator("input[name=sub]").fill("u-1")
    page.locator("input[name=sub]").press("Enter")
    expect(page.locator(".who")).to_contain_text("anna")
    assert page.url.endswith("/rounds")
