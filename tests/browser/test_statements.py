import pytest
from playwright.sync_api import expect

from pitbook.cashier.reconciliation import service
from pitbook.cashier.reconciliation.tasks import finish_waiting
from tests.support.feed import Feed

STATEMENT = (
    "Relevé du 14/03/2026;;;\nRéférence;Table;Coup;Net\n"
    "T1;LIVE-1;1;25,00\nT2;LIVE-1;2;20,00\nT3;LIVE-1;2;4,99\n<b>T4</b>;LIVE-1;99;1 234,50\n"
    "T1;LIVE-1;1;25,00\nTotal;;;1 309,49\n"
)


@pytest.fixture(autouse=True)
def _three_rounds(play):
    feed = Feed("LIVE-1")
    play(feed.open(payouts="cashier") + [e for n in "123" for e in feed.round(n, player=f"w-{n}")])


def upload(page, text):
    file = {"name": "wallet.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    page.set_input_files("[name=file]", file)
    page.fill("[name=day]", "2026-03-14")
    page.fill("[name=source]", "wallet")
    page.click("form[enctype] button")


def test_a_cashier_uploads_a_statement_resolves_a_break_and_books_it(signed_in, book, screenshot):
    page = signed_in("cashier")
    page.get_by_role("link", name="Statements").click()
    upload(page, STATEMENT)
    expect(page.get_by_role("alert")).to_contain_text("Row 2, amount: No column is named")
    screenshot(page, "statement-refused")
    page.fill("[name=column_amount]", "Net")
    upload(page, STATEMENT)
    expect(page.locator(".answer")).to_contain_text("being reconciled")

    finish_waiting(book)
    expect(page.locator("#break-4")).to_contain_text("Row 6 · <b>T4</b>")
    expect(page.locator(".stats")).to_contain_text("+1,234.49")
    page.click("#break-2 summary")
    page.fill("#break-2 [name=reason]", "The wallet pays it tomorrow.")
    page.click("#break-2 button")
    expect(page.locator(".answer")).to_contain_text("3 breaks are left to resolve")
    page.click("#break-1 summary")
    screenshot(page, "statement")

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "The wallet pays it tomorrow." in download.value.path().read_text()
    page.get_by_role("button", name="Book the payments").click()
    page.click("#confirm")
    expect(page.get_by_role("status").first).to_contain_text("2 payouts are recorded.")
    page.get_by_role("link", name="To resolve").click()
    expect(page.locator(".breaks tbody tr")).to_have_count(3)
    page.goto("/statements")
    expect(page.locator("tbody")).to_contain_text("Booked")
    screenshot(page, "statements")


def test_a_large_file_fails_in_french_and_an_operator_only_reads(
    signed_in, book, screenshot, monkeypatch
):
    monkeypatch.setattr(service, "READ_AT_ONCE_BYTES", 0)
    page = signed_in("cashier", language="fr")
    for statement in ("table;coup;montant\nLIVE-1;1;1,250\n", STATEMENT.replace("Net", "Montant")):
        page.goto("/statements")
        upload(page, statement)
        page.wait_for_selector(".answer")
    finish_waiting(book)
    page.goto("/statements/R-1")
    expect(page.locator(".answer")).to_contain_text('Ligne 2, montant : "1,250" peut se lire')
    page.goto("/statements/R-2")
    screenshot(page, "statement-fr")

    operator = signed_in("operator")
    operator.goto("/statements/R-2")
    expect(operator.locator(".breaks tbody tr")).to_have_count(4)
    expect(operator.locator("main form")).to_have_count(0)
