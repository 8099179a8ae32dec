import re

import pytest
from playwright.sync_api import expect

from pitbook.cashier.reconciliation import service
from pitbook.cashier.reconciliation.tasks import finish_waiting
from tests.services.statements.wallet import Desk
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


def choose(page, text, name="file"):
    file = {"name": "wallet.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    page.set_input_files(f"[name={name}]", file)


def upload(page, text):
    choose(page, text)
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
    expect(page.locator(".totals")).to_contain_text("+1,234.49")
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


LAYOUT = 'name = "acme"\nscale = 100\n[columns]\nkind = "op"\n[kinds]\nstake = ["D"]\nwin = ["C"]\n'
TWO_SIDED = (
    "ref,op,status,round,player,amount,voided\n"
    "b1,D,ok,1,w-1,1000,no\nw1,C,ok,1,w-1,2500,no\nb2,D,ok,2,w-2,50000,no\nw2,C,declined,2,w-2,2500,no\n"
    "w3,C,ok,3,w-3,2500,no\nr9,refund,ok,3,w-3,700,no\nt1,tip,ok,,w-1,200,no\n"
)


def test_an_hour_is_read_by_the_cashiers_own_layout_booked_and_reversed(
    signed_in, book, screenshot
):
    page = signed_in("cashier")
    page.goto("/statements")
    expect(page.locator("[name=source]")).to_have_value("")
    page.fill("[name=from]", "2026-03-14T12:00")
    page.fill("[name=to]", "2026-03-15T00:00")
    page.click(".how summary")
    choose(page, LAYOUT, "layout_file")
    upload(page, TWO_SIDED)
    page.wait_for_selector(".answer")
    finish_waiting(book)
    expect(page.locator(".totals tbody tr").first).to_contain_text("+480.00")
    for shown in ("Stake differs", "Stake missing", "Unpaid", "Unmatched rollback"):
        expect(page.locator(".breaks")).to_contain_text(shown)
    for shown in ("acme", "D → stake", "Failed rows", 'Column "voided" was not read'):
        expect(page.locator("main")).to_contain_text(shown)
    expect(page.locator("#sample tbody tr").first).to_contain_text("10.00")
    expect(page.locator("#preview")).to_contain_text("2 payouts will be recorded.")
    screenshot(page, "statement-two-sided")

    page.get_by_role("button", name="Book the payments").click()
    page.click("#confirm")
    expect(page.locator("#preview")).to_have_count(0)
    page.get_by_role("button", name="Reverse the booking").click()
    page.click("#confirm")
    expect(page.get_by_role("status").first).to_contain_text("2 payouts are reversed.")
    expect(page.locator("#preview")).to_contain_text("50.00")
    page.get_by_role("button", name="Book the payments").click()
    # The same act within minutes is first asked about as a repeat.
    page.click("#confirm")
    expect(page.locator("main")).to_contain_text("Record the payments of R-1")
    page.click("#confirm")
    expect(page.get_by_role("status").first).to_contain_text("2 payouts are recorded.")

    page.get_by_role("link", name="Next statement").click()
    expect(page.locator("[name=from]")).to_have_value("2026-03-15T00:00")
    screenshot(page, "statement-next")
    choose(page, "ref,op,round,player,amount\nw4,C,2,w-2,2500\n")
    page.click("form[enctype] button")
    page.wait_for_selector(".answer")
    finish_waiting(book)

    french = signed_in("operator", language="fr")
    french.goto("/statements/R-1")
    expect(french.locator(".breaks")).to_contain_text("Apuré par R-2")
    expect(french.locator("main")).to_contain_text('La colonne "voided" n’a pas été lue')
    screenshot(french, "statement-two-sided-fr")
    with french.expect_download() as download:
        french.get_by_role("link", name="CSV").click()
    exported = download.value.path().read_text()
    assert ";Mise différente;" in exported
    assert not re.search("stake|win|unpaid|side", exported)


def test_a_statement_agrees_only_in_what_was_checked_and_still_holds(
    signed_in, book, play, caller, screenshot
):
    page, desk = signed_in("cashier"), Desk(book, caller("cashier"), None)

    def answer(found):
        desk.cashier.settle()
        page.goto(f"/statements/{found['id']}")
        return expect(page.locator("#standing"))

    wins = [f"win {n} 25.00 w{n}" for n in "123"]
    short, whole = desk.upload(*wins[1:], source="short"), desk.upload(*wins)
    answer(whole).to_contain_text("agrees with the book, to the cent")
    desk.pay("1", "25.00", "slip")
    answer(short).to_contain_text("its bet has since been squared")
    answer(whole).to_contain_text("does not square every bet")
    desk.act(whole, "booking")
    answer(whole).to_contain_text("Booking leaves 1 bet underpaid or overpaid.")
    screenshot(page, "statement-left-due")

    feed = Feed("LIVE-2")
    play(feed.open(payouts="cashier") + feed.deal("9", "9S 5D"))
    open_round = answer(desk.upload("bet 9 10.00 b9", table="LIVE-2"))
    open_round.to_contain_text("1 bet was not checked")
    open_round.not_to_contain_text("to the cent")


def test_an_empty_file_asks_and_a_booked_one_cannot_be_booked_under_another_name(signed_in, book):
    page = signed_in("cashier")

    def send(text, source="wallet"):
        page.goto("/statements")
        choose(page, text)
        page.fill("[name=day]", "2026-03-14")
        page.fill("[name=source]", source)
        page.click("form[enctype] button")
        page.wait_for_selector(".answer, #confirm")
        finish_waiting(book)

    full = "round,amount\n1,25.00\n"
    send(full)
    page.get_by_role("button", name="Book the payments").click()
    page.click("#confirm")
    send(full, "another")
    expect(page.locator("main")).to_contain_text("The same file is booked as R-1")
    expect(page.get_by_role("button", name="Book the payments")).to_have_count(0)

    send("round,amount\n")
    expect(page.locator("main")).to_contain_text("This file has no rows.")
    choose(page, "round,amount\n")
    page.click("#confirm")
    page.wait_for_selector(".answer")
    finish_waiting(book)
    expect(page.locator("#preview tbody")).to_contain_text(re.compile("[-−]25.00"))
