import json
from collections import Counter
from datetime import UTC, datetime, time
from hashlib import sha256
from itertools import islice
from statistics import fmean, stdev
from zoneinfo import ZoneInfo

import pytest

from pitbook_domain.admission.body import shape_rows
from pitbook_domain.admission.screening import Screening
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.money import minor
from pitbook_domain.odds.edge import odds_of
from pitbook_domain.rules import spell_out
from pitbook_domain.simulation import (
    BY_THE_BOOK,
    NO_ERRORS,
    USUAL_ERRORS,
    Faults,
    Habits,
    TablePlan,
    dealt_rounds,
    simulate,
)
from pitbook_domain.simulation.judged import judged_rounds

EAGER = Habits(bet_behind=0.5, follow=0.5, side_bet=0.7, insure=0.5)
HOUSES = [
    "classic",
    "vegas",
    "atlantic-city",
    "european",
    {"surrender": "late", "dealer_blackjack_takes": "original", "decks": 1},
    {"hole_card": "none", "dealer_blackjack_takes": "original", "resplit_aces": True},
    {"hole_card": "peek", "split_aces_one_card": False, "double_after_split": False},
    {"blackjack_pays": "6:5", "chip": "5", "rounding": "up", "min_bet": "15", "max_bet": "60"},
    {"split_by": "rank", "max_hands": 2, "double_on": "10-11", "chip": "1", "min_bet": "7"},
]
FINDING_OF = {
    "underpaid": "mispaid",
    "overpaid": "mispaid",
    "drew_on_stand": "dealer_drew_on_stand",
    "stood_early": "dealer_stood_early",
    "card_to_closed_hand": "card_to_closed_hand",
}


@pytest.mark.parametrize("rules", HOUSES, ids=str)
def test_the_judge_and_the_simulator_agree_on_every_bet_and_every_error(rules):
    plan = TablePlan(name="T", rules=rules, boxes=5, habits=EAGER, errors=USUAL_ERRORS.times(15))
    for played, dealt in judged_rounds(plan, 500, seed=1):
        bets = [(b.box, b.player, b.staked, b.owed, b.paid) for b in played.sheet.bets]
        assert bets == dealt.bets, dealt
        codes = {finding.code for finding in played.sheet.findings}
        if dealt.error in FINDING_OF:
            assert codes | {"mispaid"} == {FINDING_OF[dealt.error], "mispaid"}, dealt
            assert FINDING_OF[dealt.error] in codes, dealt
        else:
            assert codes == set(), dealt


@pytest.mark.parametrize(
    ("currency", "decimals", "stake"),
    [
        ("USDC", None, "10.00000000"),
        ("GC", 0, "1000"),
        ("EUR", 4, "10.0000"),
        ("JPY", None, "1000"),
    ],
)
def test_a_table_deals_in_any_unit(currency, decimals, stake):
    table = {"currency": currency, "decimals": decimals, "cage": "main", "habits": BY_THE_BOOK}
    events = list(simulate(1, 40, seed=1, **table))
    assert {event["amount"] for event in events if event["type"] == "bet_placed"} == {stake}
    rows, misshapen = shape_rows(enumerate(events, 1))
    _, refused = Screening({}, Calendar(ZoneInfo("UTC"), time(6)), datetime.now(UTC)).screen(rows)
    assert misshapen + refused == []
    for played, dealt in judged_rounds(TablePlan(name="T", **table), 40, seed=1):
        assert [bet.owed for bet in played.sheet.bets] == [bet.owed for bet in dealt.bets]


def test_a_seed_always_gives_the_same_events_and_another_seed_others():
    assert list(simulate(2, 30, seed=5)) == list(simulate(2, 30, seed=5))
    assert list(simulate(2, 30, seed=5)) != list(simulate(2, 30, seed=6))


