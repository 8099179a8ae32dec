from datetime import UTC, datetime
from urllib.parse import quote

import pytest

from tests.support.feed import Feed


@pytest.fixture
def operator(caller):
    return caller("operator")


def codes(round):
    return [finding["code"] for finding in round["findings"]]


def test_a_round_says_what_was_owed_and_why(play, operator):
    feed = Feed()
    play(feed.open(dealer="d-17") + feed.round("1042", paid="22.00"))
    round = operator.get("/tables/BJ-1/rounds/1042").json
    (bet,) = round["bets"]
    assert [bet[name] for name in ("staked", "owed", "paid", "due")] == [
        *("10.00", "25.00", "22.00", "3.00")
    ]
    assert "3:2" in bet["lines"][0]["why"]
    assert (round["day"], round["dealer"], codes(round)) == ("2026-03-14", "d-17", ["mispaid"])
    play(feed.event("payout_made", round="1042", amount="3.00"))
    assert codes(operator.get("/tables/BJ-1/rounds/1042").json) == []


def test_a_face_down_card_stays_hidden_until_its_round_ends(play, operator):
    feed = Feed()
    dealt = feed.deal("1", cards="8S 9S", dealer="9H QC")
    dealt[-1]["meta"] = {"read": "QC"}
    play(feed.open() + dealt)
    paths = ["/rounds", "/tables", "/tables/BJ-1/events", "/tables/BJ-1/rounds/1"]
    assert not any('"QC"' in operator.get(path).text for path in paths)
    assert "salt" not in operator.get("/tables/BJ-1/events").text
    round = operator.get("/tables/BJ-1/rounds/1").json
    assert round["dealer_hand"] == {"cards": ["9H", "??"], "total": 9}
    assert (round["status"], round["bets"][0]["owed"]) == ("open", None)
    play(feed.event("round_ended", round="1"))
    assert operator.get("/tables/BJ-1/events").json["items"][5]["card"] == "QC"


def test_a_round_that_the_table_leaves_is_held_until_its_end_arrives(play, operator):
    feed = Feed()
    play(feed.open() + feed.deal("1", dealer="9H QC"))
    play(feed.event("bet_placed", round="2", amount="5"))
    assert operator.get("/tables/BJ-1/rounds/1").json["status"] == "open"
    play(feed.event("card_dealt", round="2", to="player", card="2S"))
    held = operator.get("/tables/BJ-1/rounds/1").json
    assert (held["status"], codes(held)) == ("held", ["incomplete"])
    assert operator.get("/tables/BJ-1/events").json["items"][5]["card"] == "QC"
    play(feed.finish("1", dealer="9H QC", paid="25.00") + feed.event("table_closed"))
    assert [round["status"] for round in operator.all("/rounds")] == ["settled", "held"]


def test_a_round_keeps_the_rules_of_its_first_event(play, operator):
    feed = Feed()
    events = feed.open() + feed.deal("1")
    events += feed.event("rules_changed", rules={"blackjack_pays": "6:5"})
    play(events + feed.finish("1") + feed.round("2"))
    assert [round["bets"][0]["owed"] for round in operator.all("/rounds")] == ["25.00", "22.00"]


def test_a_card_is_impossible_only_within_a_shuffled_shoe(play, operator):
    feed = Feed()
    events = feed.open(rules={"decks": 1}, payouts="assumed") + feed.round("1") + feed.round("2")
    events += feed.event("shoe_shuffled", shoe="s-1") + feed.round("3")
    play(events + feed.round("4", cards="AS 9D", dealer="8H TC"))
    play(feed.event("shoe_shuffled", shoe="s-2") + feed.round("5"))
    assert [codes(round) for round in operator.all("/rounds")] == [
        *([], [], [], ["impossible_card"], [])
    ]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, ["1", "2", "3"]),
        ({"order": "newest"}, ["3", "2", "1"]),
        ({"day": "2026-03-15"}, ["3"]),
        ({"from": "2026-03-14T20:00:09Z", "to": "2026-03-15T08:00:00"}, ["2"]),
        ({"from": "2026-03-14", "to": "2026-03-14"}, ["1", "2"]),
        ({"from": "2026-03-15"}, ["3"]),
        ({"cursor": ""}, ["1", "2", "3"]),
        ({"table": "BJ-2"}, ["3"]),
        ({"player": "p-2"}, ["2"]),
        ({"dealer": "d-1"}, ["1", "2"]),
        ({"shoe": "s-1"}, ["2"]),
        ({"status": "open"}, ["3"]),
        ({"finding": "mispaid"}, ["2"]),
        ({"player": "' OR 1=1 --"}, []),
    ],
)
def test_rounds_are_found_by_each_filter_a_page_at_a_time(play, operator, query, found):
    one, two = Feed(), Feed("BJ-2", start="2026-03-15T09:00:00Z")
    events = one.open(dealer="d-1") + one.round("1", paid="25.00")
    events += one.event("shoe_shuffled", shoe="s-1") + one.round("2", player="p-2")
    play(events + two.open() + two.deal("3"))
    assert [round["round"] for round in operator.all("/rounds", limit=1, **query)] == found


