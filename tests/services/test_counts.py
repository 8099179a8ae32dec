import json
from datetime import date, timedelta
from random import Random

import pytest

from pitbook.cashier.counts import projection, recounting
from pitbook.log.rebuilding import rebuild
from pitbook_domain.simulation import simulate
from tests.support.books import projections
from tests.support.feed import Feed
from tests.support.reference import reference, reference_lines

DAY = "2026-03-14"


@pytest.fixture
def cashier(caller):
    return caller("cashier")


@pytest.fixture
def amend(caller, cashier):
    def approved(*changes, **place):
        amendment = {**(place or {"table": "BJ-1"}), "reason": "Mis-keyed", "changes": changes}
        proposed = cashier.post("/amendments", amendment)
        assert proposed.status_code == 201, proposed.text
        answer = caller("operator").post(f"/amendments/{proposed.json['id']}/approval")
        assert answer.status_code == 200, answer.text

    return approved


def variances(cashier):
    cashier.settle()
    return [count["variance"] for count in cashier.all("/counts")]


def balances(cashier):
    cashier.settle()
    found = {row["account"]: row["balance"] for row in cashier.all("/ledger/balances")}
    return {name.removeprefix("table:BJ-1:"): n for name, n in found.items() if n != "0.00"}


def evening(feed, closer="1185"):
    """The tray should end at 1000 + 300 − 100 + 10 − 25 = 1185."""
    events = feed.open(chips="1000") + feed.event("fill_received", amount="300", slip="1")
    events += feed.event("chips_bought", amount="100") + feed.round("1", paid="25")
    events += feed.event("table_closed", chips=closer)
    return events + feed.event("drop_counted", amount="100", day=DAY)


def assert_a_rebuild_changes_nothing(book):
    before = projections(book)
    list(rebuild(book))
    assert projections(book) == before


@pytest.mark.parametrize("book_settings", [{"timezone": "Europe/Paris"}])
def test_the_reference_day_gives_its_counts_and_the_ledger_agrees(play, cashier):
    expected = json.loads(reference("day.expected.json").read_text())
    play(reference_lines("day.events.jsonl"))
    counts = {count["table"]: count for count in cashier.all("/counts", day=expected["day"])}
    for table, figures in expected["counts"].items():
        assert {name: counts[table][name] for name in figures} == figures
        assert counts[table]["flags"] == []
    ledger = balances(cashier)
    assert (ledger["chips"], ledger["variance"], ledger.get("drop")) == ("18343.00", "59.00", None)
    assert (ledger["table:BJ-2:chips"], ledger["table:BJ-2:win"]) == ("9077.00", "-2077.00")


def test_late_play_and_a_late_fill_mend_the_count_that_encloses_them(book, play, cashier):
    feed = Feed()
    events = evening(feed)
    late_fill, late_round = events.pop(1), [e for e in events if "round" in e]
    play([event for event in events if "round" not in event])
    assert variances(cashier) == ["285.00"]
    play(late_round)
    assert variances(cashier) == ["300.00"]
    play([late_fill])
    assert variances(cashier) == ["0.00"]
    assert balances(cashier) == {
        "cage": "-1300.00",
        "cash": "100.00",
        "chips": "1185.00",
        "win": "15.00",
    }
    assert_a_rebuild_changes_nothing(book)


def test_a_round_that_straddles_a_count_is_split_between_two_days(book, play, cashier):
    feed = Feed()
    events = feed.open(chips="1000") + feed.deal("1") + feed.event("chips_counted", chips="1010")
    events += feed.finish("1", paid="25") + feed.event("drop_counted", amount="0", day=DAY)
    feed.at += timedelta(days=1)
    events += feed.event("chips_counted", chips="984")
    for event in events + feed.event("drop_counted", amount="0", day="2026-03-15"):
        play([event])
    assert variances(cashier) == ["0.00", "-1.00", None]
    assert [c["opener"] for c in cashier.all("/counts", limit=1)] == [
        "1000.00",
        "1010.00",
        "984.00",
    ]
    assert_a_rebuild_changes_nothing(book)


def test_play_since_the_last_count_causes_no_recount(play, monkeypatch, cashier):
    feed = Feed()
    play(evening(feed) + feed.open(chips="1185"))
    monkeypatch.setattr(projection, "Recount", None)
    play(feed.round("2") + feed.event("chips_bought", amount="5"))
    assert cashier.get("/status").json["backlog"] == 0


@pytest.mark.parametrize(
    ("place", "change", "variance", "chips"),
    [
        ({}, {"op": "replace", "event": "e-2", "with": {"amount": "290"}}, "0.00", "1175.00"),
        ({}, {"op": "replace", "event": "e-1", "with": {"chips": "990"}}, "0.00", "1175.00"),
        ({}, {"op": "replace", "event": "e-12", "with": {"chips": "1185"}}, "0.00", "1185.00"),
        ({}, {"op": "replace", "event": "e-13", "with": {"amount": "110"}}, "0.00", "1175.00"),
        ({}, {"op": "strike", "event": "e-2"}, "290.00", "1175.00"),
        (
            {},
            {
                "op": "insert",
                "after": "e-2",
                "with": {"type": "credit_sent", "amount": "10", "slip": "2"},
            },
            "0.00",
            "1175.00",
        ),
        (
            {"table": "BJ-1", "round": "1"},
            {"op": "replace", "event": "e-10", "with": {"amount": "35"}},
            "0.00",
            "1175.00",
        ),
    ],
)
def test_an_amendment_adds_its_difference_and_leaves_earlier_transfers_alone(
    place, change, variance, chips, book, play, amend, cashier
):
    play(evening(Feed(), closer="1175"))
    assert variances(cashier) == ["-10.00"]
    before = cashier.all("/ledger/transfers")
    amend(change, **place)
    assert variances(cashier) == [variance]
    ledger = balances(cashier)
    assert (ledger["chips"], ledger.get("drop")) == (chips, None)
    assert ledger.get("variance") == (None if variance == "0.00" else f"-{variance}")
    after = cashier.all("/ledger/transfers")
    assert [transfer for transfer in before if transfer not in after] == []
    assert_a_rebuild_changes_nothing(book)


