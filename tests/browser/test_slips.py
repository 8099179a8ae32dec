"""A slow double click on Pay, and the pages that mend a round, as a person meets them."""

import pytest
from playwright.sync_api import expect

from tests.support.feed import Feed


@pytest.mark.parametrize("pause_ms", [300, 500])
def test_a_double_click_never_pays_the_next_player(pause_ms, play, signed_in, screenshot):
    feed = Feed()
    play(feed.open() + [e for n in "123" for e in feed.round(n, paid="20.00", player=f"p-{n}")])
    page = signed_in("cashier")
    page.goto("/due")
    for button in (page.get_by_role("button", name="Pay").first, page.locator("#confirm")):
        button.hover()
        with page.expect_navigation():
            for _ in range(2):
                page.mouse.down()
                page.mouse.up()
                page.wait_for_timeout(pause_ms)
        screenshot(page, "pay-asked" if page.locator("#confirm").count() else "pay-done")
    expect(page.get_by_text("Paid 5.00 EUR to p-3")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("10.00 EUR is due to players, on 2 bets.")


def test_on_a_phone_pay_is_on_the_screen(play, signed_in):
    feed = Feed()
    play(feed.open() + feed.round("1", bet="1000000", paid="1", player="a-long-name-" * 4))
    page = signed_in("cashier", width=390)
    page.goto("/due")
    box = page.get_by_role("button", name="Pay").bounding_box()
    assert box["x"] + box["width"] <= 390


def test_a_held_round_is_decided_from_the_field_that_it_offers(play, signed_in, screenshot):
    feed = Feed()
    events = feed.open() + feed.round("1", "TS 8H", "TD 6C KH")
    play([event for event in events if event.get("card") not in ("8H", "KH")])
    page = signed_in("operator")
    page.goto("/tables/BJ-1/rounds/1")
    page.get_by_label("The next cards of box 1").fill("8h")
    page.get_by_label("The dealer's next cards").fill("kh")
    expect(page.locator("#outcome")).to_contain_text("20.00")
    screenshot(page, "what-if-missing")
    page.fill("[name=reason]", "Camera 2")
    page.press("[name=reason]", "Enter")
    expect(page.locator(".answer")).to_contain_text("This decides a held round.")
    screenshot(page, "amendment-own")
    page.get_by_role("button", name="Withdraw it").click()
    expect(page.locator(".answer")).to_contain_text("It was withdrawn")
