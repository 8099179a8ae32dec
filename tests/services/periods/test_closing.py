import io
import json
import zipfile
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from pitbook.cashier.reconciliation.tasks import JOBS as RECONCILING
from pitbook.periods import compiling, service
from pitbook.settings import Settings
from pitbook_domain.months import Month
from tests.services.compliance.sample import pdf_pages
from tests.support.feed import Feed
from tests.support.service import run_command

MARCH = "/periods/2026-03"
FILL = {
    "type": "fill_received",
    "table": "BJ-4",
    "at": "2026-03-15T20:00:02.5Z",
    "amount": "500.00",
    "slip": "F-9",
}


def codes(answer):
    return [blocker["code"] for blocker in answer.json["blockers"]]


def adjustments(officer, month):
    rows = officer.get(f"/periods/{month}").json["prior_period_adjustments"]
    return [(row["day"], row["table"], row["cause"], row["win"], row["drop"]) for row in rows]


def test_a_month_gives_drop_win_and_hold_by_table_and_by_day(march, caller):
    month = caller("cashier").get(MARCH).json
    assert (month["status"], month["blockers"]) == ("open", [])
    assert month["summary"] == "The house won 585.00\u00a0EUR."
    (total,) = month["totals"]
    assert (total["win"], total["drop"], total["hold"]) == ("585.00", "4000.00", Decimal("0.15"))
    assert [(t["table"], t["win"], t["drop"], t["hold"]) for t in month["tables"]] == [
        ("BJ-1", "-15.00", None, None),
        ("BJ-4", "600.00", "4000.00", Decimal("0.15")),
    ]
    assert [(d["day"], d["win"]) for d in month["days"]] == [
        ("2026-03-14", "-15.00"),
        ("2026-03-15", "600.00"),
    ]


@pytest.mark.parametrize("month", ["2026-3", "2026-13", "March", "0001-01", "2026-03-14"])
def test_what_is_no_month_is_refused(officer, month):
    answer = officer.get(f"/periods/{month}")
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, "month")


def test_each_blocker_is_listed_and_stops_the_closing(march, play, book, caller, officer):
    uncounted = Feed("BJ-5")
    play(uncounted.open(chips="100.00"))
    play(march.round("2", "TS 8D", "9H 7D") + march.deal("3"))
    body = {"table": "BJ-1", "round": "1", "reason": "Misdeal", "changes": [{"op": "void"}]}
    caller("operator").post("/amendments", body)
    statement = "table,round,amount\nBJ-1,99,5.00\n"
    assert caller("cashier").post("/reconciliations", data=statement, day="2026-03-14").json["id"]
    for job in RECONCILING:
        job.run(book)
    refused = officer.post(f"{MARCH}/closing")
    assert refused.status_code == 409
    assert codes(refused) == [
        *("count_lacks_closer", "count_lacks_drop", "round_held", "round_open"),
        *("amendment_undecided", "break_unresolved"),
    ]
    assert refused.json["blockers"] == officer.get(MARCH).json["blockers"]
    first = officer.get(MARCH, lang="fr").json["blockers"][0]["message"]
    assert first == "Il manque l’encaisse finale à la comptée de BJ-5 du 2026-03-14."
    assert codes(officer.get("/periods/2026-02")) == []
    provisional = " ".join(pdf_pages(officer.get(MARCH, format="pdf").data))
    assert "may change. The figures lack 1 unfinished count." in provisional
    assert "A count lacks its drop" in provisional


def lacking(officer, month):
    blockers = officer.get(f"/periods/{month}").json["blockers"]
    return [(blocker["code"], blocker["table"], blocker["day"]) for blocker in blockers]


def test_a_table_with_no_feed_needs_a_count_once_it_has_sold_chips(play, officer):
    feed = Feed("BJ-4")
    play(feed.open(tracked=False))
    assert lacking(officer, "2026-03") == []
    play(feed.event("chips_bought", amount="4000.00"))
    assert lacking(officer, "2026-03") == [
        ("count_lacks_closer", "BJ-4", "2026-03-14"),
        ("count_lacks_drop", "BJ-4", "2026-03-14"),
    ]
    assert officer.get(MARCH).json["summary"] == "The month’s win is not known yet."


