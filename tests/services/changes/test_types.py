"""What each type of change says, and when."""

from datetime import UTC, datetime

from pitbook.alerts.service import raise_alerts
from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.changes.stale_reports import announce_stale
from pitbook.compliance.issuing import issue_requested
from pitbook.rounds.resettling import resettle_rounds
from pitbook_domain.alerts.alert import Alert

ROUND = {"table": "BJ-1", "round": "1"}
SUMS = {"currency": "EUR", "staked": "10.00", "owed": "25.00", "paid": "0.00", "due": "25.00"}


def test_a_round_is_announced_when_it_ends_with_what_is_due(feed, play, reader):
    play(feed.deal("1"))
    assert reader.new() == []
    play(feed.finish("1"))
    settled, due = reader.new()
    assert (settled["type"], due["type"]) == ("round.settled", "bet.due")
    assert settled["data"] == {**ROUND, "day": "2026-03-14", "status": "settled", **SUMS}
    bet = {"box": 1, "player": "p-1", "brand": None, "payouts": "cashier"}
    assert due["data"] == {**ROUND, **bet, **SUMS}
    play(feed.round("2", "TS 7H"))
    assert reader.told("round", "due") == [("round.settled", "2", "0.00")]


def test_each_payout_is_announced_with_what_it_leaves_due(feed, play, reader, pay):
    play(feed.round("1"))
    reader.new()
    receipt = pay("10", "r-1")
    reader.caller.settle()
    made, due = reader.new()
    assert made["data"] == {
        **ROUND,
        "id": receipt["event"],
        "box": 1,
        "player": "p-1",
        "by": "cashier",
        "currency": "EUR",
        "amount": "10.00",
        "reference": "r-1",
        "reconciliation": None,
    }
    assert (due["type"], due["data"]["due"]) == ("bet.due", "15.00")
    pay("15", "r-2")
    reader.caller.settle()
    assert reader.told("amount") == [("payout.made", "15.00")]


def test_what_is_settled_together_keeps_its_order(feed, caller, reader, pay):
    caller("feed").send(feed.round("1"))
    pay("25", "r-1")
    caller("feed").send(feed.round("2", "TS 7H"))
    reader.caller.settle()
    told = [("round.settled", "1"), ("payout.made", "1"), ("round.settled", "2")]
    assert reader.told("round") == told


def test_an_amendment_settles_again_and_says_what_is_due_now(feed, play, reader, pay, amend):
    play(feed.round("1"))
    pay("25", "r-1")
    reader.caller.settle()
    reader.new()
    name = amend({"op": "void"})
    approved, again, due = reader.new()
    figures = {"dispute": None, "rounds": 1, "differences": {"EUR": "-15.00"}}
    assert approved["data"] == {"id": name, **ROUND, **figures}
    assert (again["type"], again["data"]["status"]) == ("round.resettled", "void")
    assert (due["type"], due["data"]["due"]) == ("bet.due", "-15.00")


def test_a_settlement_that_moves_no_money_makes_nothing_due_again(book, feed, play, reader):
    play(feed.round("1"))
    reader.new()
    resettle_rounds(book, "test", "BJ-1", ["1"])
    reader.caller.settle()
    assert reader.told("due") == [("round.resettled", "25.00")]


def test_a_held_round_shows_no_card_and_is_settled_once_it_is_decided(feed, play, reader, amend):
    play(feed.deal("1", dealer="9H 7C"))
    play(feed.deal("2"))
    (held,) = reader.new()
    undecided = {**SUMS, "owed": None, "due": None}
    assert held["data"] == {**ROUND, "day": "2026-03-14", "status": "held", **undecided}
    amend({"op": "void"})
    assert reader.told("due")[1:] == [("round.settled", "10.00"), ("bet.due", "10.00")]


def test_a_bet_in_another_currency_is_summed_apart(feed, play, reader):
    events = feed.round("1")
    events[0] |= {"currency": "JPY", "amount": "1000", "brand": "north"}
    play(events)
    settled, due = (item["data"] for item in reader.new())
    in_yen = {"currency": "JPY", "staked": "1000", "owed": "2500", "paid": "0", "due": "2500"}
    assert (settled["staked"], settled["other_currencies"]) == ("0.00", [in_yen])
    assert (in_yen | {"brand": "north"}).items() <= due.items()


def test_a_dispute_is_announced_without_its_words(feed, play, reader, caller):
    play(feed.round("1"))
    reader.new()
    caller("operator").post("/disputes", {**ROUND, "claim": "Mr Secret", "box": 1, "amount": 5})
    resolution = {"outcome": "rejected", "reason": "Mr Secret"}
    resolved = caller("operator", name="olga").post("/disputes/D-1/resolution", resolution)
    assert resolved.status_code == 200, resolved.text
    facts = {"id": "D-1", **ROUND, "box": 1, "currency": "EUR", "amount": "5.00"}
    assert [(item["type"], item["data"]) for item in reader.new()] == [
        ("dispute.opened", facts | {"outcome": None}),
        ("dispute.resolved", facts | {"outcome": "rejected"}),
    ]


def test_a_reconciliation_and_an_alert_are_announced(book, feed, play, reader):
    play(feed.round("1"))
    reader.new()
    statement = b"table,round,box,player,amount\nBJ-1,1,1,p-1,20.00\n"
    reader.caller.post("/reconciliations", data=statement, day="2026-03-14")
    finish_waiting(book)
    at = datetime(2026, 3, 14, 20, tzinfo=UTC)
    raise_alerts(book, [Alert(kind="error_rate", dealer="d", start=at, end=at, seen=9, trials=20)])
    done, raised = reader.new()
    figures = {"rows": 1, "matched": 0, "breaks": 1, "differences": {"EUR": "-5.00"}}
    assert (done["type"], done["data"]) == ("reconciliation.done", {"id": "R-1", **figures})
    alert = {"id": "AL-1", "kind": "error_rate", "table": None, "dealer": "d"}
    assert (raised["type"], raised["data"]) == ("alert.raised", alert)


def test_a_report_is_announced_when_issued_and_once_when_it_goes_stale(
    book, feed, play, reader, caller
):
    def told():
        announce_stale(book)
        return reader.told("day", "version", "win", type="report.issued,report.stale")

    for version, win in ((1, "-15.00"), (2, "-30.00")):
        play(feed.round(str(version)))
        assert told() == [("report.stale", "2026-03-14", 1, None)][: version - 1]
        assert told() == []
        caller("compliance").post("/reports/daily/2026-03-14")
        issue_requested(book)
        assert told() == [("report.issued", "2026-03-14", version, {"EUR": win})]


def test_a_month_is_announced_when_its_closing_is_approved(feed, play, reader, caller):
    play(feed.round("1"))
    reader.new()
    proposed = caller("compliance").post("/periods/2026-03/closing")
    assert proposed.status_code < 300, proposed.text
    assert reader.new() == []
    caller("operator").post("/periods/2026-03/approval")
    assert reader.told("id", "win") == [("period.closed", "2026-03", {"EUR": "-15.00"})]
