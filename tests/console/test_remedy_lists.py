"""From an alert to what its players are due, and a remedy's list as it stands now."""

import html
import re
from datetime import UTC, date, datetime, timedelta

from pitbook.alerts.detecting import detect_through
from tests.console.reader import Reader
from tests.support.feed import Feed

EVENING = {"from": "2026-03-14T20:00:00Z", "to": "2026-03-15T02:00:00Z"}


def said(page):
    return " ".join(html.unescape(re.sub("<.*?>", "", page.text)).split())


def refund(caller):
    body = {"table": "BJ-1", "reason": "No kings.", "changes": [{"op": "refund"}], **EVENING}
    return caller("operator", name="ana").post("/amendments", body).json["id"]


def pay(caller, round, amount):
    payout = {"reference": round, "table": "BJ-1", "round": round, "box": 1, "amount": amount}
    assert caller("cashier").post("/payouts", payout).status_code == 201


def test_a_6_to_5_alert_offers_the_shortfall_and_no_refund(app, book, play, caller):
    feed, reader = Feed(), Reader(app, caller("compliance"))
    events = feed.open(dealer="d-1")
    for number in range(10):
        events += feed.round(f"l{number}", "TS 8D", bet="500") + feed.round(f"{number}", paid="22")
    play(events + feed.event("table_closed"))
    detect_through(book, date(2026, 3, 14), 20)
    (alert,) = caller("compliance").all("/alerts", kind="other_rule")
    assert alert["amounts"] == [{"currency": "EUR", "amount": "-30.00"}]
    path = f"/alerts/{alert['id']}"
    assert f"{path}/affected" in reader.get(path).text
    assert "/remedies/preview" not in reader.get(path).text
    assert "Players are still due 30.00 EUR." in said(reader.get(f"{path}/affected"))
    pay(caller, "3", "3.00")
    caller("feed").settle()
    assert "Players are still due 27.00 EUR." in said(reader.get(f"{path}/affected"))
    name = refund(caller)
    assert f'href="/remedies/{name}"' in reader.get(path).text
    caller("operator", name="ben").post(f"/amendments/{name}/approval")
    caller("feed").settle()
    assert "That includes what a remedy" in said(reader.get(f"{path}/affected"))


def test_a_remedys_list_has_what_is_due_now_and_its_download_is_logged(app, play, caller):
    feed, officer = Feed(), caller("compliance")
    play(feed.open() + feed.round("1", "TS 8D") + feed.round("2", "TS 8D", bet="7"))
    reader, name = Reader(app, officer), refund(caller)
    preview = reader.get("/remedies/preview", table="BJ-1", **EVENING)
    assert ("17.00" in said(preview), "Propose it" in said(preview)) == (True, False)
    assert "Players would be due 17.00 EUR." in said(reader.get(f"/remedies/{name}"))
    caller("operator", name="ben").post(f"/amendments/{name}/approval")
    officer.settle()
    pay(caller, "1", "10.00")
    listed = officer.get(f"/amendments/{name}/players").json
    assert [(each["paid"], each["due"]) for each in listed["items"]] == [("10.00", "7.00")]
    assert datetime.now(UTC) - datetime.fromisoformat(listed["made_at"]) < timedelta(minutes=5)
    page = said(reader.get(f"/remedies/{name}"))
    assert "Players are still due 7.00 EUR. This list was made on" in page
    download = reader.get(f"/remedies/{name}/players", format="csv")
    assert download.text.splitlines()[1].endswith(",10.00,7.00")
    (entry,) = officer.all("/audit-log", action="remedy_exported")
    assert re.fullmatch(rf"{name}-[-0-9]{{15}}-approved-players.csv", entry["details"]["file"])


def test_a_rejected_remedys_list_owes_nothing(play, caller):
    feed = Feed()
    play(feed.open() + feed.round("1", "TS 8D"))
    name = refund(caller)
    caller("operator", name="ben").post(f"/amendments/{name}/rejection", {})
    assert [
        each["due"] for each in caller("cashier").get(f"/amendments/{name}/players").json["items"]
    ] == ["0.00"]


def test_a_refund_that_is_being_applied_has_not_moved_the_ledger(app, play, caller):
    feed, ben = Feed(), caller("operator", name="ben")
    play(feed.open() + [e for number in range(560) for e in feed.round(f"{number}", "TS 8D")])
    name = refund(caller)
    assert ben.post(f"/amendments/{name}/approval").json["applying"]
    page = said(Reader(app, ben).get(f"/amendments/{name}"))
    assert ("It is being applied" in page, "has gained" in page) == (True, False)
    assert "Pay nothing from it" in said(Reader(app, ben).get(f"/remedies/{name}"))
