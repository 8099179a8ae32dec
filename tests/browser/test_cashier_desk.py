from playwright.sync_api import expect

from pitbook_domain.simulation import simulate
from tests.support.feed import Feed

DAY = "2026-03-14"


def key_in(page, tab, **fields):
    page.locator(".tabs").get_by_role("link", name=tab, exact=True).click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(tab)
    for name, value in fields.items():
        control = page.locator(f"#key-in [name={name}]")
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(value)
    with page.expect_navigation():
        page.locator("#key-in button").click()


def test_a_cashier_pays_what_is_due_and_takes_back_an_overpayment(play, signed_in, screenshot):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="22") + feed.round("2", paid="30", player="<b>p</b>"))
    page = signed_in("cashier")
    page.goto("/due")
    expect(page.locator(".answer")).to_contain_text("3.00 EUR is due to players, on 1 bet.")
    expect(page.get_by_text("<b>p</b>")).to_be_visible()
    screenshot(page, "due")
    amount = page.get_by_role("row", name="BJ-1 · 1").get_by_label("Amount")
    amount.fill("4")
    amount.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Only 3.00 is due")
    page.get_by_role("button", name="Pay", exact=True).click()
    page.click("#confirm")
    expect(page.get_by_text("Paid 3.00 EUR to p-1")).to_be_visible()
    page.get_by_role("button", name="Take back").click()
    page.click("#confirm")
    expect(page.locator(".answer")).to_have_text("Nothing is due.")


def test_an_untracked_table_is_counted_from_the_sheet_alone(signed_in, caller, play, screenshot):
    play(Feed("BJ-2", f"{DAY}T12:00:00Z").open(tracked=False))
    page = signed_in("cashier", language="fr")
    page.goto(f"/counts?day={DAY}")
    key_in(page, "Ouverture", table="BJ-2", chips="10 000,00", at=f"{DAY}T20:00")
    key_in(page, "Avance", table="BJ-2", amount="500,555", slip="7", at=f"{DAY}T21:00")
    expect(page.locator("[name=amount]")).to_have_attribute("aria-invalid", "true")
    key_in(page, "Avance", table="BJ-2", amount="500,50", slip="7", at=f"{DAY}T21:00")
    key_in(page, "Retour", table="BJ-2", amount="100", slip="9", at=f"{DAY}T22:00")
    key_in(page, "Change à table", table="BJ-2", amount="3000", at=f"{DAY}T22:30")
    key_in(page, "Clôture", table="BJ-2", chips="9000", at=f"{DAY}T23:00")
    key_in(page, "Drop", table="BJ-2", amount="3000")
    expect(page.get_by_role("row", name="Non suivie")).to_contain_text("1 599,50")
    expect(page.get_by_text("entre 7 et 9")).to_be_visible()
    screenshot(page, "counts-fr")
    key_in(page, "Achat en caisse", amount="200", tender="card", player="p-1", at=f"{DAY}T23:10")
    key_in(page, "Remboursement", amount="50", at=f"{DAY}T23:20")
    assert caller("cashier").all("/ledger/balances", account="cash")[0]["balance"] == "3150.00"


def test_an_opener_keyed_in_keeps_the_tables_rules(play, signed_in, caller, screenshot):
    feed = Feed()
    events = feed.open(rules="vegas", payouts="assumed", chips="1000") + feed.round("1")
    events += feed.event("table_closed", chips="980")
    play(events + feed.event("drop_counted", amount="0", day=DAY))
    before = caller("cashier").get("/tables/BJ-1").json
    page = signed_in("cashier")
    page.goto(f"/counts?day={DAY}")
    expect(page.locator(".answer")).to_have_text("BJ-1 is 5.00 EUR short.")
    screenshot(page, "counts")
    key_in(page, "Opener", table="BJ-1", chips="980", at=f"{DAY}T23:00")
    after = caller("cashier").get("/tables/BJ-1").json
    kept = ("rules", "payouts", "tracked")
    assert after["open"]
    assert [after[name] for name in kept] == [before[name] for name in kept]


def test_the_win_is_charted_against_chance_and_leads_to_the_edge(play, signed_in, screenshot):
    play(simulate(2, 240, seed=3, rules="vegas", round_seconds=2400))
    page = signed_in("compliance")
    page.goto("/wins?from=2025-01-01&to=2025-12-31")
    expect(page.locator(".answer")).to_contain_text("within chance")
    assert page.locator(".running .mark").count() > 1
    screenshot(page, "wins")
    page.get_by_role("link", name="House edge").first.click()
    expect(page.locator(".answer")).to_contain_text("give the house 0.53")
    screenshot(page, "edge")
    page.goto("/wins?from=2025-02-01&to=2025-01-01")
    expect(page.get_by_role("alert")).to_contain_text("is after the last day")
