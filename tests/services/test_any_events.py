"""Properties that hold for any events at all, in any batches."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from pitbook.access.service import add_user, list_users
from pitbook.log.checkpoints import catch_up, wait_for
from pitbook.log.reading import heads
from pitbook.log.rebuilding import rebuild
from pitbook.recording.service import record_values
from pitbook.rounds.reading import read_round, read_rounds
from pitbook.views.rounds import describe_reckoning
from pitbook_domain.money import minor
from pitbook_domain.simulation import USUAL_ERRORS, simulate
from tests.support.books import projections

# They say when and by whom the events were sent, which differs between two books.
OF_THE_SENDING = ("last_recorded_at", "created_at")


def disorderly_events(seed):
    """Real play from a one-deck shoe, with events dropped, repeated, moved and mislabelled."""
    chance = random.Random(seed)
    payouts = chance.choice(["reported", "assumed", "cashier"])
    plan = {"rules": {"decks": 1}, "payouts": payouts, "errors": USUAL_ERRORS.times(30)}
    played = list(simulate(2, 14, seed, round_seconds=2, **plan))
    events = played[:2]
    for event in played[2:]:
        luck = chance.random()
        if "round" in event and luck < 0.03:
            event["round"] = str(chance.randint(1, 15))
        if luck > 0.97 and event["type"] != "table_opened":
            continue
        is_moved = 0.03 < luck < 0.07 and len(events) > 60
        events.insert(len(events) - (chance.randint(1, 40) if is_moved else 0), event)
        if 0.07 < luck < 0.1:
            events.append(event | {"id": event["id"] + "-again"})
    return events


def feed_of(book):
    add_user(book, "test", "feed", ["feed"])
    return list_users(book)[0]


@pytest.mark.parametrize("seed", range(6))
def test_any_batching_or_repeating_gives_the_same_projections(book, shelf, tmp_path, seed):
    events, chance = disorderly_events(seed), random.Random(seed)
    record_values(book, feed_of(book), events)
    wait_for(book)
    with shelf.book(tmp_path / "other") as other:
        feed, sent = feed_of(other), 0
        while sent < len(events):
            start, sent = max(0, sent - chance.choice([0, 0, 5])), sent + chance.choice([1, 2, 20])
            record_values(other, feed, events[start:sent])
            if chance.random() < 0.7:
                wait_for(other)
        wait_for(other)
        assert projections(other, OF_THE_SENDING) == projections(book, OF_THE_SENDING)
        before = projections(other)
        with other.connection() as connection:
            logged = heads(connection)
            list(rebuild(other))
            assert heads(connection) == logged
        assert projections(other) == before


@pytest.mark.parametrize("seed", range(6, 12))
def test_the_ledger_agrees_with_the_rounds(play, caller, seed):
    play(disorderly_events(seed))
    wanted = Counter()
    for round in caller("operator").all("/rounds"):
        for bet in round["bets"]:
            staked, paid, owed = (minor(bet[name] or "0") for name in ("staked", "paid", "owed"))
            taken_by = "in_play" if bet["owed"] is None else "win"
            wanted[f"table:{round['table']}:{taken_by}"] += owed - staked
            wanted[f"table:{round['table']}:due"] += paid - owed
    balances = {
        b["account"]: minor(b["balance"]) for b in caller("operator").all("/ledger/balances")
    }
    assert {account: balances[account] for account in wanted} == wanted
    assert sum(balances.values()) == 0
    summed = Counter()
    for transfer in caller("operator").all("/ledger/transfers", limit=50):
        summed[transfer["debit"]] += minor(transfer["amount"])
        summed[transfer["credit"]] -= minor(transfer["amount"])
    assert dict(summed) == balances


@pytest.mark.parametrize("seed", range(12, 16))
def test_the_worker_the_log_and_audit_see_the_same_rounds(book, play, caller, pitbook, seed):
    events = disorderly_events(seed)
    play(events)
    projected = {(r["table"], r["round"]): r for r in caller("operator").all("/rounds")}
    audited = pitbook("audit", "-", "--json", input=json.dumps(events)).stdout.splitlines()
    assert {(r["table"], r["round"]): r for r in map(json.loads, audited)} == projected
    with book.connection() as connection:
        for key, round in projected.items():
            assert describe_reckoning(read_round(connection, *key)) == round
        odd = [round for table, round in projected if table == "BJ-1" and int(round) % 2]
        for name, reckoning in read_rounds(connection, "BJ-1", odd).items():
            assert describe_reckoning(reckoning) == projected["BJ-1", name]


@pytest.mark.parametrize("seed", range(16, 20))
def test_a_round_reads_the_same_however_far_behind_the_workers_are(book, caller, seed):
    events, feed = disorderly_events(seed), feed_of(book)
    settled = random.Random(seed).choice([0, 40, 150, 250])
    record_values(book, feed, events[: settled + 2])
    if settled:
        wait_for(book)
    record_values(book, feed, events[settled + 2 :])
    named = {(event["table"], event["round"]) for event in events if "round" in event}
    with book.connection() as connection:
        early = {key: describe_reckoning(read_round(connection, *key)) for key in named}
    wait_for(book)
    assert early == {(r["table"], r["round"]): r for r in caller("operator").all("/rounds")}


def test_a_rebuild_while_the_service_runs_loses_and_doubles_nothing(service, book, pitbook):
    events = list(simulate(3, 150, seed=1))
    sender = service.start("api", "settle", "scheduler").caller("feed")
    with ThreadPoolExecutor(1) as thread:
        sending = thread.submit(
            lambda: [sender.send(events[n : n + 50]) for n in range(0, 9000, 50)]
        )
        while not sending.done():
            list(rebuild(book))
        sending.result()
    service.drained()
    before = projections(book)
    assert pitbook("rebuild").returncode == 0
    assert catch_up(book) == 0
    assert projections(book) == before
