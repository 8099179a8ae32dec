"""What the book takes and refuses of an online table's events."""

from datetime import UTC, datetime

import pytest

from pitbook.access.service import find_user
from pitbook.cashier.counts.service import key_in
from pitbook.files.event_rows import read_event_rows
from pitbook.files.options import ReadOptions
from pitbook.log.reading import read_stream
from pitbook.rounds.logged import read_station
from pitbook_domain.amending.asked import read_changes
from pitbook_domain.amending.drafting import Draft
from pitbook_domain.book_events import read_event
from tests.support.feed import Feed


@pytest.fixture
def feed(caller):
    feed = Feed()
    events = feed.open(shared=True)
    for box, currency, amount in ((1, None, "10"), (2, "BTC", "0.0001"), (3, "JPY", "1000")):
        events += feed.event("bet_placed", round="1", box=box, amount=amount, currency=currency)
    caller("feed").send(events)
    return feed


def amounts(book):
    with book.connection() as connection:
        events = [read_event(r.body, r.seq) for r in read_stream(connection, "table:BJ-1")]
    return [event.amount for event in events[1:]]


def test_an_amount_may_be_as_fine_as_its_bettors_currency(caller, feed, book):
    paid = feed.event("payout_made", round="1", box=2, amount="0.000250")
    assert caller("feed").post("/events", paid).json == {"recorded": 1, "duplicates": 0}
    paid[0]["amount"] = "0.00025000"
    assert caller("feed").post("/events", paid).json == {"recorded": 0, "duplicates": 1}
    assert amounts(book) == ["10.00", "0.00010000", "1000", "0.00025"]


def test_a_counted_payout_need_not_wait_for_its_stake(caller, feed):
    paid = feed.event("payout_made", round="2", amount="0.00025", order=9)
    assert caller("feed").post("/events", paid).status_code == 200


def test_what_cannot_be_right_is_refused_with_its_field_and_cause(caller, feed, book):
    card = {"to": "player", "card": "AS"}
    cases = [
        ("payout_made", {"box": 1, "amount": "0.001"}, "amount", "than EUR's 2"),
        ("cashed_out", {"box": 2, "amount": "0.000000001"}, "amount", "than BTC's 8"),
        ("bet_placed", {"box": 2, "player": "new", "amount": "0.001"}, "amount", "than EUR's 2"),
        ("bet_placed", {"amount": "1.5", "currency": "JPY"}, "amount", "than JPY's 0"),
        ("bet_placed", {"amount": "1", "currency": "XYZ"}, "currency", "no currency"),
        ("bet_placed", {"amount": "1", "funding": "credit"}, "funding", "no choice"),
        ("bet_placed", {"amount": "1", "box": 10_001}, "box", "<= 10000"),
        ("stood", {"cause": "bored"}, "cause", "no choice"),
        ("card_dealt", card | {"boxes": [1, 1]}, "boxes", "twice"),
        ("card_dealt", card | {"boxes": [1], "box": 2}, "boxes", "either"),
        ("card_dealt", card | {"boxes": [1], "to": "dealer"}, "boxes", "dealer's card"),
        ("card_dealt", card | {"boxes": []}, "boxes", "length >= 1"),
    ]
    for kind, fields, field, cause in cases:
        answer = caller("feed").post("/events", feed.event(kind, round="1", **fields))
        (error,) = answer.json["errors"]
        assert (answer.status_code, error["field"]) == (422, field)
        assert cause in error["message"]
    assert len(amounts(book)) == 3


def test_an_amendment_reads_amounts_in_their_bettors_currency(book):
    stake = {"type": "bet_placed", "amount": "0.0001", "currency": "BTC"}
    entered = {"op": "enter", "events": [stake, {"type": "payout_made", "amount": "0.0002"}]}
    changes = read_changes([entered, {"op": "adjust", "box": 1, "amount": "-0.00000001"}])
    now = datetime.now(UTC)
    draft = Draft("a", {"table": "T", "round": "1"}, "EUR", book.calendar, now, [])
    enter, adjust = draft.spell_out(changes)
    assert (enter.events[1].amount, adjust.amount) == ("0.0002", "-0.00000001")


def test_a_cashier_who_opens_a_shared_table_again_leaves_it_shared(caller, feed, book):
    caller("feed").send(feed.event("table_closed"))
    caller("cashier", name="till")
    opener = {"id": "o", "type": "table_opened", "table": "BJ-1", "chips": "100"}
    with book.connection() as connection:
        cashier = find_user(connection, "till")
    key_in(book, cashier, opener)
    with book.connection() as connection:
        station = read_station(connection, "BJ-1")
    assert (station.is_open, station.setup.shared) == (True, True)


def test_a_table_file_has_the_same_fields(tmp_path):
    (file := tmp_path / "events.csv").write_text(
        "type;at;table;round;amount;currency;Funding;boxes;Cause;shared;rules.decks\n"
        "table_opened;2026-03-14T20:00:00Z;T;;;EUR;;;;yes;Infinite\n"
        "bet_placed;2026-03-14T20:00:01Z;T;1;£10;GBP;Free;;;;\n"
        "card_dealt;2026-03-14T20:00:02Z;T;1;;;;1, 2 3;;;\n"
        "stood;2026-03-14T20:00:03Z;T;1;;;;;Timeout;;\n"
        "payout_made;2026-03-14T20:00:04Z;T;1;£10;;;;;;\n"
    )
    opened, bet, card, stood, paid = (e for _, e in read_event_rows(file, ReadOptions()))
    assert (opened["shared"], opened["rules"]) == (True, {"decks": "infinite"})
    assert (bet["funding"], card["boxes"], stood["cause"]) == ("free", [1, 2, 3], "timeout")
    assert paid["amount"] == "10"
