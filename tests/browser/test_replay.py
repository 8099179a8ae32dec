"""The pages that move: the replay, the floor, and a round as it is typed."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from pitbook.access.service import disable_user
from tests.support.feed import Feed


def test_the_replay_marks_inferred_moves_departures_and_faults(play, signed_in, screenshot):
    feed = Feed()
    play(feed.open() + feed.round("1", "TS 7D 3C", "6H AD 4S"))
    page = signed_in("cashier")
    page.goto("/tables/BJ-1/rounds/1")
    dealer = page.locator(".stage .dealer-place")
    step = page.locator(".step [aria-current=step]")
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(dealer.get_by_alt_text("Face-down card")).to_be_visible()
    expect(step).to_contain_text("Inferred")
    expect(step).to_contain_text("Basic strategy stands here.")
    page.keyboard.press("ArrowRight")
    expect(dealer.get_by_alt_text("Ace of diamonds")).to_be_visible()
    expect(step).not_to_contain_text("Fault")
    page.get_by_role("button", name="Next step").click()
    expect(step).to_contain_text("Fault")
    screenshot(page, "replay")
    page.keyboard.press("Home")
    expect(page.locator(".stage .card")).to_have_count(0)
    page.keyboard.press("End")
    expect(page.locator(".stage .score.win")).to_have_text("20 · Win")


def test_the_floor_follows_play_until_its_reader_is_disabled(book, play, signed_in, screenshot):
    feed = Feed(start=datetime.now(UTC).isoformat())
    play(feed.open())
    page = signed_in("operator")
    expect(page.locator(".answer")).to_contain_text("Nothing needs attention.")
    play(feed.round("1", paid="20.00"))
    expect(page.locator(".answer")).to_contain_text("1 mispaid round")
    disable_user(book, "test", "operator")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    screenshot(page, "sign-in")


def test_a_round_is_entered_in_french_by_keyboard_alone(play, signed_in, caller, screenshot):
    play(Feed().open(tracked=False))
    page = signed_in("operator", language="fr")
    page.goto("/enter")
    expect(page.locator("[name=table]")).to_be_focused()
    page.keyboard.type("\nV-1\n2026-03-14 21:40\n\np-9\n12,50\n1S RH\n25\n")
    page.keyboard.type("\n\n20\n8C 3H x DD / 8D VS\n80\n\n\n\n9H")
    expect(page.locator("#verdict .answer")).to_contain_text("suspens")
    page.keyboard.type(" 10C")
    expect(page.locator("#verdict .answer")).to_contain_text("31,25")
    expect(page.get_by_alt_text("Dame de carreau")).to_be_visible()
    screenshot(page, "entry")
    page.keyboard.type("\nCaméra 2\n")
    expect(page.locator("h1")).to_contain_text("À approuver")

    second = caller("operator", name="second")
    (amendment,) = second.all("/amendments")
    second.post(f"/amendments/{amendment['id']}/approval")
    second.settle()
    bets = second.get("/tables/BJ-1/rounds/V-1").json["bets"]
    assert [(bet["owed"], bet["paid"]) for bet in bets] == [("31.25", "25.00"), ("80.00", "80.00")]


def test_the_admin_sees_a_new_users_password_once(signed_in, screenshot):
    page = signed_in("admin")
    page.get_by_role("link", name="Add staff").click()
    page.get_by_label("Name").fill("chloe")
    page.get_by_label("Cashier").check()
    page.get_by_role("button", name="Add").click()
    password = page.locator("#password").inner_text()
    page.goto("/users")
    screenshot(page, "users")
    page.get_by_role("link", name="chloe").click()
    expect(page.get_by_label("Cashier")).to_be_checked()
    assert password not in page.content()
