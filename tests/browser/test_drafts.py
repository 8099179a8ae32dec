"""What was typed comes back after a sign-in, a question or a switch of language."""

import pytest
from playwright.sync_api import expect

from tests.support.feed import Feed

TYPED = {"stake-0": "10", "play-0": "AS KD", "dealer": "9H TD", "reason": "Camera 4"}
PLAYED_AT = "2026-03-14 21:40"


@pytest.fixture
def page(play, signed_in):
    play(Feed().open())
    page = signed_in("operator")
    page.goto("/enter")
    page.fill("[name=at]", PLAYED_AT)
    for name, text in TYPED.items():
        page.fill(f"[name={name}]", text)
    return page


def sign_in(page, user):
    page.fill("[name=name]", user.name)
    page.fill("[name=password]", user.password)
    page.press("[name=password]", "Enter")
    page.wait_for_url("**/enter")


def typed(page):
    return {name: page.input_value(f"[name={name}]") for name in TYPED}


def test_a_switch_of_language_keeps_even_a_refused_form(page):
    page.fill("[name=at]", "soon")
    page.press("[name=reason]", "Enter")
    page.wait_for_selector("body[data-was-sent]")
    page.get_by_role("button", name="français").click()
    expect(page.get_by_text("Votre saisie est de retour")).to_be_visible()
    assert typed(page) == TYPED


def test_an_ended_sign_in_keeps_it_for_its_own_user_only(page, owner, caller):
    for user, kept in ((caller("operator"), "Camera 4"), (caller("operator", name="other"), "")):
        expect(page.locator("#verdict")).to_contain_text("25.00")
        owner.execute("DELETE FROM sign_ins")
        page.press("[name=reason]", "Enter")
        sign_in(page, user)
        assert typed(page)["reason"] == kept