def test_a_count_that_runs_through_a_whole_month_blocks_it(march, play, officer):
    opened, later = Feed("BJ-5", "2026-02-27T20:00:00Z"), Feed("BJ-5", "2026-03-20T20:00:00Z")
    later.count = 10
    play(opened.open(tracked=False, chips="1000.00") + later.event("chips_bought", amount="400"))
    assert lacking(officer, "2026-03") == [
        ("count_lacks_closer", "BJ-5", "2026-03-20"),
        ("count_lacks_drop", "BJ-5", "2026-03-20"),
    ]
    assert officer.get(MARCH).json["summary"] == "So far the house won 585.00\u00a0EUR."
    play(later.event("table_closed", chips="700"))
    play(later.event("drop_counted", amount="400", day="2026-03-20"))
    assert officer.get(MARCH).json["summary"] == "The house won 685.00\u00a0EUR."


def test_a_month_that_is_not_over_cannot_be_closed(officer, this_month):
    assert codes(officer.post(f"/periods/{this_month}/closing")) == ["month_not_over"]


def test_closing_takes_two_people_and_happens_once(march, caller, officer):
    second = caller("compliance", name="colm")
    assert second.post(f"{MARCH}/approval").status_code == 409
    assert caller("operator").post(f"{MARCH}/closing").status_code == 403
    assert officer.post(f"{MARCH}/closing").json["status"] == "proposed"
    assert second.post(f"{MARCH}/closing").status_code == 409
    assert officer.post(f"{MARCH}/approval").status_code == 403
    assert caller("cashier").post(f"{MARCH}/approval").status_code == 403
    key = {"Idempotency-Key": "once"}
    closed = second.post(f"{MARCH}/approval", headers=key)
    assert (closed.status_code, closed.json["status"]) == (200, "closed")
    assert second.post(f"{MARCH}/approval", headers=key).json == closed.json
    assert closed.json == officer.get(MARCH).json
    assert second.post(f"{MARCH}/approval").status_code == 409
    assert officer.post(f"{MARCH}/closing").status_code == 409
    logged = [
        (e["user"], e["action"]) for e in officer.all("/audit-log") if "month" in e["details"]
    ]
    assert logged == [("colm", "period_closed"), ("cleo", "closing_proposed")]


def test_what_is_approved_is_what_was_proposed(march, caller, officer, close):
    officer.post(f"{MARCH}/closing")
    # Recorded, and not yet settled.
    caller("feed").send(march.round("2", paid="25.00"))
    refused = caller("operator").post(f"{MARCH}/approval", headers={"Idempotency-Key": "k"})
    assert (refused.status_code, "have changed" in refused.json["detail"]) == (409, True)
    assert officer.get(MARCH).json["proposal"]["stale"]
    assert close()["totals"][0]["win"] == "570.00"


def test_a_blocker_that_comes_after_the_proposal_stops_the_approval(march, play, caller, officer):
    officer.post(f"{MARCH}/closing")
    play(march.deal("2"))
    assert codes(caller("operator").post(f"{MARCH}/approval")) == ["round_open"]


def test_a_proposal_can_be_withdrawn(march, officer):
    officer.post(f"{MARCH}/closing")
    assert officer.post(f"{MARCH}/rejection").json["status"] == "open"
    assert officer.post(f"{MARCH}/rejection").status_code == 409


def test_what_arrives_while_the_report_is_signed_is_an_adjustment(
    march, play, officer, close, this_month, monkeypatch
):
    sign = service.write_signed

    def sign_slowly(*arguments):
        play(march.round("2", paid="25.00"))
        sign(*arguments)

    officer.post(f"{MARCH}/closing")
    monkeypatch.setattr(service, "write_signed", sign_slowly)
    book = officer._app.extensions["book"]
    closed = service.approve_closing(book, "omar", Month(2026, 3))
    assert closed.closing.event.wins == {"EUR": "585.00"}
    assert adjustments(officer, this_month) == [
        ("2026-03-14", "BJ-1", "late_event", "-15.00", "0.00")
    ]


