"""The round page at an online table."""

import pytest
from playwright.sync_api import expect

from tests.support.online import common_hand, generous_round


@pytest.mark.parametrize(
    ("language", "free", "cashed", "due", "crowd"),
    [
        ("en", "Free", "Cashed out 4.60", "Due 5.00 USD", "80 boxes"),
        ("fr", "Gratuite", "Rachat 4,60", "5,00 USD", "80 cases"),
    ],
)
def test_free_stakes_a_cash_out_and_a_crowd(
    play, signed_in, screenshot, language, free, cashed, due, crowd
):
    play(generous_round() + common_hand(120))
    page = signed_in("operator", language=language)
    page.goto("/tables/FREE-1/rounds/1")
    felt = page.locator(".stage")
    expect(felt.locator(".stake:has(.chip.free)")).to_contain_text([free, free])
    expect(felt.locator(".tag.cashed")).to_have_text(cashed)
    expect(felt.locator(".tag.due")).to_contain_text(due)
    screenshot(page, f"online-round-{language}")

    page.goto("/tables/ALL-1/rounds/1")
    expect(felt.locator(".box")).to_have_count(2)
    expect(felt.get_by_role("group", name=crowd)).to_contain_text(due)
    screenshot(page, f"online-crowd-{language}")

    page.fill("[name=player]", "p-2")
    page.press("[name=player]", "Enter")
    expect(page.locator(".step")).to_have_count(10)
    expect(felt.locator(".box")).to_have_count(1)
    screenshot(page, f"online-player-{language}")
