"""A report says what it lacks, what it took on trust, and who changed a day after it was issued."""

import io
from datetime import date

import pytest
from pypdf import PdfReader

from pitbook.compliance.issuing import request
from tests.console.reader import Reader
from tests.support.feed import Feed

PATH = "/reports/daily/2026-03-14"
EVENING = {"from": "2026-03-14T20:00:00Z", "to": "2026-03-15T02:00:00Z"}


def first_page(officer, lang="en"):
    pdf = PdfReader(io.BytesIO(officer.get(PATH, format="pdf", lang=lang).data))
    return " ".join(pdf.pages[0].extract_text().split())


def rows(report, section, *names):
    return [tuple(row[name] for name in names) for row in report[section]]


def test_a_table_with_no_drop_is_outstanding_and_no_win_is_claimed(play, issue, officer):
    feed = Feed("BJ-2")
    play(feed.open(tracked=False, chips="1000") + feed.event("table_closed", chips="900"))
    report = issue()
    assert rows(report, "outstanding", "table", "what", "in_win") == [("BJ-2", "drop", True)]
    assert report["summary"] == "The day’s win is not known yet. Outstanding: no drop (BJ-2)."
    other = Feed()
    play(other.open() + other.round("1", "TS 8D") + other.deal("2"))
    assert ("BJ-1", "open", 1) in rows(issue(), "outstanding", "table", "what", "count")
    assert "So far the house won 10.00 EUR" in first_page(officer)
    assert "no drop (BJ-2)" in first_page(officer)
    assert "drop manquant (BJ-2)" in first_page(officer, "fr")
    play(other.finish("2", paid="25") + feed.event("drop_counted", amount="400", day="2026-03-14"))
    report = issue()
    assert (report["outstanding"], report["summary"][:13]) == ([], "The house won")
    assert rows(report, "unaudited", "table", "what", "amount") == [("BJ-2", "untracked", "300.00")]


def test_what_was_taken_on_trust_is_unaudited(play, issue, officer):
    seen, unseen = Feed(), Feed("BJ-3")
    side = {"round": "1", "player": "p-1"}
    events = seen.open(rules={"side_bets": {"lucky_lion": None}})
    events += seen.event("bet_placed", amount="5", **side) + seen.deal("1", "TS 8D")
    events += seen.event("payout_made", amount="30", **side)
    events[1]["kind"] = events[-1]["kind"] = "lucky_lion"
    play(events + seen.finish("1") + unseen.open(payouts="assumed") + unseen.round("1"))
    assert rows(issue(), "unaudited", "table", "what", "count", "amount") == [
        ("BJ-1", "side_bets", 1, "30.00"),
        ("BJ-3", "assumed_payouts", 1, "25.00"),
    ]
    assert "Unaudited: side bets with no pay table (BJ-1)" in first_page(officer)


def test_a_cashier_who_cuts_an_issued_days_win_is_named(play, caller, issue, officer):
    feed, carla = Feed("BJ-2"), caller("cashier", name="carla")
    events = feed.open(tracked=False, chips="50000")
    backdated = feed.event("fill_received", amount="5000", slip="F-1")
    events += feed.event("chips_counted", chips="44600")
    carla.send(events + feed.event("drop_counted", amount="20000", day="2026-03-14"))
    first = issue()
    assert (first["totals"][0]["win"], first["exceptions"]) == ("14600.00", [])
    carla.send(backdated + feed.event("table_closed", chips="39600"))
    other = Feed()
    play(other.open() + other.event("fill_received", amount="100", slip="G-1"))
    second = issue()
    assert second["totals"][0]["win"] == "4600.00"
    assert sorted(rows(second, "exceptions", "kind", "entered_by", "amount")) == [
        ("late_entry", "carla", "39600.00"),
        ("late_entry", "carla", "5000.00"),
    ]
    (win,) = (c for c in second["changes"] if (c["section"], c["field"]) == ("totals", "win"))
    assert (win["causes"], win["by"]) == ("count late_entry", "carla")
    assert "Keyed in by carla." in win["why"]
    assert "keyed in after the day was issued, by carla" in first_page(officer)
    play(other.round("1", "TS 8D"))
    assert len(issue()["exceptions"]) == 2


@pytest.mark.parametrize("op", ["refund", "void"])
def test_a_mass_remedy_is_no_mispay(app, play, issue, amend, officer, op):
    feed = Feed()
    events = feed.open(dealer="d-1") + feed.round("short", paid="20.00")
    for number in range(30):
        events += feed.round(f"{number}", "TS 8D") + feed.round(f"w{number}", "TS TD", paid="20")
    play(events)
    amend({"op": op}, table="BJ-1", **EVENING)
    report = issue()
    assert [row["round"] for row in report["exceptions"] if row["code"] == "mispaid"] == ["short"]
    assert rows(report, "dealers", "errors", "underpaid") == [(1, "5.00")]
    floor = Reader(app, officer).get("/floor").text
    due = 30 if op == "refund" else 60
    assert f"1 mispaid round, {due} rounds to settle up after a remedy" in floor


def test_a_refund_is_no_luck_of_a_dealers(app, play, issue, amend, officer):
    feed = Feed()
    events = feed.open(dealer="d-1")
    for number in range(30):
        events += feed.round(f"{number}", "TS 8D") + feed.round(f"w{number}", "TS TD", paid="20")
    play(events)
    days = {"from": "2026-03-14", "to": "2026-03-14"}
    (before,) = officer.all("/wins", by="dealer", **days)
    amend({"op": "refund"}, table="BJ-1", **EVENING)
    (after,) = officer.all("/wins", by="dealer", **days)
    assert (after["win"], after["remedies"]) == ("-300.00", "-300.00")
    assert (after["deviations"], after["within_chance"]) == (before["deviations"], True)
    assert rows(issue(), "dealers", "remedies") == [("-300.00",)]
    assert "no dealer’s doing" in Reader(app, officer).get("/wins", **days).text


def test_win_and_odds_agrees_with_the_report_on_untracked_tables(app, play, issue, officer):
    feed, waiting, days = Feed("BJ-2"), Feed("BJ-3"), {"from": "2026-03-14", "to": "2026-03-14"}
    play(feed.open(tracked=False, chips="1000") + feed.event("table_closed", chips="900"))
    play(feed.event("drop_counted", amount="400", day="2026-03-14"))
    play(waiting.open(tracked=False, chips="1000"))
    page = Reader(app, officer).get("/wins", **days).text
    for said in ("by the tables’ counts", "300.00", "75.0%", "lacks its closer or its drop"):
        assert said in page
    tracked = Feed()
    play(tracked.open() + tracked.round("1", "TS 8D"))
    (day,) = officer.all("/wins", by="day", **days)
    assert (day["win"], day["untracked_win"]) == (issue()["totals"][0]["win"], "300.00")
    assert (day["win"], day["within_chance"]) == ("310.00", True)
    assert "Untracked tables make 300.00 EUR" in Reader(app, officer).get("/wins", **days).text


def test_the_calendar_is_not_up_to_date_while_it_issues(app, book, issue, officer):
    issue()
    reader = Reader(app, officer)
    assert "up to date" in reader.get("/reports", month="2026-03-01").text
    request(book, "test", date(2026, 3, 15), date(2026, 3, 16))
    page = reader.get("/reports", month="2026-03-01").text
    assert ("up to date" in page, "2 reports are being issued." in page) == (False, True)