def test_the_signed_report_verifies_with_no_server(march, officer, close, pitbook, tmp_path):
    close()
    signed = officer.get(MARCH, format="zip").data
    (tmp_path / "march.zip").write_bytes(signed)
    (tmp_path / "key.pub").write_text(pitbook("key").stdout)
    with zipfile.ZipFile(io.BytesIO(signed)) as archive:
        for format, member in {"pdf": "report.en.pdf", "csv": "csv/totals.csv"}.items():
            assert officer.get(MARCH, format=format).data == archive.read(member)
        assert json.loads(archive.read("report.json"))["approved_by"] == "omar"
    sheets = load_workbook(io.BytesIO(officer.get(MARCH, format="xlsx").data))
    assert [cell.value for cell in sheets["tables"][3]][:4] == ["BJ-4", "EUR", 4000, 600]
    assert (
        "La maison a gagné 585,00 EUR."
        in pdf_pages(officer.get(MARCH, format="pdf", lang="fr").data)[0]
    )
    no_book = Settings(tmp_path / "elsewhere")
    verify = ("verify", tmp_path / "march.zip", "--key", tmp_path / "key.pub")
    checked = run_command(no_book, *verify)
    assert (checked.returncode, "month 2026-03, " in checked.stdout) == (0, True), checked
    (tmp_path / "march.zip").write_bytes(signed[:200] + bytes([signed[200] ^ 1]) + signed[201:])
    assert run_command(no_book, *verify).returncode == 1


def test_what_reaches_a_closed_month_is_an_adjustment_of_the_present_one(
    march, play, officer, close, void, this_month
):
    closed, signed = close(), officer.get(MARCH, format="zip").data
    name = void("1")
    late = Feed("BJ-4", "2026-03-16T03:00:00Z")
    late.count = 50
    play(late.event("drop_counted", amount="100.00", day="2026-03-15"))
    assert officer.get(MARCH).json == closed
    assert officer.get(MARCH, format="zip").data == signed
    assert adjustments(officer, this_month) == [
        ("2026-03-14", "BJ-1", "amendment", "15.00", "0.00"),
        ("2026-03-15", "BJ-4", "late_event", "100.00", "100.00"),
    ]
    present = officer.get(f"/periods/{this_month}").json
    first = present["prior_period_adjustments"][0]
    assert (first["amendment"], first["round"], first["by"]) == (name, "1", "omar")
    assert [(t["win"], t["adjustments"]) for t in present["totals"]] == [("0.00", "115.00")]
    assert adjustments(officer, "2026-04") == []


def test_staffs_late_event_is_refused_and_goes_in_as_an_amendment(
    march, caller, officer, close, approve, this_month
):
    cashier = caller("cashier")
    keyed = {"id": "k", "type": "chips_cashed", "cage": "main", "currency": "EUR", "amount": "5"}
    keyed["at"] = "2026-03-15T22:00:00Z"
    cashier.send([keyed])
    closed = close()
    assert cashier.post("/events", [keyed]).json == {"recorded": 0, "duplicates": 1}
    drop = {"id": "d", "type": "drop_counted", "table": "BJ-4", "amount": "1", "day": "2026-03-31"}
    for event, field in (
        (FILL | {"id": "f"}, "at"),
        (drop | {"at": "2026-04-01T09:00:00Z"}, "day"),
    ):
        refused = cashier.post("/events", [event])
        assert (refused.status_code, refused.json["errors"][0]["field"]) == (409, field)
        assert f"POST {MARCH}/late-entries" in refused.json["detail"]
    april = keyed | {"id": "april", "at": "2026-04-02T22:00:00Z"}
    partly = cashier.post("/events", [FILL | {"id": "f"}, april], partial="true").json
    assert (partly["recorded"], [fault["row"] for fault in partly["refused"]]) == (1, [1])

    def propose(event, month=MARCH):
        return cashier.post(f"{month}/late-entries", {"event": event, "reason": "Found"})

    assert propose(FILL, "/periods/2026-02").status_code == 422
    assert propose(FILL | {"table": "BJ-9"}).status_code == 404
    approve(propose(FILL))
    approve(propose(keyed | {"id": "k2"}))
    assert officer.get(MARCH).json == closed
    assert adjustments(officer, this_month) == [
        ("2026-03-15", "BJ-4", "amendment", "-500.00", "0.00")
    ]
    assert officer.all("/ledger/balances", account="cash")[0]["balance"] == "3985.00"


