from datetime import UTC, datetime

from playwright.sync_api import expect

from pitbook.demo.casino import untracked_evening
from pitbook_domain.months import Month
from tests.support.feed import Feed


def record_march(book, play):
    """BJ-5 still lacks its drop."""
    for table, chips in (("BJ-4", 90_000), ("Salle privée", 200_000)):
        for day in Month(2026, 3).days[::2]:
            drop = 2000 + day.day * len(table) * 137 % 4000
            opener, chips = chips, chips - drop + day.day * len(table) * 53 % 1900 - 450
            play(untracked_evening(book.calendar, table, day, opener, drop, chips))
    feed = Feed("BJ-5")
    events = feed.open(chips="500.00") + feed.round("1", paid="25.00")
    play(events + feed.event("table_closed", chips="480.00", day="2026-03-14"))
    return feed


def test_a_month_is_closed_adjusted_and_reopened(book, play, caller, signed_in, screenshot):
    feed = record_march(book, play)
    officer, operator, cashier = (signed_in(role) for role in ("compliance", "operator", "cashier"))
    officer.goto("/months")
    officer.get_by_role("link", name="March 2026").click()
    expect(officer.locator("#blockers")).to_have_text(
        "The count of BJ-5 for 2026-03-14 lacks its drop."
    )
    screenshot(officer, "month-blocked")
    play(feed.event("drop_counted", amount="0", day="2026-03-14"))
    officer.reload()
    officer.get_by_role("button", name="Propose to close").click()
    expect(officer.get_by_role("button", name="Withdraw")).to_be_visible()
    expect(officer.get_by_role("button", name="Close the month")).to_have_count(0)

    operator.goto("/months/2026-03")
    screenshot(operator, "month-proposed")
    operator.get_by_role("button", name="Close the month").click()
    operator.click("#confirm")
    expect(operator.get_by_text("March 2026 is closed, and its report is signed.")).to_be_visible()

    cashier.goto("/months/2026-03")
    cashier.get_by_role("link", name="Propose a late entry").click()
    cashier.select_option("[name=table]", "BJ-4")
    typed = {"amount": "500", "slip": "F-1", "at": "2026-04-15T21:00", "reason": "Slip found."}
    for name, text in typed.items():
        cashier.fill(f"[name={name}]", text)
    cashier.get_by_role("button", name="Propose it").click()
    expect(cashier.locator(".wrong")).to_have_text("It is not dated in 2026-03.")
    screenshot(cashier, "month-late-entry")
    cashier.fill("[name=at]", "2026-03-15T21:00")
    cashier.get_by_role("button", name="Propose it").click()
    expect(cashier.get_by_text("Proposed for BJ-4: Fill.")).to_be_visible()
    (amendment,) = caller("operator").all("/amendments")
    assert caller("operator").post(f"/amendments/{amendment['id']}/approval").status_code == 200

    present = Month.of(book.calendar.day_of(datetime.now(UTC)))
    french = signed_in("compliance", language="fr")
    french.goto(f"/months/{present}")
    expect(french.locator("#prior_period_adjustments")).to_contain_text("-500,00")
    screenshot(french, "month-adjusted-fr")
    officer.reload()
    expect(officer.get_by_text("What has reached this month since it was closed")).to_be_visible()
    screenshot(officer, "month-closed")
    with officer.expect_download() as download:
        officer.get_by_role("link", name="Signed ZIP").click()
    assert download.value.suggested_filename == "month-2026-03-closing-1.zip"

    officer.fill("[name=reason]", "<b>Too early</b>")
    officer.get_by_role("button", name="Propose to reopen").click()
    expect(officer.locator("#history")).to_contain_text("<b>Too early</b>")
    officer.goto("/months")
    screenshot(officer, "months")
    operator.reload()
    operator.get_by_role("button", name="Reopen the month").click()
    operator.click("#confirm")
    operator.get_by_role("link", name="Closing 1").click()
    expect(operator.get_by_text("this closing no longer stands")).to_be_visible()


def test_accounts_are_named_and_the_journal_is_exported(play, signed_in, screenshot):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="25.00"))
    page = signed_in("compliance")
    page.goto("/journal?month=2026-03")
    page.get_by_label("Table win").fill("(4000) {table}")
    page.get_by_role("button", name="Save the names").click()
    expect(page.get_by_role("alert")).to_contain_text("Table win")
    page.get_by_label("Table win").fill("4000 Win {table}")
    page.get_by_role("button", name="Save the names").click()
    expect(page.get_by_text("The account names are saved.")).to_be_visible()
    screenshot(page, "journal")
    page.goto("/journal?month=2026-03")
    page.select_option("[name=format]", "csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert "4000 Win BJ-1,15.00,0.00" in download.value.path().read_text()
