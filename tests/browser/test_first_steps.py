"""From an empty book to a corrected count, in Chromium."""

from playwright.sync_api import expect


def test_an_admin_sets_the_book_up_and_a_cashier_corrects_an_opener(signed_in, screenshot):
    admin = signed_in("admin")
    admin.get_by_label("Time zone").select_option("Europe/Paris")
    admin.get_by_role("button", name="Save").click()
    expect(admin.get_by_text("starts at 06:00, in Europe/Paris")).to_be_visible()
    screenshot(admin, "setup")
    admin.get_by_role("link", name="Add a table").click()
    admin.get_by_label("Name").fill("BJ-4")
    admin.get_by_label("Currency", exact=True).fill("EUR")
    admin.get_by_label("Kind").select_option("untracked")
    admin.get_by_label("Set of rules").select_option("european")
    screenshot(admin, "new-table")
    admin.get_by_role("button", name="Add the table").click()
    admin.click("#confirm")
    expect(admin.locator(".answer")).to_have_text("It is open.")
    screenshot(admin, "table")

    cashier = signed_in("cashier")
    cashier.goto("/counts?form=opener")
    cashier.get_by_label("Table", exact=True).select_option("BJ-4")
    cashier.get_by_label("Chips counted").fill("50,000.00")
    cashier.get_by_role("button", name="Record").click()
    expect(cashier.get_by_text("Opener, 50,000.00 EUR.")).to_be_visible()
    screenshot(cashier, "sheet")
    cashier.get_by_role("link", name="Correct").click()
    cashier.get_by_label("Chips counted").fill("5,000.00")
    cashier.get_by_label("Reason").fill("One zero too many")
    screenshot(cashier, "entry-correction")
    cashier.get_by_role("button", name="Propose the correction").click()
    expect(cashier.get_by_text("The correction is proposed.")).to_be_visible()
    screenshot(cashier, "entry-amendment")
