"""Voiding or refunding every round of a span or of a shoe, under one approval."""

from datetime import timedelta
from decimal import Decimal

from pitbook.amendments import queries
from pitbook.amendments.request import Request
from pitbook.amendments.service import propose
from pitbook.log.appending import lock
from tests.support.service import until

REFUND = {"op": "refund"}
EVENING = {"from": "2026-03-14T20:00:00Z", "to": "2026-03-16T20:00:00Z"}


def lost(feed, round, player="p-1"):
    return feed.round(round, "TS 7H", "TD 8C", player=player)


def test_a_refund_of_a_span_leaves_wins_open_rounds_and_other_rounds_alone(pit):
    feed = pit.feed
    pit.play(feed.open() + lost(feed, "1"))
    since = (feed.at + timedelta(seconds=1)).isoformat()
    # Not yet projected: the span is still found whole.
    pit.send(lost(feed, "2") + feed.round("3") + feed.deal("4"))
    impact = pit.amend(REFUND, **EVENING | {"from": since})["impact"]
    assert (impact["rounds"], impact["left_open"], impact["difference"]) == (2, 1, "10.00")
    assert pit.owed() == ["0.00", "10.00", "25.00", None]


def test_a_shoe_is_voided_and_each_players_sums_are_exported(pit):
    feed = pit.feed
    events = feed.open() + feed.event("shoe_shuffled", shoe="a") + lost(feed, "1", "=cmd")
    events += lost(feed, "2", "=cmd") + feed.round("3", paid="25")
    pit.play(events + feed.event("shoe_shuffled", shoe="b") + lost(feed, "4"))
    amendment = pit.amend({"op": "void"}, shoe="a")
    assert [round["status"] for round in pit.ana.all("/rounds")] == ["void"] * 3 + ["settled"]
    path = f"/amendments/{amendment['id']}/players"
    assert pit.ana.get(path, format="csv").data.decode("utf-8-sig").splitlines() == [
        "player,currency,rounds,staked,owed_before,owed_after,difference,paid,due",
        "'=cmd,EUR,2,20.00,0.00,20.00,20.00,0.00,20.00",
        "p-1,EUR,1,10.00,25.00,10.00,-15.00,25.00,-15.00",
    ]
    assert pit.ana.get(path, format="xlsx").data.startswith(b"PK")


def test_a_span_is_refused_if_empty_backwards_or_for_another_change(pit):
    pit.play(pit.feed.open() + lost(pit.feed, "1"))
    for change, scope in (
        (REFUND, {"shoe": "z"}),
        (REFUND, {"from": EVENING["from"]}),
        (REFUND, {"from": EVENING["to"], "to": EVENING["from"]}),
        (REFUND, EVENING | {"round": "1"}),
        ({"op": "adjust", "amount": "5"}, EVENING),
    ):
        assert pit.ask(change, **scope).status_code == 422


def test_a_refund_of_10_000_rounds_killed_halfway_amends_each_once(pit, book, service, owner):
    feed, rounds = pit.feed, 10_000
    events = feed.open(payouts="assumed")
    start = feed.at
    for number in range(rounds):
        events += feed.deal(str(number), "TS 7H" if number % 3 else "AS KD", "TD 8C")
        events += feed.event("round_ended", round=str(number))
    pit.play(events)
    request = Request([REFUND], "BJ-1", reason="No kings.", start=start, end=feed.at)
    amendment = propose(book, "ana", request, rounds_shown=0)
    assert (amendment["rounds"], amendment["difference"]) == (rounds, "66660.00")
    due = Decimal(pit.balance("table:BJ-1:due"))

    def applied():
        return queries.get(book, amendment["id"])["applied"]

    assert pit.decide(amendment).status_code == 200
    service.start("jobs", "scheduler")
    until(lambda: applied() >= rounds // 3)
    # Holding the table stops the worker inside a transaction, which is where it is then killed.
    with book.transaction() as connection:
        lock(connection, ["table:BJ-1"])
        service.kill()
    assert rounds // 3 <= applied() < rounds
    pit.send(feed.round("floor-goes-on"))
    service.start("jobs", "settle", "scheduler").drained()

    amended = "SELECT count(*), count(DISTINCT topic) FROM events WHERE type = 'round_amended'"
    assert owner.execute(amended).fetchone() == (rounds, rounds)
    assert due - Decimal(pit.balance("table:BJ-1:due")) == Decimal(amendment["difference"])