def test_a_struck_closer_takes_its_variance_back(book, play, amend, cashier):
    feed = Feed()
    events = feed.open(chips="1000") + feed.event("chips_counted", chips="900")
    play(events + feed.event("drop_counted", amount="0", day=DAY))
    amend({"op": "strike", "event": "e-2"})
    assert variances(cashier) == [None]
    assert balances(cashier) == {"cage": "-1000.00", "chips": "1000.00"}
    assert_a_rebuild_changes_nothing(book)


def test_a_cash_out_that_is_amended_twice_ends_at_its_last_amount(book, play, amend, cashier):
    cash_out = {"id": "c-1", "type": "chips_cashed", "cage": "main", "currency": "EUR"}
    play([{**cash_out, "at": "2026-03-14T20:00:00Z", "amount": "900", "player": "p-1"}])
    for amount in ("90", "95"):
        amend({"op": "replace", "event": "c-1", "with": {"amount": amount}}, cage="main")
    assert balances(cashier) == {"cage": "95.00", "cash": "-95.00"}
    assert_a_rebuild_changes_nothing(book)


def test_a_payout_sent_days_after_its_round_counts_when_it_was_made(play, cashier):
    feed = Feed()
    events = feed.open(chips="1000") + feed.round("1") + feed.event("chips_counted", chips="1010")
    feed.at += timedelta(days=9)
    events += feed.event("payout_made", round="1", amount="25")
    events += feed.event("chips_counted", chips="985", day="2026-03-23")
    play(events + feed.event("drop_counted", amount="0", day="2026-03-23"))
    assert [count["play"] for count in cashier.all("/counts")] == ["10.00", "-25.00", None]


@pytest.mark.parametrize("seed", [1, 2])
def test_counts_are_the_same_however_late_and_in_whatever_batches_events_come(
    seed, book, play, cashier
):
    chance = Random(seed)
    opening, *events = simulate(1, 24, seed, round_seconds=4500)
    late = [e for e in events if "round" not in e and e["type"] != "table_opened"]
    late = chance.sample(late, len(late) // 2)
    events = [opening, *(event for event in events if event not in late)]
    for event in late:
        events.insert(chance.randrange(1, len(events)), event)
    while events:
        size = chance.randrange(1, 120)
        play(events[:size])
        events = events[size:]
    assert variances(cashier) == ["0.00"] * 3
    assert balances(cashier).keys().isdisjoint({"variance", "drop"})
    assert_a_rebuild_changes_nothing(book)


def untidy_days(chance, days):
    """Days with shift counts, missing and misdated closers, and entries that come late."""
    events = []
    for number in range(days):
        day = date(2026, 1, 1) + timedelta(days=number)
        feed = Feed(start=f"{day}T12:00:00Z")
        feed.count = 100 * number

        def named(day=day):
            return str(day - timedelta(days=chance.choice([0] * 20 + [1, 6])))

        def chips():
            return str(chance.randrange(900, 1100))

        if not number or chance.random() < 0.7:
            events.append(feed.open(chips=chips(), tracked=chance.random() < 0.7))
        events.append(feed.event("chips_bought", amount="100"))
        events.append(feed.event("fill_received", amount="300", slip=str(number)))
        events.append(feed.round(str(number), paid="25"))
        for kind in ("chips_counted", "table_closed"):
            if chance.random() < 0.6:
                events.append(feed.event(kind, chips=chips(), day=named()))
        if chance.random() < 0.9:
            events.append(feed.event("drop_counted", amount="100", day=named()))
    for _ in range(days // 2):
        place = chance.randrange(1, len(events))
        events.insert(place + chance.choice([2, 8, 50]), events.pop(place))
    return [event for some in events for event in some]


@pytest.mark.parametrize("seed", [0, 1])
def test_counting_the_last_days_alone_posts_what_counting_them_all_would(
    seed, book, play, amend, cashier, monkeypatch
):
    events = untidy_days(Random(seed), 30)
    feed_of = {"type": "fill_received", "table": "BJ-1", "amount": "7", "slip": "found"}
    half = next(n for n in range(len(events) // 2, len(events)) if "round" not in events[n])
    play(events[:half])
    amend({"op": "insert", "after": "e-1", "with": feed_of | {"at": "2026-01-02T12:00:02Z"}})
    play(events[half:])
    assert_a_rebuild_changes_nothing(book)
    monkeypatch.setattr(recounting, "recent_of", lambda events: None)
    assert_a_rebuild_changes_nothing(book)


def test_a_long_history_is_not_counted_whole_for_each_of_its_days(play, cashier, monkeypatch):
    lengths, count = [], recounting.count_table
    monkeypatch.setattr(
        recounting, "count_table", lambda *given: lengths.append(len(given[1])) or count(*given)
    )
    events = []
    for number in range(40):
        day = date(2026, 1, 1) + timedelta(days=number)
        feed = Feed(start=f"{day}T12:00:00Z")
        feed.count = 10 * number
        events += feed.open(chips="1000") + feed.event("table_closed", chips="1000")
        events += feed.event("drop_counted", amount="5", day=str(day))
    play(events)
    assert variances(cashier) == ["5.00"] * 40
    assert [length for length in lengths if length > 20] == [120]
