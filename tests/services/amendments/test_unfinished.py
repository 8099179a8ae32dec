"""No money moves against an amendment that is approved and still being applied."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from pitbook.amendments import service
from pitbook.amendments.applying import apply_approved
from pitbook.cashier.payouts import service as payouts
from pitbook.cashier.reconciliation import booking
from pitbook.cashier.reconciliation.tasks import finish_waiting

STATEMENT = "table,round,amount\nBJ-1,2,25.00\n"
SIX_TO_FIVE = {"op": "replace", "event": "e-1", "with": {"rules": {"blackjack_pays": "6:5"}}}


@pytest.fixture
def cashier(pit, caller, monkeypatch):
    """Three blackjacks are unpaid, and every amendment is left to a worker."""
    monkeypatch.setattr(service, "ROUNDS_AT_APPROVAL", 0)
    feed = pit.feed
    pit.play(feed.open(payouts="cashier") + feed.round("1") + feed.round("2") + feed.round("3"))
    return caller("cashier")


def void_of_two(pit):
    span = {"from": "2026-03-14T20:00:00Z", "to": pit.round("3")["at"]}
    return pit.propose({"op": "void"}, **span)


def pay(cashier, round, amount="25.00"):
    payout = {"table": "BJ-1", "round": round, "box": 1, "amount": amount}
    return cashier.post("/payouts", payout | {"reference": f"{round} {amount}"})


def test_a_void_stops_payouts_in_its_own_rounds_alone(book, pit, cashier):
    void = void_of_two(pit)
    assert pit.decide(void).status_code == 200
    refused = pay(cashier, "2")
    assert refused.status_code == 409
    assert refused.json["detail"].startswith(f"Amendment {void['id']} is still being applied")
    assert pay(cashier, "3").status_code == 201
    apply_approved(book)
    assert [pay(cashier, "2", amount).status_code for amount in ("25.00", "10.00")] == [409, 201]


def test_a_correction_of_rules_stops_payouts_before_its_rounds_are_listed(book, pit, cashier):
    assert pay(cashier, "1", "5.00").status_code == 201
    assert pit.decide(pit.propose(SIX_TO_FIVE)).status_code == 200
    assert [pay(cashier, round).status_code for round in "23"] == [409, 409]
    assert pay(cashier, "1", "5.00").status_code == 200
    apply_approved(book)
    assert pay(cashier, "3", "22.00").json["due"] == "0.00"


def test_a_proposal_or_a_rejection_stops_nothing(pit, cashier):
    void_of_two(pit)
    pit.decide(pit.propose(SIX_TO_FIVE), "rejection")
    assert pay(cashier, "2").status_code == 201


def test_a_payout_that_began_before_the_approval_ended_is_refused(pit, cashier, monkeypatch):
    void, has_begun, is_approved, lock = void_of_two(pit), Event(), Event(), payouts.lock

    def lock_late(*arguments):
        has_begun.set()
        is_approved.wait(30)
        return lock(*arguments)

    monkeypatch.setattr(payouts, "lock", lock_late)
    with ThreadPoolExecutor(1) as other:
        paying = other.submit(pay, cashier, "2")
        has_begun.wait(30)
        assert pit.decide(void).status_code == 200
        is_approved.set()
        assert paying.result().status_code == 409


def test_an_adjustment_waits_too(book, pit, cashier):
    adjustment = pit.propose({"op": "adjust", "box": 1, "amount": "5.00"}, round="2")
    pit.decide(void_of_two(pit))
    assert "still being applied" in pit.decide(adjustment).json["detail"]


def test_a_statement_is_not_booked(book, pit, cashier):
    cashier.post("/reconciliations", data=STATEMENT, day="2026-03-14")
    finish_waiting(book)
    pit.decide(void_of_two(pit))
    assert cashier.post("/reconciliations/R-1/booking").status_code == 409
    assert cashier.get("/reconciliations/R-1").json["booking"] is None


def test_a_booking_that_has_begun_waits(book, pit, cashier, monkeypatch):
    monkeypatch.setattr("pitbook.cashier.reconciliation.stored.PAGE_ITEMS", 1)
    monkeypatch.setattr(booking, "SECONDS_IN_A_REQUEST", 60)
    cashier.post("/reconciliations", data=STATEMENT + "BJ-1,3,25.00\n", day="2026-03-14")
    finish_waiting(book)
    pit.decide(pit.propose({"op": "void"}, **{"from": pit.round("3")["at"], "to": "2026-03-15"}))
    assert cashier.post("/reconciliations/R-1/booking").json["recorded"] == 1
    finish_waiting(book)
    assert cashier.get("/reconciliations/R-1").json["booking"]["payouts"] == 1
    apply_approved(book)
    finish_waiting(book)
    assert cashier.get("/reconciliations/R-1").json["booking"]["status"] == "done"


def test_a_statement_is_matched_against_the_amended_figures(book, pit, cashier):
    pit.decide(void_of_two(pit))
    cashier.post("/reconciliations", data=STATEMENT, day="2026-03-14")
    finish_waiting(book)
    assert cashier.get("/reconciliations/R-1").json["totals"][0]["expected"] == "45.00"
