"""A transfer never moves or goes, whatever comes after it: a change is a reversal."""

import random

import pytest

from pitbook.log.rebuilding import rebuild
from pitbook.rounds import settlements
from pitbook_domain.money import minor
from pitbook_domain.round import judge as judging
from pitbook_domain.simulation import USUAL_ERRORS, simulate
from tests.support.auditing import added, amending, assert_sound, transfers
from tests.support.books import projections
from tests.support.feed import Feed

DAY = "2026-03-14"


@pytest.fixture
def ana(caller):
    return caller("operator", name="ana")


@pytest.fixture
def amend(caller):
    return amending(caller)


def moves(some):
    return [(t["event"], t["cause"], t["debit"].rpartition(":")[2], t["amount"]) for t in some]


def test_an_end_that_comes_after_a_refund_posts_its_own_difference(book, play, ana, amend, owner):
    feed = Feed()
    opening, dealt, ending = feed.open(payouts="cashier"), feed.deal("1"), feed.finish("1")
    play(opening + dealt + feed.round("2"))
    assert amend({"op": "refund"}, round="1")
    refunded = transfers(ana)
    play(ending)
    assert moves(added(ana, refunded)) == [(ending[-1]["id"], "owed", "win", "15.00")]
    assert_sound(book)
    amended = owner.execute("SELECT status_before, owed_before, owed_after FROM amended_rounds")
    assert amended.fetchall() == [("held", None, 1000)]


def test_a_late_fill_reverses_the_variance_that_it_explains(book, play, ana):
    feed = Feed()
    events = feed.open(chips="1000") + feed.event("fill_received", amount="300", slip="1")
    events += feed.event("table_closed", chips="1300")
    events += feed.event("drop_counted", amount="0", day=DAY)
    fill = events.pop(1)
    play(events)
    before = transfers(ana)
    assert ("e-4", "count", "chips", "300.00") in moves(before.values())
    play([fill])
    assert moves(added(ana, before)) == [
        ("e-2", "fill", "chips", "300.00"),
        ("e-2", "count", "variance", "300.00"),
    ]
    assert_sound(book)


@pytest.fixture
def even_money_judge(monkeypatch):
    """`even_money_judge()` changes the judge, so that a blackjack on 10.00 is owed 20.00."""

    def judge(dossier):
        verdict = judging.judge(dossier)
        for line in verdict.lines:
            line.owed = 2000 if line.owed == 2500 else line.owed
        return verdict

    return lambda: monkeypatch.setattr(settlements, "judge", judge)


def test_a_late_event_under_a_changed_judge_reverses_the_difference(
    book, play, ana, even_money_judge
):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="25"))
    before = transfers(ana)
    even_money_judge()
    (stray,) = feed.event("stood", round="1")
    play([stray])
    assert moves(added(ana, before)) == [(stray["id"], "owed", "due", "5.00")]
    assert_sound(book, is_judge_changed=True)


def test_a_changed_judge_changes_no_rebuild_wherever_its_batches_are_cut(
    book, play, ana, even_money_judge, monkeypatch
):
    feed = Feed()
    events = feed.open() + feed.round("1", paid="25")
    play(events + feed.event("stood", round="1"))
    before = projections(book)
    even_money_judge()
    monkeypatch.setattr("pitbook.log.filling.PAGE_EVENTS", len(events))
    list(rebuild(book))
    assert projections(book) == before


def disorderly_table(table, chance):
    """Two days of play with counts, with some events dropped, and some late by rounds or days."""
    payouts = chance.choice(["reported", "assumed", "cashier"])
    plan = {"rules": {"decks": 1}, "payouts": payouts, "errors": USUAL_ERRORS.times(20)}
    played = simulate(1, 6, chance.randrange(10**6), round_seconds=20_000, **plan)
    opening, *events = (event | {"table": table} for event in played if "table" in event)
    order = []
    for place, event in enumerate(events):
        luck = chance.random()
        is_late = luck < (0.4 if event["type"] == "round_ended" else 0.06)
        if luck < 0.97:
            order.append((place + (chance.randint(5, 120) if is_late else 0), place, event))
    return [opening, *(event for *_, event in sorted(order))]


def any_amendment(sent, chance):
    event = chance.choice(sent)
    in_rounds = [each for each in sent if "round" in each]
    ended = {each["round"] for each in in_rounds if each["type"] == "round_ended"}
    if (endless := [e for e in in_rounds if e["round"] not in ended]) and chance.random() < 0.6:
        return {"op": chance.choice(["refund", "void"])}, {"round": endless[0]["round"]}
    place = {"round": event["round"]} if "round" in event else {}
    if "amount" in event:
        return {"op": "replace", "event": event["id"], "with": {"amount": "15"}}, place
    return {"op": "strike", "event": event["id"]}, place


@pytest.mark.parametrize("seed", range(4))
def test_no_transfer_moves_under_shuffled_dropped_and_amended_events(book, play, ana, amend, seed):
    chance = random.Random(seed)
    tables = {f"T-{n}": disorderly_table(f"T-{n}", chance) for n in range(25)}
    before, amended = {}, 0
    for step in range(1, 6):
        sent = {table: events[: len(events) * step // 5] for table, events in tables.items()}
        play([event for events in sent.values() for event in events])
        for table in chance.sample(sorted(tables), 10 if step < 5 else 0):
            change, place = any_amendment(sent[table], chance)
            amended += amend(change, table=table, **place)
        before |= {transfer["id"]: transfer for transfer in added(ana, before)}
    assert amended > 15
    assert_sound(book)
    assert transfers(ana) == before
    balances = {b["account"]: minor(b["balance"]) for b in ana.all("/ledger/balances")}
    for table in tables:
        bets = [bet for round in ana.all("/rounds", table=table) for bet in round["bets"]]
        due = sum(minor(bet["owed"] or "0") - minor(bet["paid"]) for bet in bets)
        assert balances.get(f"table:{table}:due", 0) == -due


def test_entries_are_read_by_account_and_by_player(play, ana):
    feed = Feed()
    events = feed.open() + feed.event("chips_bought", amount="100", player="p-1")
    play(events + feed.round("1", paid="22") + feed.round("2", player="p-2", paid="25"))

    def entries(**wanted):
        found = ana.all("/ledger/entries", limit=1, **wanted)
        assert {entry["transfer"] for entry in found} <= transfers(ana).keys()
        return [(e["side"], e["account"].rpartition(":")[2], e["amount"]) for e in found]

    assert entries(account="table:BJ-1:due", player="p-1") == [
        ("debit", "due", "22.00"),
        ("credit", "due", "25.00"),
    ]
    assert entries(account="table:BJ-1:drop") == [("debit", "drop", "100.00")]
    assert len(entries(player="p-1")) == 10
    assert entries(player="nobody") == []
    owed = {b["account"]: b["balance"] for b in ana.all("/ledger/balances", player="p-1")}
    assert owed["table:BJ-1:due"] == "-3.00"


def test_balances_over_tables_of_different_scales_are_exact(play, ana):
    wide = Feed("BJ-2")
    cage = {"id": "c", "type": "chips_cashed", "cage": "main", "at": "2026-03-14T20:00:00Z"}
    events = Feed().open(chips="1000") + wide.open(decimals=8, chips="999999999999.00000001")
    play([*events, cage | {"currency": "EUR", "amount": "0.5"}])
    balances = {b["account"]: b["balance"] for b in ana.all("/ledger/balances")}
    assert balances["cage"] == "-1000000000998.50000001"
    assert (balances["cash"], balances["table:BJ-1:chips"]) == ("-0.50", "1000.00")
