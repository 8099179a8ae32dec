import json
from datetime import date

from playwright.sync_api import expect

from pitbook.compliance.issuing import issue_now, issue_requested
from tests.support.feed import Feed

MARKUP = "<img src=x onerror=alert(1)> é"


def test_compliance_follows_a_figure_restates_the_day_and_compares(
    book, play, signed_in, screenshot
):
    feed = Feed()
    play(
        feed.open(dealer="d-1") + feed.round("1", paid="22.00") + feed.round("2", "TS 8D", bet="50")
    )
    play(feed.event("chips_bought", amount="12000.00", player=MARKUP))
    issue_now(book, date(2026, 3, 14), "test")
    play(feed.round("3", "TS 8D", bet="100.00"))
    page = signed_in("compliance")

    page.goto("/reports?month=2026-03-01")
    screenshot(page, "reports-calendar")
    page.get_by_label("14 March 2026: Stale").click()
    expect(page.locator(".answer")).to_contain_text("The house won 35.00 EUR.")
    expect(page.locator("#large_cash")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Issue a new version").click()
    expect(page.locator("#issuing")).to_be_visible()
    issue_requested(book)
    expect(page.locator(".answer")).to_contain_text("The house won 135.00 EUR.")
    screenshot(page, "report")

    with page.expect_download() as download:
        page.select_option("[name=format]", "json")
        page.get_by_role("button", name="Download").click()
    assert json.loads(download.value.path().read_text())["version"] == 2

    page.get_by_role("link", name="Versions").click()
    expect(page.locator("#changes tr", has_text="Win").first).to_contain_text("Late events.")
    screenshot(page, "report-versions")
    page.get_by_role("link", name="Version 1").click()
    page.locator("#dealers").get_by_role("link", name="1", exact=True).click()
    expect(page.locator("main a[href*='/rounds/1']").first).to_be_visible()
    expect(page.locator("main a[href*='/rounds/2']")).to_have_count(0)


def test_in_french_a_claim_is_redacted_and_the_audit_log_says_so(
    play, caller, signed_in, screenshot
):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    claim = {"table": "BJ-1", "round": "1", "claim": MARKUP}
    dispute = caller("operator").post("/disputes", claim).json["id"]
    page = signed_in("compliance", language="fr")

    page.goto(f"/redaction?dispute={dispute}")
    expect(page.locator("main")).to_contain_text(MARKUP)
    screenshot(page, "redaction")
    page.get_by_label("La réclamation").check()
    page.fill("[name=reason]", "À la demande du client")
    page.get_by_role("button", name="Effacer définitivement").click()
    page.click("#confirm")
    expect(page.locator("main")).not_to_contain_text(MARKUP)

    page.goto("/audit-log")
    expect(page.locator("tbody tr").first).to_contain_text("À la demande du client")
    screenshot(page, "audit-log")


def test_in_french_a_day_is_issued_from_its_page_and_every_figure_leads_somewhere(
    book, play, caller, signed_in, screenshot
):
    feed = Feed()
    play(feed.open(dealer="d-1", chips="1000") + feed.round("0", paid="22.00"))
    play(feed.event("table_closed", chips="988") + Feed("BJ-2").open(tracked=False, chips="5"))
    caller("operator").post("/disputes", {"table": "BJ-1", "round": "0", "claim": "Short."})
    change = {"op": "adjust", "box": 1, "amount": "1.00"}
    body = {"table": "BJ-1", "round": "0", "reason": MARKUP, "changes": [change]}
    amendment = caller("operator").post("/amendments", body).json["id"]
    caller("operator", name="omar").post(f"/amendments/{amendment}/approval")
    caller("cashier").post(
        "/reconciliations", data="table,round,amount\nBJ-1,0,1", day="2026-03-14"
    )
    page = signed_in("compliance", language="fr")

    page.goto("/reports/2026-03-14")
    page.get_by_role("button", name="L’émettre maintenant").click()
    expect(page.locator("#issuing")).to_be_visible()
    issue_requested(book)
    expect(page.locator(".answer")).to_contain_text("Pour l’instant, la maison a perdu 16,00")
    expect(page.locator("#amendments")).to_contain_text(MARKUP)
    screenshot(page, "report-french")
    links = page.locator("table.report a").evaluate_all("found => found.map(link => link.href)")
    assert {url: page.request.get(url).status for url in set(links)} == dict.fromkeys(links, 200)
    assert len(set(links)) >= 10


def test_the_longest_amounts_stay_on_one_line(book, play, signed_in, screenshot):
    feed = Feed()
    play(feed.open("USDC") + feed.round("1", "TS 8D", bet="999999999999.99999999"))
    issue_now(book, date(2026, 3, 14), "test")
    page = signed_in("compliance")
    page.goto("/reports?month=2026-03-01")
    screenshot(page, "reports-calendar-usdc")
    page.goto("/reports/2026-03-14")
    expect(page.locator("#tables")).to_contain_text("999,999,999,999.99999999")
    screenshot(page, "report-usdc")
    figures = page.locator(".report-stats .figure")
    assert len(set(figures.evaluate_all("all => all.map(e => e.offsetHeight)"))) == 1
