"""Tables whose amounts have eight decimals, or none, beside one that has two."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.feed import Feed


@pytest.fixture(autouse=True)
def tables(play):
    coins, euros, yen = Feed("C-1"), Feed("E-1"), Feed("Y-1")
    play(coins.open("USDC") + coins.round("1", bet="1234.12345678", paid="3085.30864194"))
    play(coins.round("2", bet="0.5", paid="1.25"))
    play(euros.open() + euros.round("1", paid="22"))
    play(yen.open("JPY") + yen.round("1", bet="1000", paid="2000"))


@pytest.mark.parametrize(
    ("language", "verdict", "due"),
    [
        ("en", "was paid 3085.30864194 and is owed 3085.30864195", "0.00000001"),
        ("fr", "a reçu 3085,30864194 alors que son dû est de 3085,30864195", "0,00000001"),
    ],
)
def test_the_last_decimal_is_shown_and_paid(signed_in, screenshot, language, verdict, due):
    page = signed_in("operator", "cashier", language=language)
    page.goto("/tables/C-1/rounds/1")
    expect(page.locator(".answer").first).to_contain_text(verdict)
    page.locator("#what-if > summary").click()
    screenshot(page, f"scales-round-{language}")

    page.goto("/floor")
    mispaid = page.get_by_role("link", name=re.compile(r"^\w-1 · 1$"))
    expect(mispaid.filter(has_text="Y-1").first).to_be_visible()
    screenshot(page, f"scales-floor-{language}")

    for name, path in {"counts": "/counts?day=2026-03-14", "wins": "/wins?to=2026-03-14"}.items():
        page.goto(path)
        screenshot(page, f"scales-{name}-{language}")

    page.goto("/due")
    expect(page.locator(".answer", has_text="USDC")).to_contain_text(f"{due} USDC")
    expect(page.locator(".answer", has_text="JPY")).to_contain_text("500 JPY")
    screenshot(page, f"scales-due-{language}")
    amount = page.get_by_role("row", name="C-1 · 1").locator("[name=amount]")
    expect(amount).to_have_value(due)
    amount.press("Enter")
    page.click("#confirm")
    expect(page.get_by_role("status")).to_contain_text(f"{due} USDC")
    expect(page.locator(".answer", has_text="USDC")).to_have_count(0)
