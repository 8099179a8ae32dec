"""A dispute's file away from the straight path, in Chromium."""

from playwright.sync_api import expect

from tests.support.feed import Feed


def test_the_round_is_seen_first_and_a_wrong_one_is_changed(signed_in, play, screenshot):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="25.00") + feed.round("2", paid="20.00", player="p-2"))
    page = signed_in("operator")
    page.goto("/disputes/new")
    page.get_by_label("Table").select_option("BJ-1")
    page.get_by_label("Played at").fill("2026-03-14 20:00")
    page.get_by_role("button", name="Show the rounds").click()
    screenshot(page, "dispute-choice")
    page.get_by_role("link", name="This round").last.click()
    page.get_by_label("What the patron says").fill("My blackjack was paid even money.")
    page.get_by_label("Box", exact=True).fill("1")
    page.get_by_role("button", name="Open the dispute").click()
    page.get_by_role("link", name="Change the round").click()
    page.get_by_role("link", name="This round").first.click()
    expect(page.get_by_text("p-1 has no bet in this round.")).to_be_visible()
    screenshot(page, "dispute-other-round")
    page.get_by_role("button", name="Change the round").click()
    expect(page.get_by_text("Dispute D-1 is now about BJ-1 · 2.")).to_be_visible()
    expect(page.locator(".facts")).to_contain_text("p-2")


def test_goodwill_with_no_round_takes_three_people(signed_in, play, screenshot):
    play(Feed().open())
    anna = signed_in("operator", name="anna")
    anna.goto("/disputes/new?table=BJ-1&at=2026-03-14 21:00")
    anna.get_by_role("link", name="Go on with no round").click()
    anna.get_by_label("What the patron says").fill("A drink was spilt on my coat.")
    anna.get_by_role("button", name="Open the dispute").click()
    still = {"name": "still.png", "mimeType": "image/png", "buffer": b"a picture"}
    anna.get_by_label("File to attach").set_input_files(still)
    anna.get_by_role("button", name="Attach", exact=True).click()
    anna.get_by_label("Goodwill, in EUR").fill("1,250.00")
    anna.get_by_label("Why it is offered").fill("Cleaning")
    anna.get_by_role("button", name="Propose goodwill").click()
    expect(anna.get_by_role("button", name="Withdraw the goodwill")).to_be_visible()
    expect(anna.get_by_role("button", name="Approve the goodwill")).to_have_count(0)

    ben = signed_in("operator", name="ben", language="fr")
    ben.goto("/disputes/D-1")
    screenshot(ben, "dispute-goodwill")
    with ben.expect_download() as download:
        ben.get_by_role("link", name="still.png").click()
    assert download.value.path().read_bytes() == b"a picture"
    ben.get_by_role("button", name="Approuver le geste").click()
    expect(ben.get_by_text("Un caissier doit encore payer")).to_be_visible()

    cashier = signed_in("cashier")
    cashier.goto("/disputes?status=goodwill_waiting")
    cashier.get_by_role("link", name="D-1").click()
    cashier.get_by_role("button", name="Pay 1,250.00").click()
    cashier.press("#confirm", "Enter")
    expect(cashier.get_by_text("1,250.00 EUR is paid to the patron of D-1.")).to_be_visible()
