"""Until `resettle`, the desk and a booking go by the verdict that the ledger was posted from."""

import pytest
from msgspec.structs import replace

from pitbook.rounds import settlements
from pitbook.rounds.reading import read_round
from pitbook_domain.round import reckoning
from pitbook_domain.rules import Rules

BET = {"table": "LIVE-1", "round": "1", "box": 1}


@pytest.fixture
def changed_judge(feed, cashier, monkeypatch):
    """After three blackjacks were settled at 25.00, the judge pays them 20.00."""
    cashier.settle()
    monkeypatch.setattr(Rules, "blackjack_winnings", lambda _, stake: stake)


def test_the_desk_pays_what_the_stored_verdict_owes(book, changed_judge, cashier):
    with book.connection() as connection:
        stored = read_round(connection, "LIVE-1", "1")
    assert (stored.bets[0].owed, reckoning.rejudge(stored.dossier).bets[0].owed) == (2500, 2000)
    receipt = cashier.post("/payouts", BET | {"reference": "r", "amount": "25.00"})
    assert (receipt.status_code, receipt.json["due"]) == (201, "0.00")
    cashier.settle()
    assert [bet["due"] for bet in cashier.all("/payouts")] == ["0.00", "25.00", "25.00"]


def test_a_booking_takes_a_round_that_the_changed_judge_would_hold(
    feed, cashier, reconcile, monkeypatch
):
    assert reconcile("table,round,amount\nLIVE-1,1,25.00\n")["matched"] == 1
    judge = settlements.judge

    def without_an_end(dossier):
        return judge(replace(dossier, events=dossier.events[:-1]))

    for module in (settlements, reckoning):
        monkeypatch.setattr(module, "judge", without_an_end)
    booking = cashier.post("/reconciliations/R-1/booking").json["booking"]
    assert (booking["skipped"], booking["totals"]) == (0, [{"currency": "EUR", "amount": "25.00"}])
