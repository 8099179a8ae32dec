from concurrent.futures import ThreadPoolExecutor

import pytest

from pitbook.cashier.reconciliation import stored
from pitbook.cashier.reconciliation.tasks import finish_waiting
from tests.support.feed import Feed

HEADER = "reference,table,round,amount\n"
STATEMENT = HEADER + "a,LIVE-1,1,25.00\nb,LIVE-1,2,30.00\nb,LIVE-1,3,25.00\nc,LIVE-1,99,5.00\n"


@pytest.fixture
def paid(cashier):
    def by_bet():
        cashier.settle()
        return [bet["paid"] for found in cashier.all("/rounds") for bet in found["bets"]]

    return by_bet


@pytest.fixture
def book_it(cashier):
    return lambda number=1, **rest: cashier.post(f"/reconciliations/R-{number}/booking", **rest)


def amend(caller, round, *changes):
    body = {"table": "LIVE-1", "round": round, "reason": "Seen again.", "changes": changes}
    proposed = caller("cashier").post("/amendments", body).json
    assert caller("operator").post(f"/amendments/{proposed['id']}/approval").status_code == 200
    return proposed["id"]


def test_no_money_moves_until_it_is_booked_and_then_only_for_bets(feed, reconcile, book_it, paid):
    reconcile(STATEMENT)
    assert paid() == ["0.00", "0.00", "0.00"]
    assert book_it().json["booking"]["totals"] == [{"currency": "EUR", "amount": "55.00"}]
    assert paid() == ["25.00", "30.00", "0.00"]


def test_booking_or_uploading_again_moves_nothing(feed, reconcile, book_it, paid):
    first = reconcile(STATEMENT)
    assert [book_it().json["recorded"] for _ in range(2)] == [2, 0]
    assert reconcile(STATEMENT, table="LIVE-1")["totals"] == first["totals"]
    assert (book_it(2).json["recorded"], paid()) == (0, ["25.00", "30.00", "0.00"])


def test_cashiers_racing_to_book_book_once(feed, reconcile, book_it, paid):
    reconcile(STATEMENT)
    reconcile(STATEMENT, table="LIVE-1")
    with ThreadPoolExecutor(8) as cashiers:
        answers = list(cashiers.map(book_it, [1, 2] * 4))
    assert sum(answer.json["recorded"] for answer in answers) == 2
    assert paid() == ["25.00", "30.00", "0.00"]


def test_a_corrected_statement_supersedes_and_books_the_difference(
    feed, reconcile, book_it, paid, cashier
):
    reconcile(STATEMENT)
    book_it()
    cashier.post("/reconciliations", data=HEADER + "b,LIVE-1,2,25.00\n", day="2026-03-14")
    assert book_it().status_code == book_it(2).status_code == 409
    reconcile(HEADER + "b,LIVE-1,2,25.00\n")
    assert [r["superseded_by"] for r in cashier.all("/reconciliations")] == [None, "R-3", "R-2"]
    assert [book_it(number).status_code for number in (1, 2, 3)] == [409, 409, 200]
    assert paid() == ["0.00", "25.00", "0.00"]


def test_each_source_books_its_own_payments(feed, reconcile, book_it, paid):
    reconcile(HEADER + "a,LIVE-1,1,10.00\n", source="wallet")
    reconcile(HEADER + "b,LIVE-1,1,15.00\n", source="cage")
    assert book_it(1).status_code == book_it(2).status_code == 200
    assert paid()[0] == "25.00"


def test_a_desk_payout_with_the_rows_reference_is_not_booked_again(
    feed, reconcile, book_it, paid, cashier
):
    reconcile(STATEMENT)
    payout = {"reference": "a", "table": "LIVE-1", "round": "1", "box": 1, "amount": "20.00"}
    assert cashier.post("/payouts", payout).status_code == 201
    assert book_it().json["booking"]["totals"] == [{"currency": "EUR", "amount": "35.00"}]
    assert paid()[0] == "25.00"


def test_a_payout_counts_as_amended(feed, reconcile, book_it, paid, cashier, caller):
    payout = {"reference": "a", "table": "LIVE-1", "round": "1", "box": 1, "amount": "20.00"}
    event = cashier.post("/payouts", payout).json["event"]
    amendment = amend(caller, "1", {"op": "replace", "event": event, "with": {"amount": "2.00"}})
    reconcile(STATEMENT)
    book_it()
    assert paid()[0] == "25.00"
    body = {"reason": "Mis-keyed.", "amendment": amendment}
    resolved = cashier.post("/reconciliations/R-1/breaks/1/resolution", body)
    assert resolved.json["resolution"]["amendment"] == amendment


def test_a_bet_that_is_no_longer_there_is_skipped(feed, reconcile, book_it, paid, caller):
    reconcile(STATEMENT)
    amend(caller, "1", {"op": "replace", "event": "e-2", "with": {"player": "someone else"}})
    assert book_it().json["booking"]["skipped"] == 1
    assert paid() == ["0.00", "30.00", "0.00"]


def test_one_row_for_a_players_boxes_is_booked_to_each(play, reconcile, book_it, paid):
    feed = Feed("LIVE-1")
    events = feed.open(payouts="cashier")
    for box, amount in ((1, "10.00"), (2, "40.00")):
        events += feed.event("bet_placed", round="1", box=box, player="ann", amount=amount)
    events += feed.event("round_voided", round="1", reason="Misdeal")
    for box in (1, 2):
        events += feed.event("payout_made", round="1", box=box, amount="1.00")
    play(events)
    assert reconcile("table,round,player,amount\nLIVE-1,1,ann,48.00\n")["breaks"] == 0
    book_it()
    assert paid() == ["10.00", "40.00"]


@pytest.mark.parametrize(
    ("meanwhile", "status", "second"), [(None, "done", "30.00"), (HEADER, "stopped", "0.00")]
)
def test_a_worker_finishes_a_long_booking_unless_it_is_superseded(
    feed, reconcile, book_it, paid, cashier, book, monkeypatch, meanwhile, status, second
):
    monkeypatch.setattr(stored, "PAGE_ITEMS", 1)
    reconcile(STATEMENT)
    assert book_it(headers={"Idempotency-Key": "k"}).json["booking"]["status"] == "running"
    if meanwhile:
        reconcile(meanwhile, allow_empty=True)
    finish_waiting(book)
    assert cashier.get("/reconciliations/R-1").json["booking"]["status"] == status
    assert paid() == ["25.00", second, "0.00"]