def test_an_ordinary_amendment_may_insert_what_a_closed_month_refused(
    march, caller, officer, close, approve, this_month
):
    close()
    change = {"op": "insert", "after": "e-2", "with": FILL}
    body = {"table": "BJ-4", "reason": "Found", "changes": [change]}
    approve(caller("cashier").post("/amendments", body))
    assert adjustments(officer, this_month) == [
        ("2026-03-15", "BJ-4", "amendment", "-500.00", "0.00")
    ]


def test_a_late_slip_at_a_tracked_table_adjusts_its_variance(
    play, caller, officer, close, approve, this_month
):
    feed = Feed("BJ-4", "2026-03-15T20:00:01Z")
    events = feed.open(chips="100.00") + feed.event("table_closed", chips="600", day="2026-03-15")
    play(events + feed.event("drop_counted", amount="0", day="2026-03-15"))
    assert close()["totals"][0]["variance"] == "500.00"
    approve(caller("cashier").post(f"{MARCH}/late-entries", {"event": FILL, "reason": "Found"}))
    (row,) = officer.get(f"/periods/{this_month}").json["prior_period_adjustments"]
    assert (row["win"], row["variance"]) == ("0.00", "-500.00")


def test_two_people_reopen_a_month_and_both_closings_are_kept(
    march, caller, officer, close, void, this_month, pitbook
):
    assert officer.post(f"{MARCH}/reopening", {"reason": "Early"}).status_code == 409
    close()
    first = officer.get(MARCH, format="zip").data
    void("1")
    assert officer.post(f"{MARCH}/reopening").status_code == 422
    assert officer.post(f"{MARCH}/reopening", {"reason": "Too early"}).json["status"] == "closed"
    assert officer.post(f"{MARCH}/reopening/approval").status_code == 403
    assert caller("operator").post(f"{MARCH}/approval").status_code == 409
    assert caller("operator").post(f"{MARCH}/reopening/approval").json["status"] == "open"
    assert adjustments(officer, this_month) == []
    caller("cashier").send([FILL | {"id": "f"}])
    again = close()
    assert [(c["closing"], c["stands"], c["win"]) for c in again["closings"]] == [
        (1, False, {"EUR": "585.00"}),
        (2, True, {"EUR": "100.00"}),
    ]
    assert officer.get(MARCH, format="zip", closing=1).data == first
    assert officer.get(MARCH, closing=1).json["totals"][0]["win"] == "585.00"
    assert officer.get(MARCH, closing=3).status_code == 404
    assert adjustments(officer, this_month) == []
    assert [step["reason"] for step in officer.all(f"{MARCH}/history", limit=None)][
        2
    ] == "Too early"
    assert pitbook("rebuild").returncode == pitbook("verify").returncode == 0
    assert officer.get(MARCH).json == again


def test_a_month_whose_adjustments_a_closed_month_took_is_not_reopened(
    march, officer, close, void, this_month, monkeypatch
):
    close()
    void("1")
    monkeypatch.setattr(compiling, "today", lambda _: Month(2999, 1).first_day)
    assert close(this_month)["totals"][0]["adjusted_win"] == "15.00"
    refused = officer.post(f"{MARCH}/reopening", {"reason": "Wrong"})
    assert (refused.status_code, f"Reopen {this_month} first" in refused.text) == (409, True)


def test_the_commands_take_a_month_through_its_end(march, caller, officer, pitbook, tmp_path):
    def run(*arguments, by):
        return pitbook("period", *arguments, "2026-03", "--token", by.token)

    operator = caller("operator")
    assert pitbook("period", "show", "2026-03").stdout.startswith("2026-03 is open. The house won")
    assert run("close", by=operator).returncode == 2
    assert "cleo has proposed to close it." in run("close", by=officer).stdout
    assert run("approve", by=officer).returncode == 2
    assert "2026-03 is closed, as proposed by cleo" in run("approve", by=operator).stdout
    assert pitbook("period", "report", "2026-03", "-o", tmp_path / "m.zip").returncode == 0
    assert (tmp_path / "m.zip").read_bytes() == officer.get(MARCH, format="zip").data
    assert run("reopen", "--reason", "Early", by=officer).returncode == 0
    assert run("approve", "--reopening", by=operator).stdout == "2026-03 is open.\n"
    assert pitbook("period", "show", "2999-01").returncode == 1