def test_tables_are_interleaved_by_time_and_each_deals_the_rounds_asked_for():
    events = list(simulate(3, 50, seed=1, prefix="X"))
    assert [event["at"] for event in events] == sorted(event["at"] for event in events)
    ends = Counter(e["table"] for e in events if e["type"] in ("round_ended", "round_voided"))
    assert ends == {"X1": 50, "X2": 50, "X3": 50}
    assert len({(event["table"], event["id"]) for event in events}) == len(events)


@pytest.mark.parametrize("rounds", [1, 200_000, 5_000_000, 100_000_000])
def test_however_long_a_run_is_it_starts_at_once_and_early_enough_to_end_in_the_past(rounds):
    events = list(islice(simulate(1, rounds, seed=1), 400))
    starts = [datetime.fromisoformat(e["at"]) for e in events if e["type"] == "round_ended"]
    pace = (starts[-1] - starts[0]).total_seconds() / max(len(starts) - 1, 1)
    days = rounds * round(pace) / 36_000
    assert starts[0].year >= 2000
    assert (datetime(2025, 7, 2, tzinfo=UTC) - starts[0]).days >= days


def variances(events):
    """Each day's counted win, less what its play accounts for."""
    signs = {
        "table_opened": -1,
        "fill_received": -1,
        "credit_sent": 1,
        "table_closed": 1,
        "drop_counted": 1,
    }
    total = 0
    for event in events:
        total += signs.get(event["type"], 0) * minor(event.get("chips", event.get("amount", "0")))
        if event["type"] == "drop_counted":
            yield total
            total = 0


@pytest.mark.parametrize(("faults", "short"), [(Faults(), 0), (Faults(short_count=3), 3000)])
def test_counts_tie_out_with_play_unless_a_shortfall_is_planted(faults, short):
    table = {"faults": faults, "errors": USUAL_ERRORS.times(10)}
    won = [0, 0]
    for dealt in dealt_rounds(1, 1200, seed=2, **table):
        won[int(dealt.round) > 600] += sum(bet.staked - bet.paid for bet in dealt.bets)
    assert list(variances(simulate(1, 1200, seed=2, **table))) == [day - short for day in won]


def test_no_shoe_gives_more_copies_of_a_card_than_it_holds():
    seen, most = Counter(), 0
    for event in simulate(1, 400, seed=3, rules={"decks": 2}):
        if event["type"] == "shoe_shuffled":
            seen.clear()
        elif event["type"] == "card_dealt":
            seen[event["card"]] += 1
            most = max(most, seen[event["card"]])
    assert most == 2


def test_each_error_comes_at_its_stated_rate():
    rates, rounds = USUAL_ERRORS.times(25), 8000
    made = Counter(dealt.error for dealt in dealt_rounds(1, rounds, seed=4, errors=rates))
    for kind, rate in rates.by_kind().items():
        assert abs(made[kind] - rate * rounds) < 3.5 * (rate * rounds) ** 0.5, kind


def test_a_long_run_without_errors_agrees_with_the_computed_edge():
    table = {"boxes": 7, "errors": NO_ERRORS, "habits": BY_THE_BOOK, "payouts": "assumed"}
    wins = [
        fmean(bet.staked - bet.owed for bet in dealt.bets) / 1000
        for dealt in dealt_rounds(1, 15_000, seed=1, **table)
    ]
    edge = odds_of(spell_out("classic", "EUR")).house_edge
    assert abs(fmean(wins) - edge) < 3 * stdev(wins) / len(wins) ** 0.5


@pytest.mark.parametrize(
    ("rules", "digest"),
    [
        ("classic", "d1d9b651c2459924"),
        ("vegas", "79bff296f0288f0f"),
        ("european", "48a8f2f0d036d4ef"),
        (HOUSES[6], "62f1dcc1d3d09092"),
    ],
)
def test_a_seed_gives_the_events_that_it_gave_in_the_first_release(rules, digest):
    table = {"boxes": 5, "cage": "main", "errors": USUAL_ERRORS.times(15), "habits": EAGER}
    events = list(simulate(1, 300, seed=3, rules=rules, **table))
    assert sha256(json.dumps(events).encode()).hexdigest()[:16] == digest
