from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest

from pitbook.cashier.payouts import service as payouts
from pitbook.log.rebuilding import rebuild
from tests.support.feed import Feed

BET = {"table": "BJ-1", "round": "1", "box": 1}


@pytest.fixture
def feed():
    return Feed()


@pytest.fixture
def cashier(caller):
    return caller("cashier")


@pytest.fixture
def pay(cashier):
    def post(amount, reference="r-1", **fields):
        return cashier.post("/payouts", {**BET, "reference": reference, "amount": amount, **fields})

    return post


def dues(cashier, **filters):
    cashier.settle()
    return [(bet["round"], bet["due"]) for bet in cashier.all("/payouts", due="true", **filters)]


def cash(cashier):
    cashier.settle()
    return [row["balance"] for row in cashier.all("/ledger/balances", account="cash")]


def test_what_is_due_lists_bets_of_either_sign_and_pages_through_them(play, feed, cashier):
    events = feed.open() + feed.round("1", paid="22") + feed.round("2", paid="25")
    play(events + feed.round("3", paid="30", player="p-2") + feed.deal("4"))
    assert dues(cashier) == dues(cashier, limit=1) == [("1", "3.00"), ("3", "-5.00")]
    assert dues(cashier, limit=1, order="newest") == [("3", "-5.00"), ("1", "3.00")]
    assert dues(cashier, player="p-2") == [("3", "-5.00")]
    assert dues(cashier, day="2026-03-15") == []
    assert [bet["due"] for bet in cashier.all("/payouts")] == ["3.00", "0.00", "-5.00", None]


def test_a_bet_is_paid_in_parts_and_never_beyond_what_is_due(play, feed, pay, cashier):
    play(feed.open(payouts="cashier") + feed.round("1"))
    first = pay("20")
    assert (first.status_code, first.json["due"], first.json["player"]) == (201, "5.00", "p-1")
    too_much = pay("5.01", "r-2")
    assert too_much.status_code == 409
    assert "Only 5.00 is due" in too_much.json["detail"]
    assert pay(5, "r-2").status_code == 201
    assert pay("0.01", "r-3").status_code == 409
    assert (dues(cashier), cash(cashier)) == ([], ["-25.00"])


def test_a_reference_pays_once_even_after_a_rebuild(book, play, feed, pay, cashier):
    other = Feed("BJ-2")
    play(feed.open(payouts="cashier") + feed.round("1"))
    play(other.open(payouts="cashier") + other.round("1"))
    event = pay("10").json["event"]
    list(rebuild(book))
    repeat = pay("10.00", player="p-1")
    assert (repeat.status_code, repeat.json["event"]) == (200, event)
    for changed in (pay("11"), pay("10", table="BJ-2"), pay("10", box=2), pay("10", round="9")):
        assert (changed.status_code, changed.json["errors"][0]["field"]) == (409, "reference")
    assert cash(cashier) == ["-10.00"]


def test_a_repayment_takes_back_no_more_than_was_overpaid(play, feed, pay, cashier):
    play(feed.open() + feed.round("1", paid="30") + feed.round("2", paid="20"))
    refused = [pay("1"), pay("-5.01"), pay("-1", round="2")]
    assert [answer.status_code for answer in refused] == [409, 409, 409]
    assert pay("-5").status_code == 201
    assert (dues(cashier), cash(cashier)) == ([("2", "5.00")], ["5.00"])


def test_an_undecided_round_is_not_paid(play, feed, pay):
    play(feed.open(payouts="cashier") + feed.deal("1"))
    assert "round is open" in pay("10").json["detail"]
    play(feed.deal("2"))
    assert "round is held" in pay("10").json["detail"]


