import csv
import io
import zipfile
from datetime import UTC, date, datetime
from unittest.mock import patch

import openpyxl
import pytest

from pitbook.compliance.queries import standing_of
from pitbook.compliance.reading import compared
from pitbook.integrity.resettling import resettle
from pitbook.integrity.verifying import verify
from pitbook.log.checkpoints import wait_for
from pitbook.log.rebuilding import rebuild
from tests.support.books import projections
from tests.support.feed import Feed
from tests.support.judges import even_money_for_blackjack

PATH = "/reports/daily/2026-03-14"


@pytest.fixture
def feed(play):
    feed = Feed()
    play(feed.open() + feed.round("1", cards="TS 8D"))
    return feed


def win_change(report):
    (change,) = (c for c in report["changes"] if (c["section"], c["field"]) == ("totals", "win"))
    return change


def test_there_is_no_report_until_it_is_issued(officer):
    assert officer.get(PATH).status_code == 404
    assert officer.post(PATH).json["state"] == "issuing"
    assert "being issued" in officer.get(PATH).json["detail"]


def test_a_day_that_has_not_changed_keeps_its_version(feed, issue, officer):
    assert issue() == issue()
    assert officer.get(f"{PATH}/versions").json["state"] == "issued"


def test_a_late_round_makes_a_new_version_and_the_old_never_changes(feed, play, issue, officer):
    first, signed = issue(), officer.get(PATH, format="zip").data
    play(feed.round("2", paid="25.00"))
    stale = officer.get(PATH)
    assert (stale.json, stale.headers["Report-Stale"]) == (first, "true")
    change = win_change(issue())
    assert (change["before"], change["after"], change["causes"]) == (
        "10.00",
        "-5.00",
        "late_events",
    )
    assert officer.get(PATH, format="zip", version=1).data == signed
    versions = officer.all(f"{PATH}/versions")
    assert [(v["version"], v["superseded"], v["stale"]) for v in versions] == [
        (1, True, False),
        (2, False, False),
    ]


def test_an_amendment_is_named_as_the_cause(feed, issue, amend, officer):
    issue()
    name = amend({"op": "void"}, table="BJ-1", round="1", reason="A king was missing.")
    assert officer.get(f"{PATH}/versions").json["state"] == "stale"
    change = win_change(issue())
    assert (change["difference"], change["causes"], change["amendments"]) == (
        "-10.00",
        "amendment",
        name,
    )
    assert "A king was missing." in change["why"]


def test_any_two_versions_can_be_compared(book, feed, play, issue, amend):
    issue()
    play(feed.round("2", cards="TS 8D", bet="3.00"))
    issue()
    amend({"op": "void"}, table="BJ-1", round="1")
    issue()
    first, _, third = standing_of(book, date(2026, 3, 14)).versions
    change = win_change(compared(book, first, third).rows)
    assert (change["difference"], change["causes"]) == ("-7.00", "amendment late_events")


def test_a_drop_counted_the_next_morning_restates_the_day(play, issue):
    feed = Feed("BJ-2")
    play(feed.open(tracked=False, chips="1000") + feed.event("table_closed", chips="900"))
    assert issue()["tables"][0]["counted_win"] is None
    feed.at = Feed(start="2026-03-15T10:00:00Z").at
    play(feed.event("drop_counted", amount="400.00", day="2026-03-14"))
    report = issue()
    assert (win_change(report)["after"], win_change(report)["causes"]) == ("300.00", "count")
    assert report["totals"][0]["hold"] == 0.75


def test_a_late_event_that_moves_nothing_is_stale_only_until_looked_at(feed, play, issue, officer):
    issue()
    play(feed.event("shoe_shuffled"))
    assert officer.get(f"{PATH}/versions").json["stale"] is False
    play(feed.open())
    assert officer.get(f"{PATH}/versions").json["stale"] is True
    assert issue()["version"] == 1
    assert officer.get(f"{PATH}/versions").json["stale"] is False