@pytest.mark.parametrize(
    "query",
    [
        {"dya": "x"},
        {"day": "14/03"},
        {"limit": 1001},
        {"cursor": "x"},
        {"from": "0001-01-01"},
        {"to": "9999-12-31T23:59:59"},
        {"status": ["open", "held"]},
    ],
)
def test_a_wrong_filter_is_refused_by_name(operator, query):
    answer = operator.get("/rounds", **query)
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, *query)


def test_a_date_alone_is_not_taken_for_midnight(operator):
    answer = operator.get("/tables/BJ-1/rounds/1", as_of="2026-03-14")
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, "as_of")


def test_listed_events_spell_out_their_defaults(play, operator):
    feed = Feed()
    play(feed.open() + feed.event("chips_bought", amount="5") + feed.deal("1"))
    opening, buy_in, bet, card, dealers, *_ = operator.all("/tables/BJ-1/events")
    assert (opening["payouts"], opening["tracked"], buy_in["tender"]) == ("reported", True, "cash")
    assert (bet["box"], bet["kind"], card["box"], card["hand"]) == (1, "main", 1, 1)
    assert "box" not in dealers


@pytest.mark.parametrize(
    ("currency", "bet", "owed"), [("JPY", 1001, "2502"), ("BHD", 10.125, "25.312")]
)
def test_any_legal_id_names_its_round_in_any_currency(play, operator, currency, bet, owed):
    table, round = " é %2F?#+", "a:b %41?#é "
    feed = Feed(table)
    play(feed.open(currency) + feed.round(round, bet=bet))
    found = operator.get(f"/tables/{quote(table)}/rounds/{quote(round)}").json
    assert (found["table"], found["round"], found["bets"][0]["owed"]) == (table, round, owed)


def test_a_round_that_was_just_recorded_is_found_and_is_in_the_ledger(caller, operator):
    feed = Feed()
    assert caller("feed").post("/events", feed.open() + feed.round("1")).status_code == 200
    assert operator.get("/status").json["backlog"] > 0
    assert operator.get("/tables/BJ-1/rounds/1").json["status"] == "settled"
    assert operator.all("/ledger/transfers", round="1")
    assert operator.get("/tables/BJ-1/rounds/2").status_code == 404
    assert operator.get("/tables/BJ-9/rounds/1").status_code == 404


def test_as_of_gives_a_round_as_the_book_knew_it(play, operator):
    feed = Feed()
    play(feed.open())
    before = datetime.now(UTC).isoformat()
    play(feed.deal("1"))
    meanwhile = datetime.now(UTC).isoformat()
    play(feed.finish("1"))
    assert operator.get("/tables/BJ-1/rounds/1", as_of=before).status_code == 404
    assert operator.get("/tables/BJ-1/rounds/1", as_of=meanwhile).json["status"] == "open"


def test_thousands_may_bet_behind_one_box(play, operator):
    feed = Feed()
    events = feed.open(payouts="assumed")
    for number in range(6000):
        events += feed.event("bet_placed", round="1", player=f"w-{number}", amount="1")
    play(events + feed.round("1"))
    assert len(operator.get("/tables/BJ-1/rounds/1").json["bets"]) == 6001
    (win,) = operator.all("/ledger/balances", account="table:BJ-1:win")
    assert win["balance"] == "9015.00"


def test_the_ledger_has_every_transfer_of_play_and_of_chips(play, operator):
    feed = Feed()
    events = feed.open(chips="1000") + feed.event("chips_bought", amount="100")
    events += feed.event("fill_received", amount="500", slip="1") + feed.round("1", paid="22")
    events += feed.event("credit_sent", amount="200", slip="2") + feed.deal("2", bet="5")
    cage = {"cage": "main", "currency": "JPY", "at": "2026-03-14T20:00:00Z", "amount": "700"}
    play([*events, {"id": "c-1", "type": "chips_cashed", **cage}])
    assert {(b["account"], b["balance"]) for b in operator.all("/ledger/balances", limit=2)} == {
        ("cage", "-1300.00"),
        ("cage", "700"),
        ("cash", "-700"),
        ("table:BJ-1:chips", "1193.00"),
        ("table:BJ-1:drop", "100.00"),
        ("table:BJ-1:due", "-3.00"),
        ("table:BJ-1:in_play", "-5.00"),
        ("table:BJ-1:win", "15.00"),
    }
    transfers = operator.all("/ledger/transfers", round="1", limit=1)
    assert sorted((t["cause"], t["amount"]) for t in transfers) == [
        *(("owed", "25.00"), ("payout", "22.00"), ("settlement", "10.00"), ("stake", "10.00"))
    ]
    assert len(operator.all("/ledger/transfers", account="cage", day="2026-03-14", limit=1)) == 4
    assert len(operator.all("/ledger/balances", table="BJ-1", round="2")) == 2


def test_a_late_payout_belongs_to_its_rounds_day_and_is_posted_on_its_own(play, operator):
    feed = Feed(start="2026-03-15T05:59:50Z")
    play(feed.open() + feed.round("1"))
    feed.at = feed.at.replace(hour=7)
    play(feed.event("payout_made", round="1", amount="25"))
    payout = operator.all("/ledger/transfers", day="2026-03-14")[-1]
    assert (payout["cause"], payout["posted_day"]) == ("payout", "2026-03-15")
    assert operator.all("/ledger/balances", day="2026-03-15") == []