@pytest.mark.parametrize("release", ["deals", "closes", "pays", "a minute passes"])
def test_a_payout_waits_while_the_dealers_own_may_be_on_its_way(
    release, play, feed, pay, monkeypatch
):
    play(feed.open() + feed.round("1") + feed.event("bet_placed", round="2", amount="5"))
    waiting = pay("3")
    assert waiting.status_code == 409
    assert "on its way" in waiting.json["detail"]
    if release == "deals":
        play(feed.event("card_dealt", round="2", to="player", card="2S"))
    elif release == "closes":
        play(feed.event("table_closed"))
    elif release == "pays":
        play(feed.event("payout_made", round="1", amount="22"))
    else:
        monkeypatch.setattr(payouts, "DEALER_WAIT", timedelta())
    assert pay("3").status_code == 201


def test_the_dealers_payout_to_one_bettor_says_nothing_of_anothers(play, feed, pay):
    behind = feed.open() + feed.event("bet_placed", round="1", amount="10", player="holder")
    play(behind + feed.round("1", paid="20"))
    assert pay("5").status_code == 201
    assert pay("5", "r-2", player="p-1").status_code == 409


@pytest.mark.parametrize(
    ("fields", "status", "field"),
    [
        ({"amount": "0"}, 422, "amount"),
        ({"amount": "1.001"}, 422, "amount"),
        ({"amount": "9" * 30}, 422, "amount"),
        ({"reference": " "}, 422, "reference"),
        ({"reference": "a\nb"}, 422, "reference"),
        ({"box": 0}, 422, "box"),
        ({"box": 2}, 404, "box"),
        ({"player": "nobody"}, 404, "player"),
        ({"round": "9"}, 404, "round"),
        ({"table": "BJ-9"}, 404, "table"),
    ],
)
def test_a_bad_payout_names_its_field_and_uses_up_no_reference(
    fields, status, field, play, feed, pay
):
    play(feed.open(payouts="cashier") + feed.round("1"))
    answer = pay(**{"amount": "1", **fields})
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (status, field)
    assert pay("1").status_code == 201


def test_only_a_cashier_pays(play, feed, caller):
    play(feed.open(payouts="cashier") + feed.round("1"))
    payout = {**BET, "reference": "r-1", "amount": "1"}
    assert caller("operator").post("/payouts", payout).status_code == 403


def test_a_miskeyed_payout_is_corrected_by_amendment(play, feed, pay, cashier, caller):
    play(feed.open(payouts="cashier") + feed.round("1"))
    change = {"op": "replace", "event": pay("25").json["event"], "with": {"amount": "15"}}
    amendment = {"table": "BJ-1", "round": "1", "reason": "Keyed 25 for 15", "changes": [change]}
    proposed = cashier.post("/amendments", amendment).json
    assert caller("operator").post(f"/amendments/{proposed['id']}/approval").status_code == 200
    assert (dues(cashier), cash(cashier)) == ([("1", "10.00")], ["-15.00"])
    assert pay("25").status_code == 200
    assert pay("10", "r-2").status_code == 201


def test_eight_racing_cashiers_pay_once_with_every_worker_stopped(service, feed):
    service.start("api")
    events = feed.open(payouts="cashier") + feed.round("1") + feed.round("2")
    others = [Feed(f"T-{n}") for n in range(8)]
    for other in others:
        events += other.open(payouts="cashier") + other.round("1")
    service.caller("feed").send(events)
    cashiers = [service.caller("cashier", name=f"cashier-{n}") for n in range(8)]
    start = Barrier(8)

    def race(payout_of):
        def run(n):
            start.wait()
            return cashiers[n].post("/payouts", {**BET, "amount": "25", **payout_of(n)}).status_code

        with ThreadPoolExecutor(8) as threads:
            return sorted(threads.map(run, range(8)))

    assert race(lambda n: {"reference": f"own-{n}"}) == [201] + [409] * 7
    assert race(lambda n: {"reference": "same", "round": "2"}) == [200] * 7 + [201]
    assert race(lambda n: {"reference": "apart", "table": f"T-{n}"}) == [201] + [409] * 7
    service.start("settle", "scheduler").drained()
    assert cashiers[0].all("/ledger/balances", account="cash")[0]["balance"] == "-75.00"