def test_a_change_to_an_earlier_day_is_told_by_the_next_report(feed, play, issue, officer):
    feed.at = Feed(start="2026-03-15T20:00:00Z").at
    play(feed.round("2", cards="TS 8D"))
    second = issue("2026-03-15")
    late = Feed("BJ-9")
    play(late.open() + late.round("1", cards="TS 8D", bet="7.00"))
    assert officer.get("/reports/daily/2026-03-15/versions").json["stale"] is False
    assert issue("2026-03-15") == second
    third = issue("2026-03-16")
    assert [tuple(row.values()) for row in third["earlier_days_changed"]] == [
        ("2026-03-14", "EUR", "10.00", "17.00", "7.00")
    ]
    assert third["totals"][0]["win_month_to_date"] == "27.00"
    assert third["summary"] == "There was no play on this day."


def test_today_is_provisional_and_tomorrow_is_refused(book, issue, officer):
    assert issue(book.calendar.day_of(datetime.now(UTC)))["complete"] is False
    assert officer.post("/reports/daily/2999-01-01").status_code == 422


def test_what_cannot_be_given_is_refused(issue, officer):
    issue()
    for path, query, status in [
        ("/reports/daily/yesterday", {}, 422),
        ("/reports/daily/0001-01-01", {}, 422),
        (PATH, {"format": "docx"}, 422),
        (PATH, {"format": "csv", "section": "../report"}, 422),
        (PATH, {"version": 10**30}, 404),
        ("/reports/daily", {"from": "2026-03-14", "to": "2026-03-13"}, 422),
        ("/reports/daily", {"from": "2020-03-14", "to": "2026-03-14"}, 422),
    ]:
        assert officer.get(path, **query).status_code == status, (path, query)


def test_a_range_of_days_is_one_file(feed, issue, officer):
    days = {"from": "2026-03-14", "to": "2026-03-15"}
    first = issue()
    assert "2026-03-15" in officer.get("/reports/daily", **days).json["detail"]
    second = issue("2026-03-15")
    assert officer.get("/reports/daily", **days).json["items"] == [first, second]
    rows = csv.DictReader(io.StringIO(officer.get("/reports/daily", format="csv", **days).text))
    assert [(row["report_day"], row["win"]) for row in rows] == [
        ("2026-03-14", "10.00"),
        ("2026-03-15", "0.00"),
    ]
    archive = zipfile.ZipFile(io.BytesIO(officer.get("/reports/daily", format="zip", **days).data))
    assert archive.read("days/report-2026-03-14-v1.zip") == officer.get(PATH, format="zip").data
    assert openpyxl.load_workbook(io.BytesIO(archive.read("report.xlsx")))["totals"].max_row == 3


def test_a_rebuild_keeps_every_version_and_makes_none_stale(book, feed, play, issue, officer):
    issue()
    play(feed.deal("2"))
    play(feed.round("3"))
    issue()
    before = projections(book)
    rebuild(book)
    assert projections(book) == before
    assert officer.get(f"{PATH}/versions").json["state"] == "restated"


def test_an_amended_closer_is_put_down_to_the_amendment_alone(play, issue, amend):
    feed = Feed("BJ-2")
    opened, closed = feed.open(tracked=False, chips="1000"), feed.event("table_closed", chips="900")
    play(opened + closed + feed.event("drop_counted", amount="400.00", day="2026-03-14"))
    issue()
    recount = {"op": "replace", "event": closed[0]["id"], "with": {"chips": "950"}}
    name = amend(recount, table="BJ-2", reason="Recounted")
    change = win_change(issue())
    assert (change["difference"], change["causes"]) == ("50.00", "amendment")
    assert change["why"] == f"An amendment was approved. Amendment {name}: Recounted."


def test_a_round_that_is_settled_again_makes_its_day_stale(book, play, issue, officer):

    feed = Feed()
    with patch("pitbook.rounds.settlements.judge", even_money_for_blackjack):
        play(feed.open() + feed.round("1", paid="20.00"))
        assert issue()["totals"][0]["win"] == "-10.00"
    assert issue()["version"] == 1
    resettle(book, "test", verify(book).divergences, "A blackjack was paid 1:1.")
    wait_for(book)
    assert officer.get(f"{PATH}/versions").json["state"] == "stale"
    report = issue()
    assert (report["totals"][0]["win"], report["totals"][0]["underpaid"]) == ("-15.00", "5.00")
    assert (win_change(report)["difference"], win_change(report)["causes"]) == (
        "-5.00",
        "resettled",
    )
