"""What a preview starts from, and what it costs. Cost is counted in rows read, never in time."""

import random
from datetime import date

import psycopg
import pytest
from msgspec import structs

from pitbook.amendments import queries, service, shoes
from pitbook.amendments.request import Request
from pitbook.log.rebuilding import rebuild_stream
from pitbook.rounds import settlements
from pitbook_domain.cards import CARDS
from pitbook_domain.round import reckoning
from tests.support.feed import Feed

DECK = sorted(card for card in CARDS if len(card) == 2)


@pytest.fixture
def change_the_judge(monkeypatch):
    """From then on, a blackjack is judged to pay 6:5 whatever the table's rules say."""
    judge = settlements.judge

    def meaner(dossier):
        rules = structs.replace(dossier.setup.rules, blackjack_pays="6:5")
        return judge(structs.replace(dossier, setup=structs.replace(dossier.setup, rules=rules)))

    def change():
        for module in (settlements, reckoning):
            monkeypatch.setattr(module, "judge", meaner)

    return change


def test_after_the_judge_changes_a_preview_starts_from_the_stored_verdict(pit, change_the_judge):
    pit.play(pit.feed.open() + pit.feed.round("1"))
    change_the_judge()
    steps = pit.ana.get("/tables/BJ-1/rounds/1/replay").json["steps"]
    assert steps[-1]["table"]["bets"][0]["owed"] == "25.00"
    impact = pit.amend({"op": "adjust", "amount": "1.00"}, round="1")["impact"]
    assert (impact["owed_before"], impact["owed_after"]) == ("25.00", "23.00")
    assert pit.owed() == ["23.00"]


def test_what_an_amendment_did_is_kept_through_a_rebuild_under_another_judge(
    pit, book, change_the_judge
):
    pit.play(pit.feed.open() + pit.feed.round("1"))
    pit.amend({"op": "adjust", "amount": "1.00"}, round="1")
    change_the_judge()
    assert rebuild_stream(book, "table:BJ-1") > 0
    with book.connection() as connection:
        (listed,) = queries.approved_for_day(connection, date(2026, 3, 14))
    assert [(r["owed_before"], r["owed_after"]) for r in listed["touched"]] == [("25.00", "26.00")]


def test_under_another_judge_a_preview_assumes_the_payout_that_the_ledger_did(
    pit, change_the_judge
):
    pit.play(pit.feed.open(payouts="assumed") + pit.feed.round("1"))
    change_the_judge()
    (after,) = pit.amend({"op": "adjust", "amount": "1.00"}, round="1")["after"]["rounds"]
    assert after["bets"] == pit.round("1")["bets"]


def test_an_amendment_is_written_in_its_tables_decimals(pit):
    pit.play(pit.feed.open("GC", decimals=3) + pit.feed.round("1"))
    amendment = pit.amend({"op": "adjust", "amount": "0.005"}, round="1")
    assert (amendment["difference"], pit.owed()) == ("0.005", ["25.005"])
    (player,) = pit.ana.get(f"/amendments/{amendment['id']}/players").json["items"]
    assert (player["currency"], player["owed_after"]) == ("GC", "25.005")


@pytest.fixture
def rows_read(book, monkeypatch):
    """`rows_read(request)` previews it, and gives the rows that Postgres sent, plus one a query."""

    def preview(request):
        counts, execute = [], psycopg.Cursor.execute

        def counting(cursor, *args, **options):
            execute(cursor, *args, **options)
            counts.append(1 + max(cursor.rowcount, 0))
            return cursor

        with monkeypatch.context() as patch:
            patch.setattr(psycopg.Cursor, "execute", counting)
            service.preview(book, request)
        return sum(counts)

    return preview


def dealt(feed, rounds, shuffle_every=None):
    """Rounds of random cards, each after a burn, and then a round "last" of known cards."""
    pick = random.Random(11)
    events = feed.open(rules={"decks": 1}) + feed.event("shoe_shuffled")
    for number in range(rounds):
        a, b, c, d, burned = pick.choices(DECK, k=5)
        events += feed.event("card_burned", card=burned) + feed.round(
            str(number), f"{a} {b}", f"{c} {d}"
        )
        if shuffle_every and number % shuffle_every == 0:
            events += feed.event("shoe_shuffled") + feed.event("dealer_changed", dealer=str(number))
    return events + feed.round("last", "TS 9S", "9H TD")


def correction(feed, events, round, card="8D"):
    first = next(e for e in events if e.get("round") == round and e["type"] == "card_dealt")
    change = {"op": "replace", "event": first["id"], "with": {"card": card}}
    return Request([change], feed.table, round=round)


@pytest.fixture
def short_looks(monkeypatch):
    """One deck runs out sooner than eight, so that a few hundred rounds make a long past."""
    monkeypatch.setattr(shoes, "_FIRST_LOOK_EVENTS", 400)
    monkeypatch.setattr(shoes, "_MARGIN_EVENTS", 30)


@pytest.mark.parametrize("shuffle_every", [None, 5])
def test_correcting_a_card_costs_the_same_after_a_longer_past(
    play, rows_read, short_looks, shuffle_every
):
    costs = []
    for rounds in (300, 900):
        feed = Feed(f"BJ-{rounds}")
        play(events := dealt(feed, rounds, shuffle_every))
        costs.append(rows_read(correction(feed, events, "last")))
    assert costs[1] <= costs[0] * 1.1


def test_counting_part_of_a_spent_shoe_previews_what_counting_it_all_does(
    book, play, short_looks, monkeypatch
):
    feed = Feed()
    play(events := dealt(feed, 300))
    requests = [
        correction(feed, events, round, card)
        for round in ("0", "3", "20", "47", "55", "100", "200", "last")
        for card in ("8D", "K")
    ]
    in_part = [service.preview(book, request) for request in requests]
    assert any(len(preview["after"]["rounds"]) > 1 for preview in in_part)
    monkeypatch.setattr(shoes, "_FIRST_LOOK_EVENTS", 10**6)
    assert in_part == [service.preview(book, request) for request in requests]


def test_correcting_a_fill_costs_the_same_after_more_play(play, rows_read):
    costs = []
    for rounds in (20, 200):
        feed = Feed(f"BJ-{rounds}")
        events = dealt(feed, rounds, 5) + feed.event("fill_received", amount="100", slip="1")
        play(events)
        change = {"op": "replace", "event": events[-1]["id"], "with": {"amount": "200"}}
        costs.append(rows_read(Request([change], feed.table)))
    assert costs[1] == costs[0]


def test_a_refund_over_rounds_with_no_end_costs_the_same_for_each_round(play, rows_read):
    costs = []
    for rounds in (50, 200):
        feed = Feed(f"BJ-{rounds}")
        events = feed.open() + feed.event("shoe_shuffled", shoe="s-1")
        play(events + [event for number in range(rounds) for event in feed.deal(str(number))])
        costs.append(rows_read(Request([{"op": "refund"}], feed.table, shoe="s-1")) / rounds)
    assert costs[1] <= costs[0] * 1.1
