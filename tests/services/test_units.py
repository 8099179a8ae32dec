"""Tables at different scales, from the way in to the cashier's desk."""

import json
from contextlib import contextmanager

import pytest

from pitbook.cashier.payouts import queries as payouts
from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.files.options import ReadOptions
from pitbook.log.rebuilding import rebuild
from pitbook.recording.checking import FileCheck
from pitbook.recording.importing import record_scratch
from pitbook.recording.scratch import open_scratch
from pitbook.rounds.queries import RoundFilter
from pitbook_domain.currencies import DECIMALS
from tests.support.feed import Feed

CASH_OUT = {"type": "chips_cashed", "cage": "main", "currency": "HUF", "at": "2026-03-14T20:00:00Z"}
MOST = "999999999999.99999999"


@contextmanager
def forints_without_decimals():
    """As format 1 stored them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(DECIMALS, "HUF", 0)
        yield


@pytest.fixture
def send(caller):
    return lambda events: caller("feed").post("/events", events)


@pytest.fixture
def cashier(caller):
    return caller("cashier")


@pytest.fixture
def reconcile(book, cashier):
    def upload_and_finish(rows):
        statement = "table,round,amount,currency\n" + "\n".join(rows) + "\n"
        answer = cashier.post("/reconciliations", data=statement, day="2026-03-14")
        assert answer.status_code == 201, answer.text
        finish_waiting(book)
        return f"/reconciliations/{answer.json['id']}"

    return upload_and_finish


def blackjack(table, bet, currency, **opening):
    feed = Feed(table)
    return feed.open(currency, payouts="cashier", **opening) + feed.round("1", bet=bet)


def import_file(book, path):
    """Gives the number of duplicates."""
    with open_scratch() as scratch:
        check = FileCheck(scratch, book.calendar, book)
        check.check(path, ReadOptions(), lambda _: None)
        list(record_scratch(book, scratch))
    return check.duplicates


def bets(cashier, name="owed"):
    cashier.settle()
    return {bet["table"]: bet[name] for bet in cashier.all("/payouts")}


def refusal(answer):
    return answer.status_code, answer.json["errors"][0]["field"]


def test_amounts_are_taken_as_live_servers_write_them(play, cashier):
    play(
        blackjack("H", "5000.00", "HUF")
        + blackjack("E", "25.000000", "EUR")
        + blackjack("U", 0.1, "USDC")
        + blackjack("half", "0.005", "EUR", decimals=4)
        + blackjack("G", "3", "GC", decimals=1)
    )
    assert bets(cashier) == {
        "H": "12500.00", "E": "62.50", "U": "0.25000000", "half": "0.0125", "G": "7.5",
    }  # fmt: skip


def test_a_json_number_is_read_exactly(caller, cashier):
    body = json.dumps(blackjack("U", "N", "USDC")).replace('"N"', "123456789012.00000002")
    answer = caller("feed").post("/events", data=body)
    assert answer.status_code < 300, answer.text
    assert bets(cashier) == {"U": "308641972530.00000005"}


@pytest.mark.parametrize(
    ("currency", "opening", "field"),
    [
        ("GC", {}, "currency"),
        ("EUR", {"decimals": 1}, "decimals"),
        ("GC", {"decimals": 9}, "decimals"),
    ],
)
def test_an_opening_needs_decimals_that_fit_its_code(send, currency, opening, field):
    assert refusal(send(Feed().open(currency, **opening))) == (422, field)


def test_the_first_opening_fixes_the_decimals(play, send, cashier):
    feed = Feed()
    play(feed.open("GC", decimals=3) + feed.event("table_closed"))
    assert refusal(send(feed.open("GC", decimals=2))) == (409, "decimals")
    play(feed.open("GC") + feed.open("GC", decimals=3) + feed.round("1", bet="0.002"))
    assert bets(cashier) == {"BJ-1": "0.005"}
    assert refusal(send(feed.deal("2", bet="0.0001"))) == (422, "amount")


def test_a_stored_table_keeps_its_scale_when_the_currency_gains_decimals(book, play, send, cashier):
    feed = Feed()
    stored = feed.open("HUF") + feed.event("chips_bought", amount="1000")
    stored.append(CASH_OUT | {"id": "c-1", "amount": "1000"})
    with forints_without_decimals():
        play(stored)
    assert send(stored).json["duplicates"] == 3
    assert refusal(send([CASH_OUT | {"id": "c-1", "amount": "10.00"}])) == (409, "id")
    assert refusal(send(feed.open("HUF", decimals=2))) == (409, "decimals")
    play(feed.open("HUF") + feed.event("rules_changed", rules="vegas"))
    play([*feed.round("1", bet="1001.00"), CASH_OUT | {"id": "c-2", "amount": "0.50"}])
    list(rebuild(book))
    assert bets(cashier) == {"BJ-1": "2502"}
    assert [row["balance"] for row in cashier.all("/ledger/balances", account="cash")] == [
        "-1000.50"
    ]


def test_a_file_without_ids_adds_no_exchange_that_was_stored_without_decimals(book, tmp_path):
    path = tmp_path / "cage.jsonl"
    path.write_text(2 * (json.dumps(CASH_OUT | {"amount": "1000"}) + "\n"))
    with forints_without_decimals():
        assert import_file(book, path) == 0
    assert import_file(book, path) == 2


def test_what_is_due_is_summed_and_paid_at_each_tables_scale(book, play, cashier):
    play(blackjack("A", "10", "EUR") + blackjack("B", "0.002", "EUR", decimals=3))
    ((_, number, underpaid, _, overpaid),) = payouts.due_totals(book, RoundFilter())
    assert (number, str(underpaid), str(overpaid)) == (2, "25.005", "0.000")
    assert payouts.dues(book, RoundFilter(table="A")) == [("EUR", 1, 2500, 0, 0)]
    bet = {"round": "1", "box": 1, "amount": "0.00500", "reference": "r"}
    assert refusal(cashier.post("/payouts", bet | {"table": "A"})) == (422, "amount")
    receipt = cashier.post("/payouts", bet | {"table": "B"}).json
    assert (receipt["amount"], receipt["due"]) == ("0.005", "0.000")


def test_a_statement_is_exact_over_tables_of_different_scales(play, cashier, reconcile):
    with forints_without_decimals():
        play(blackjack("old", "1000", "HUF"))
    play(blackjack("new", "0.10", "HUF") + blackjack("G", "3", "GC", decimals=1))
    path = reconcile(["old,1,2400.00,", "new,1,0.250000,HUF", "G,1,7.6,GC", "G,2,1,HUF"])
    assert [tuple(total.values()) for total in cashier.get(path).json["totals"]] == [
        ("GC", "7.5", "7.6", "0.1"),
        ("HUF", "2500.25", "2401.25", "-99.00"),
    ]
    breaks = cashier.all(f"{path}/breaks")
    assert [(b["table"], b["difference"], b["statement"][0]["amount"]) for b in breaks] == [
        ("G", "0.1", "7.6"), ("old", "-100", "2400"), ("G", "1", "1"),
    ]  # fmt: skip
    assert cashier.post(f"{path}/booking").json["booking"]["totals"] == [
        {"currency": "GC", "amount": "7.6"},
        {"currency": "HUF", "amount": "2400.25"},
    ]
    assert bets(cashier, "paid") == {"old": "2400", "new": "0.25", "G": "7.6"}


def test_a_reconciliation_keeps_the_scale_that_it_was_stored_in(play, cashier, reconcile):
    with forints_without_decimals():
        play(blackjack("old", "1000", "HUF"))
        path = reconcile(["old,1,2400,", "lost,1,7,HUF"])
    assert [found["stated"] for found in cashier.all(f"{path}/breaks")] == ["2400", "7"]
    cashier.post(f"{path}/booking")
    assert bets(cashier, "paid") == {"old": "2400"}


def test_the_largest_amount_loses_no_digit(book, play, cashier, reconcile):
    play(blackjack("A", MOST, "BTC") + blackjack("B", MOST, "BTC"))
    assert set(bets(cashier).values()) == {"2499999999999.99999997"}
    path = reconcile([f"A,1,{MOST},", f"A,1,{MOST},"])
    assert cashier.get(path).json["totals"][0]["difference"] == "-2999999999999.99999996"
    cashier.post(f"{path}/booking")
    payout = {"table": "B", "round": "1", "box": 1, "amount": MOST, "reference": "r"}
    assert cashier.post("/payouts", payout).json["due"] == "1499999999999.99999998"
    list(rebuild(book))
    assert bets(cashier, "due") == {"A": "499999999999.99999999", "B": "1499999999999.99999998"}
