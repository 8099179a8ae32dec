"""A follower ends up knowing every settlement, every payout and all that is due."""

import pytest

from pitbook.log.rebuilding import rebuild
from tests.support.feed import Feed

RAISE = {"op": "adjust", "box": 1, "amount": "25.00"}


def replace(event, **fields):
    return {"op": "replace", "event": event["id"], "with": fields}


@pytest.mark.parametrize("how", ["owed more", "payout struck"])
def test_what_is_paid_and_falls_due_again_in_one_batch_is_announced(
    feed, play, reader, pay, amend, how
):
    play(feed.round("1"))
    reader.new()
    receipt = pay("25", "r-1")
    amend(RAISE if how == "owed more" else {"op": "strike", "event": receipt["event"]})
    told = [("payout.made", None), ("round.resettled", "25.00"), ("bet.due", "25.00")]
    assert reader.told("due")[1:] == told


def test_what_is_due_comes_after_the_payouts_that_it_allows_for(feed, caller, reader, pay):
    caller("feed").send(feed.round("1"))
    pay("10", "r-1")
    reader.caller.settle()
    assert reader.told("due")[1:] == [("payout.made", None), ("bet.due", "15.00")]


@pytest.mark.parametrize(
    ("place", "fields", "dues"),
    [
        (1, {"card": "7S"}, [("p-1", "EUR", "0.00")]),
        (0, {"player": "p-2"}, [("p-1", "EUR", "0.00"), ("p-2", "EUR", "25.00")]),
        (0, {"currency": "USD"}, [("p-1", "EUR", "0.00"), ("p-1", "USD", "25.00")]),
        (0, {"brand": "north"}, [("p-1", "EUR", "25.00")]),
    ],
)
def test_an_amendment_takes_back_what_was_announced_as_due(
    feed, play, reader, amend, place, fields, dues
):
    events = feed.round("1")
    play(events)
    reader.new()
    amend(replace(events[place], **fields))
    assert [told[1:] for told in reader.told("player", "currency", "due", type="bet.due")] == dues


def test_bets_are_announced_again_when_their_table_turns_out_to_be_the_cashiers(
    play, reader, amend
):
    feed = Feed()
    (opened,) = feed.open()
    play([opened, *feed.round("1")])
    amend(replace(opened, payouts="cashier"), round=None)
    told = [("bet.due", "reported", "25.00"), ("bet.due", "cashier", "25.00")]
    assert reader.told("payouts", "due", type="bet.due") == told


def test_each_settlement_is_announced_though_workers_were_down_and_the_book_was_rebuilt(
    book, feed, caller, reader, amend
):
    caller("feed").send(feed.round("1"))
    amend(RAISE, settle=False)
    amend({"op": "void"}, settle=False)
    list(rebuild(book))
    reader.caller.settle()
    assert [told for told in reader.told("owed") if told[0] != "amendment.approved"] == [
        ("round.settled", "25.00"),
        ("round.resettled", "50.00"),
        ("round.resettled", "10.00"),
        ("bet.due", "10.00"),
    ]


@pytest.mark.parametrize("one_by_one", [False, True])
def test_a_dealers_payouts_follow_their_round_whenever_they_were_sent(play, reader, one_by_one):
    feed = Feed()
    events = feed.open() + feed.round("1", paid="20.00") + feed.round("2", "TS 7H", paid="0")
    for batch in ([event] for event in events) if one_by_one else [events]:
        play(batch)
    assert reader.told("round", "by", "amount", "due") == [
        ("round.settled", "1", None, None, "5.00"),
        ("payout.made", "1", "dealer", "20.00", None),
        ("bet.due", "1", None, None, "5.00"),
        ("round.settled", "2", None, None, "0.00"),
    ]
    play(feed.event("payout_made", round="1", box=1, amount="5"))
    assert reader.told("by", "player", "amount") == [("payout.made", "dealer", "p-1", "5.00")]
