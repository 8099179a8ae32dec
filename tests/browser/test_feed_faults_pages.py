"""Mending a feed's faults from the round's page, in Chromium."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.feed import Feed

PAGE = "/tables/BJ-1/rounds/1"
in_both_languages = pytest.mark.parametrize("language", ["en", "fr"])


@pytest.fixture
def book_settings():
    return {"timezone": "Europe/Paris"}


def propose_and_approve(page, caller, screenshot, name):
    page.fill("[name=reason]", "The feed restarted.")
    screenshot(page, name)
    page.press("[name=reason]", "Enter")
    page.wait_for_url("**/amendments/A-*")
    screenshot(page, f"{name}-proposed")
    ben = caller("operator", name="ben")
    assert ben.post(f"/amendments/{page.url.rpartition('/')[2]}/approval").status_code == 200
    ben.settle()
    return ben.all("/rounds")


@in_both_languages
def test_an_operator_separates_a_reused_round(play, signed_in, caller, screenshot, language):
    feed = Feed()
    play(feed.open() + feed.round("1", "TS 8H") + feed.round("1", bet="500", player="p-2"))
    page = signed_in("operator", language=language)
    page.goto(PAGE)
    page.fill("[name=separate]", "1b")
    expect(page.locator("#outcome")).to_contain_text("1b")
    rounds = propose_and_approve(page, caller, screenshot, f"reused-{language}")
    assert [(r["round"], r["bets"][0]["owed"]) for r in rounds] == [
        ("1", "0.00"),
        ("1b", "1250.00"),
    ]


@in_both_languages
def test_an_operator_gives_a_round_its_true_time(play, signed_in, caller, screenshot, language):
    feed = Feed()
    opening = feed.open()
    feed.at = datetime(1970, 1, 1, tzinfo=UTC)
    play(opening + feed.round("1", paid="25"))
    page = signed_in("operator", language=language)
    page.goto(PAGE)
    page.fill("[name=began]", "2026-03-14T22:00:05")
    expect(page.locator("#outcome")).to_contain_text("1969")
    (round,) = propose_and_approve(page, caller, screenshot, f"skewed-{language}")
    assert (round["day"], round["at"], round["findings"]) == (
        "2026-03-14",
        "2026-03-14T21:00:05Z",
        [],
    )


@pytest.mark.parametrize(
    ("language", "left", "reused"),
    [("en", "left this round", "a later round"), ("fr", "a quitté ce coup", "un coup ultérieur")],
)
def test_the_page_says_why_a_card_is_hidden(play, signed_in, screenshot, language, left, reused):
    feed = Feed(start=(datetime.now(UTC) - timedelta(minutes=1)).isoformat())
    play(feed.open() + feed.deal("1", dealer="9H 7C") + feed.round("2") + feed.deal("2"))
    page = signed_in("operator", language=language)
    for round, why in (("1", left), ("2", reused)):
        page.goto(f"/tables/BJ-1/rounds/{round}")
        expect(page.locator(".notice", has_text=why)).to_be_visible()
        expect(page.locator("[name=separate]")).to_have_count(0)
        page.click("#what-if summary")
        screenshot(page, f"hidden-{round}-{language}")
